import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { type App, AppModelEntity, APPS, type AppSpec, type Grant, type ModelPointer } from '../../gateway/apps/app.js';
import { nothingSpent, SpendingEntity } from '../../gateway/billing/budget.js';
import { canBeCalled } from '../../gateway/catalog/access-policy.js';
import { GrantedModels } from '../../gateway/catalog/granted-models.js';
import { nameKeyOf } from '../../gateway/catalog/model.entity.js';
import { APP_TOKEN_PREFIX } from '../../identity/auth/opaque-token.js';
import { forbidden } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import type { Accepted, Member, Presented, ResourceKind, Saving } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { type Decision, DECISIONS } from '../library/decision.js';
import { ModelChoice } from '../library/model-choice.js';
import { AppStatuses } from './app-statuses.js';
import { parseAppSpec } from './app.dto.js';

@Injectable()
export class AppKind implements ResourceKind<App> {
  readonly name: string = APPS.name;
  readonly tokenPrefix: string = APP_TOKEN_PREFIX;

  constructor(
    private readonly store: ResourceStore,
    private readonly models: ModelChoice,
    private readonly granted: GrantedModels,
    private readonly statuses: AppStatuses,
  ) {}

  async accept(saving: Saving<App>): Promise<Accepted<App>> {
    const spec: AppSpec = parseAppSpec(saving.spec.value);
    const grants: Grant[] = [];
    for (const [index, reference] of (spec.models ?? []).entries()) {
      const grant: Grant = await this.grantFor(saving, reference, index);
      const earlier: number = grants.findIndex(({ model }) => isSameModel(model, grant.model));
      if (earlier !== -1) throw InvalidInput.at(['models', index], `names the same model as models[${earlier}]`);
      grants.push(grant);
    }
    const references: number[] = [];
    for (const [index, name] of (spec.decisions ?? []).entries()) {
      references.push((await this.store.referenced(DECISIONS, saving, name, ['decisions', index])).id);
    }

    const state: App['state'] = { grants };
    if (
      spec.budget?.dollars !== undefined &&
      !(await this.statuses.mayCost({ namespaceId: saving.namespace.id, spec, state }))
    )
      throw InvalidInput.at(
        ['budget', 'dollars'],
        'would limit nothing, since no listed model has a price. Limit calls instead',
      );
    return { spec, state, references };
  }

  async afterSave({ transaction, before }: Saving<App>, { id: appId, state }: App): Promise<void> {
    if (before === undefined) await transaction.insert(SpendingEntity, nothingSpent(appId));
    await transaction.delete(AppModelEntity, { appId });
    await transaction.insert(
      AppModelEntity,
      state.grants.map(({ model, userId }) => ({
        appId,
        modelNamespaceId: model.namespaceId,
        nameKey: nameKeyOf(model.name),
        userId,
      })),
    );
  }

  /** Its token asks its decisions, so it goes only to someone who may see them. */
  async beforeRenewal({ namespaceId, spec }: App, member: Member): Promise<void> {
    const listed: Map<string, Decision> = await this.store.findMany(DECISIONS, namespaceId, spec.decisions ?? []);
    if ([...listed.values()].some((decision) => !DECISIONS.isVisibleTo!(decision, member)))
      throw forbidden('This App lists a decision that you may not see. Ask an Owner to renew its token');
  }

  async present(app: App): Promise<Presented> {
    return { status: await this.statuses.of(app) };
  }

  /** One after another, since each may list a hundred models. */
  async presentAll(apps: readonly App[]): Promise<Presented[]> {
    const presented: Presented[] = [];
    for (const app of apps) {
      await setImmediate();
      presented.push(await this.present(app));
    }
    return presented;
  }

  /**
   * A model that was listed before keeps its grant, so anyone may edit the rest of the App. If that grant no longer
   * works, a saver who may use the model grants it anew.
   */
  private async grantFor(saving: Saving<App>, reference: unknown, index: number): Promise<Grant> {
    const { before, user, namespace } = saving;
    const grantAnew = async (): Promise<Grant> => ({
      model: await this.models.chooseAt(saving, reference, index, canBeCalled),
      userId: user.id,
    });
    const kept: Grant | undefined = before?.state.grants.find((_grant, at) =>
      isDeepStrictEqual(before.spec.models![at], reference),
    );
    if (kept === undefined) return grantAnew();
    if ((await this.granted.check(namespace.id, kept)).problem === undefined) return kept;
    return grantAnew().catch((error: unknown) => {
      if (error instanceof InvalidInput) return kept;
      throw error;
    });
  }
}

function isSameModel(one: ModelPointer, other: ModelPointer): boolean {
  return one.namespaceId === other.namespaceId && nameKeyOf(one.name) === nameKeyOf(other.name);
}
