import { Injectable } from '@nestjs/common';
import { parseQuestion } from '../../gateway/decisions/request-validator.js';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import type { User } from '../../identity/teams/user.entity.js';
import { UsersService } from '../../identity/teams/users.service.js';
import { InvalidInput, within } from '../../platform/errors/invalid-input.js';
import { isJsonObject, JsonText } from '../../platform/json/json-text.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import type { Accepted, Member, Presented, ResourceKind, Saving } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import type { UseDto } from '../../resources/resource.dto.js';
import { DecisionAccess } from './decision-access.js';
import { DecisionSpecDto, type ProviderState, SelectedMembersDto } from './decision.dto.js';
import {
  type Decision,
  type DecisionContent,
  DECISIONS,
  type PreparedDecision,
  type RunnableDecision,
  specOf,
  type Visibility,
} from './decision.js';
import { ModelChoice } from './model-choice.js';
import { changesBetween, referenceTo } from './versions/changes.js';
import { DecisionVersionEntity } from './versions/decision-version.entity.js';

@Injectable()
export class DecisionKind implements ResourceKind<Decision> {
  readonly name: string = DECISIONS.name;
  readonly isKeptWhileUsed: boolean = true;

  constructor(
    private readonly store: ResourceStore,
    private readonly users: UsersService,
    private readonly namespaces: NamespacesService,
    private readonly models: ModelChoice,
    private readonly access: DecisionAccess,
  ) {}

  async accept(saving: Saving<Decision>): Promise<Accepted<Decision>> {
    const { spec: json, before } = saving;
    const { description, model, visibility: wanted, sample } = parseDto(DecisionSpecDto, json.value);
    const content: DecisionContent = await this.contentOf(saving, json);
    const visibility: Visibility | undefined =
      wanted === undefined ? before?.spec.visibility : await this.visibilityOf(saving, wanted);

    const isUnchanged: boolean = before !== undefined && changesBetween(before.state, content).length === 0;
    return {
      spec: { description, model, visibility, sample },
      state: isUnchanged ? before!.state : { ...content, version: (before?.state.version ?? 0) + 1 },
    };
  }

  /** The `question` and `model` of a spec, checked for this member. */
  async contentOf(member: Member, spec: JsonText): Promise<DecisionContent> {
    const question: string = JsonText.of(within(['question'], () => parseQuestion(spec.member('question')))).text;
    return { question, model: await this.models.choose(member, spec.member('model')?.value) };
  }

  async afterSave(
    { transaction, user, before }: Saving<Decision>,
    { id, namespaceId, state, updatedAt }: Decision,
  ): Promise<void> {
    if (state.version === before?.state.version) return;
    await transaction.insert(DecisionVersionEntity, {
      ...state,
      namespaceId,
      decisionId: id,
      savedBy: user.userName,
      createdAt: updatedAt,
    });
  }

  async present(decision: Decision): Promise<Presented> {
    return (await this.presentAll([decision]))[0]!;
  }

  async presentAll(decisions: readonly Decision[]): Promise<Presented[]> {
    const all: PreparedDecision[] = await this.access.prepareAll(decisions);
    const ready: RunnableDecision[] = all.filter((prepared) => prepared.status === 'ready');
    const providers: ProviderState[] = await this.access.providerStates(ready);
    const uses: UseDto[][] = await this.store.usesOfAll(decisions);
    return all.map((prepared, index) => ({
      spec: specOf(prepared.decision),
      status: {
        state: prepared.status,
        ...(prepared.status === 'ready'
          ? { model: prepared.model.catalogId, payment: prepared.payment, provider: providers[ready.indexOf(prepared)] }
          : { message: prepared.message }),
        modelReference: referenceTo(prepared.decision.state.model),
        version: prepared.decision.state.version,
        savedBy: prepared.runner.userName,
        tied: prepared.tie !== undefined,
        tiedBy: prepared.tie,
        usedBy: uses[index],
      },
    }));
  }

  writtenSpec(decision: Decision): object {
    return specOf(decision);
  }

  isVisibleTo(decision: Decision, member: Member): boolean {
    return DECISIONS.isVisibleTo!(decision, member);
  }

  private async visibilityOf({ namespace, before }: Saving<Decision>, wanted: unknown): Promise<Visibility> {
    if (wanted === 'everyone') return wanted;
    if (!isJsonObject(wanted))
      throw InvalidInput.at(['visibility'], 'must be everyone, or an object with a list of members');
    const { members } = within(['visibility'], () => parseDto(SelectedMembersDto, wanted));
    if (members.length === 0) throw InvalidInput.at(['visibility', 'members'], 'must name at least one member');

    // Someone who has left since must not make every later save fail.
    const known: readonly string[] = typeof before?.spec.visibility === 'object' ? before.spec.visibility.members : [];
    for (const [index, name] of members.entries()) {
      if (known.includes(name)) continue;
      const user: User | undefined = await this.users.findByName(name);
      if (user === undefined || !(await this.namespaces.findById(user, namespace.id))) {
        throw InvalidInput.at(['visibility', 'members', index], 'must name a member of this team');
      }
    }
    return { members };
  }
}
