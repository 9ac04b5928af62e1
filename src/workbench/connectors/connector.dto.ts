import { ApiProperty } from '@nestjs/swagger';
import { OneOf, Text } from '../../platform/validation/fields.js';
import { StatusDto, UseDto } from '../../resources/resource.dto.js';
import { PLATFORM_NAMES, type PlatformName } from './platforms/platforms.js';

export class ConnectorSpecDto {
  @OneOf(PLATFORM_NAMES, { description: 'It cannot be changed later' }) platform!: PlatformName;
  @Text({
    max: 1000,
    format: {
      pattern: /^(?!whsec_)|^whsec_[A-Za-z0-9+/]{22,}={0,2}$/,
      problem: 'must hold at least 16 bytes in base64 after whsec_',
    },
    description: 'Verifies events. Write-only',
  })
  secret!: string;
  @Text({
    max: 200,
    optional: true,
    description: 'The account that your agents speak as: a user id, or a login on a code host',
  })
  botUserId?: string;
  @Text({ max: 2000, optional: true, description: "Where the platform's API is, if it is not the public one" })
  baseUrl?: string;
  @Text({
    max: 4000,
    optional: true,
    format: { pattern: /^[!-~]+$/, problem: 'must be printable ASCII with no spaces' },
    description: "For the platform's API. Write-only, and sent only to the baseUrl that it was entered for",
  })
  token?: string;
  @Text({ max: 2000, optional: true, description: "Where a generic connector posts agents' replies" })
  replyUrl?: string;
}

class HookNoteDto {
  @ApiProperty() at!: Date;
  @ApiProperty() cause!: string;
}

export class ConnectorStatusDto extends StatusDto {
  @ApiProperty({ required: false, description: 'Where the platform posts its events. A dry run makes none' })
  webhookUrl?: string;
  @ApiProperty({ type: Date, nullable: true }) lastEventAt!: Date | null;
  @ApiProperty({ type: HookNoteDto, nullable: true, description: 'The last request that was answered with an error' })
  lastRefusal!: HookNoteDto | null;
  @ApiProperty({ type: HookNoteDto, nullable: true, description: 'The last genuine request that held no message' })
  lastIgnored!: HookNoteDto | null;
  @ApiProperty({
    type: HookNoteDto,
    nullable: true,
    required: false,
    description: 'Why the code host could not say whether a sender may write. Its next answer clears it',
  })
  lastAccessFailure?: HookNoteDto | null;
  @ApiProperty({
    type: HookNoteDto,
    nullable: true,
    required: false,
    description: 'Why a reply was not posted. The next post clears it',
  })
  lastReplyFailure?: HookNoteDto | null;
  @ApiProperty({
    type: [String],
    required: false,
    description: 'Why its secret or its token cannot be used, and what repairs it',
  })
  problems?: string[];
  @ApiProperty({ type: [UseDto] }) usedBy!: UseDto[];
}
