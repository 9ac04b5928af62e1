import { Injectable } from '@nestjs/common';
import { TEAM_NAME } from '../../identity/accounts/group.dto.js';
import { TeamsService } from '../../identity/teams/teams.service.js';
import type { User } from '../../identity/teams/user.entity.js';
import { within } from '../../platform/errors/invalid-input.js';
import { Extends } from '../../platform/extensions.js';
import { Text } from '../../platform/validation/fields.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import { parseEnvelope } from '../envelope.js';
import { type Applied, type AppliedStatus, type Applier, APPLIERS, type Manifest } from './applier.js';

class TeamMetadataDto {
  @Text({ max: 100, format: TEAM_NAME }) name!: string;
  @Text({ min: 0, max: 100, optional: true }) displayName: string = '';
}

class TeamSpecDto {
  @Text({ min: 0, max: 2000, optional: true }) description: string = '';
}

/** A team as a document, so that one file can hold it and all that is in it. Its members are not part of it. */
@Injectable()
@Extends(APPLIERS)
export class TeamApplier implements Applier {
  constructor(private readonly teams: TeamsService) {}

  handles(kind: string): boolean {
    return kind === 'Team';
  }

  async apply(user: User, { kind, json }: Manifest): Promise<Applied> {
    const { metadata, spec } = parseEnvelope(kind, json);
    const { name, displayName } = within(['metadata'], () => parseDto(TeamMetadataDto, metadata, 'ignore'));
    const { description } = within(['spec'], () => parseDto(TeamSpecDto, spec.value));
    const status: AppliedStatus = metadata.labels ? { warnings: ['metadata.labels is not kept for a Team'] } : {};

    if (!(await this.teams.exists(name))) {
      await this.teams.create(user, name, { displayName: displayName || null, description });
      return { result: 'created', status };
    }
    // Only a change needs an Owner, so that any Maintainer can apply a file that starts with its Team.
    const { team } = await this.teams.get(user, name);
    if ((team.displayName ?? '') === displayName && team.description === description)
      return { result: 'unchanged', status };
    await this.teams.update(user, name, { displayName: displayName || null, description });
    return { result: 'configured', status };
  }
}
