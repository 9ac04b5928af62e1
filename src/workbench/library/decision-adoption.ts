import { Injectable } from '@nestjs/common';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import type { Transaction } from '../../platform/database/database.js';
import { savingResource } from '../../platform/errors/invalid-input.js';
import { JsonText } from '../../platform/json/json-text.js';
import type { Member } from '../../resources/resource-kind.js';
import { type Found, ResourcesService, type Scope } from '../../resources/resources.service.js';
import type { AdoptionDto } from './decision.dto.js';
import type { Decision } from './decision.js';
import { DecisionKind } from './decision.kind.js';
import { ModelChoice } from './model-choice.js';

/** A decision that somebody else wrote, and that has no model yet. */
export interface Template {
  readonly metadata: { readonly name: string; readonly displayName?: string };
  readonly spec: JsonText;
}

/** Makes a starter or an agent's draft into a decision of the caller's, as an ordinary create. */
@Injectable()
export class DecisionAdoption {
  constructor(
    private readonly namespaces: NamespacesService,
    private readonly resources: ResourcesService,
    private readonly decisions: DecisionKind,
    private readonly models: ModelChoice,
  ) {}

  adopt(
    { user, namespace: name }: Scope,
    choices: AdoptionDto,
    take: (transaction: Transaction, namespaceId: number) => Promise<Template> | Template,
  ): Promise<Found<Decision>> {
    return savingResource(this.decisions.name, () =>
      this.namespaces.change(user, name, 'create', async (transaction, namespace) => {
        const member: Member = { user, namespace };
        const { metadata, spec } = await take(transaction, namespace.id);
        const model: unknown = choices.model ?? (await this.models.firstFor(member));
        const body: JsonText = JsonText.of({
          metadata: { ...metadata, name: choices.name ?? metadata.name },
          spec: new Map<string, unknown>(spec.members()).set('model', model),
        });
        return this.resources.insert(this.decisions, transaction, member, body);
      }),
    );
  }
}
