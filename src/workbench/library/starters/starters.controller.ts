import { Get, HttpStatus, Param, Post } from '@nestjs/common';
import { EMBEDDED_NAME } from '../../../gateway/models/public/embedded-publication.js';
import { Authenticated } from '../../../identity/auth/auth.guard.js';
import { notFound } from '../../../platform/errors/api-error.js';
import { ApiController, Operation } from '../../../platform/http/api-controller.js';
import { OptionalJsonBody } from '../../../platform/http/parameters.js';
import { JsonText } from '../../../platform/json/json-text.js';
import { resourceView } from '../../../resources/resource-view.js';
import { API_VERSION, type EnvelopeDto, type ResourceList } from '../../../resources/resource.dto.js';
import type { Scope } from '../../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../../resources/scope.decorator.js';
import { DecisionAdoption, type Template } from '../decision-adoption.js';
import { AdoptionDto, DECISION_SCHEMAS } from '../decision.dto.js';
import { DecisionKind } from '../decision.kind.js';
import { CHAT_STARTERS } from './chat-starters.js';
import { CODE_STARTERS } from './code-starters.js';
import type { Starter } from './starter.js';

const STARTERS: readonly Starter[] = [...CHAT_STARTERS, ...CODE_STARTERS];

@ApiController('', 'Decisions')
@Authenticated()
export class StartersController {
  constructor(
    private readonly adoption: DecisionAdoption,
    private readonly decisions: DecisionKind,
  ) {}

  @Get('api/v1/starters')
  @Operation('Ready-made decisions, each of which can be saved as it is', DECISION_SCHEMAS.list)
  list(): ResourceList {
    const items: EnvelopeDto[] = STARTERS.map(({ metadata, spec }) => ({
      apiVersion: API_VERSION,
      kind: this.decisions.name,
      metadata,
      spec: { model: EMBEDDED_NAME, ...spec },
    }));
    return { apiVersion: API_VERSION, kind: 'DecisionList', total: items.length, items };
  }

  @Post(`${NAMESPACED}/starters/:starter`)
  @Operation('Save a starter as a decision', DECISION_SCHEMAS.resource, HttpStatus.CREATED)
  async add(
    @CurrentScope() scope: Scope,
    @Param('starter') name: string,
    @OptionalJsonBody() choices: AdoptionDto,
  ): Promise<EnvelopeDto> {
    return resourceView(this.decisions, await this.adoption.adopt(scope, choices, () => templateNamed(name)));
  }
}

function templateNamed(name: string): Template {
  const starter: Starter | undefined = STARTERS.find(({ metadata }) => metadata.name === name);
  if (starter === undefined)
    throw notFound(`The starters are ${STARTERS.map(({ metadata }) => metadata.name).join(', ')}`);
  return { metadata: starter.metadata, spec: JsonText.of(starter.spec) };
}
