import { ApiProperty } from '@nestjs/swagger';
import type { JsonObject } from '../../platform/json/json-text.js';
import { Flag, FreeForm, OneOf, Text, TextList, Whole } from '../../platform/validation/fields.js';
import { MAX_NAME_LENGTH, type ResourceSchemas, resourceSchemas, StatusDto } from '../../resources/resource.dto.js';
import { MAX_HISTORY } from '../evaluations/context/context-builder.js';
import type { ProviderState } from '../library/decision.dto.js';
import { type Use, USES } from '../rules/chain.js';
import {
  BINDING_STATUSES,
  type BindingStatus,
  type Trigger,
  TRIGGERS,
  type RepositoryEvents,
} from '../rules/situation.js';
import type { BindingSpec } from './uses/binding-use.js';

export const MAX_AGENTS: number = 64;

function Name(description: string): PropertyDecorator {
  return Text({ max: MAX_NAME_LENGTH, optional: true, description });
}

export class BindingSpecDto implements BindingSpec {
  @OneOf(USES) use!: Use;
  @OneOf(['enforce', 'observe'], {
    optional: true,
    description: '`observe` records the verdict, and delivers as if there were no decision',
  })
  mode?: 'enforce' | 'observe';
  @Whole({ min: 0, max: MAX_HISTORY, optional: true, description: 'The most earlier messages to send' })
  history?: number;
  @Flag({ optional: true }) paused?: boolean;

  @Name('Where its events come from') connector?: string;
  @TextList({ max: 200, maxItems: 1000, optional: true, description: "The platform's channel ids" })
  channels?: string[];
  @Flag({ optional: true, description: 'Whether it takes every direct message, unjudged' }) directMessages?: boolean;
  @Flag({ optional: true, description: "Whether other bots' chat messages are judged, not only kept as history" })
  judgeBots?: boolean;
  @OneOf(TRIGGERS, { optional: true }) trigger?: Trigger;
  @Text({
    max: 300,
    optional: true,
    format: { pattern: /^[^\s/]+(\/[^\s/]+)+$/, problem: 'must be written as owner/name' },
    description: "`owner/name`, or `owner/*` for all of an owner's",
  })
  repository?: string;
  @OneOf(['issues', 'pull_requests'], { optional: true }) events?: RepositoryEvents;
  @TextList({
    max: 200,
    maxItems: 1000,
    optional: true,
    description: "Logins, beside collaborators, who may start a daemon's agents",
  })
  authors?: string[];

  @Name('The agent behind a gate, or whose runtime is chosen') agent?: string;
  @TextList({
    max: MAX_NAME_LENGTH,
    maxItems: MAX_AGENTS,
    optional: true,
    description: "A shared bot's agents, or a repository's watchers",
  })
  agents?: string[];
  @Name('Who takes what a shared bot names nobody for') defaultAgent?: string;
  @FreeForm({ optional: true, description: 'Another default agent for some channels, by channel id' })
  channelDefaults?: JsonObject;

  @Name('The first step') decision?: string;
  @FreeForm({ optional: true }) rules?: JsonObject;
  @FreeForm({ optional: true, description: 'Further steps by id, each with a `decision` and `rules`' })
  steps?: JsonObject;
}

export class BindingStatusDto extends StatusDto {
  @ApiProperty({ enum: BINDING_STATUSES }) state!: BindingStatus;
  @ApiProperty({
    enum: ['insufficient_credits', 'missing_credentials'],
    required: false,
    description: 'Why a model of it cannot be called, although the binding is ready',
  })
  providerState?: Exclude<ProviderState, 'ready'>;
  @ApiProperty({ type: [String], description: 'What keeps it from judging, and what repairs that' })
  problems!: readonly string[];
  @ApiProperty({ description: 'Events that it holds' }) heldEvents!: number;
  @ApiProperty({ description: 'Those of them that wait for a person' }) heldForPerson!: number;
}

export const BINDING_SCHEMAS: ResourceSchemas = resourceSchemas('Binding', BindingSpecDto, BindingStatusDto);
