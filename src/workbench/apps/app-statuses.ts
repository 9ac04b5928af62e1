import { Injectable } from '@nestjs/common';
import { type App, type Budget, type BudgetPeriod, hasExpired } from '../../gateway/apps/app.js';
import { budgetRefusal, endOf, nothingSpent, type SpendingEntity } from '../../gateway/billing/budget.js';
import { highestCost, type Price, priceOf, type RequestSize, toDollars } from '../../gateway/billing/price.js';
import { SpendingStore } from '../../gateway/billing/spending-store.js';
import { type CheckedGrant, GrantedModels } from '../../gateway/catalog/granted-models.js';
import type { Model } from '../../gateway/catalog/model.entity.js';
import { Database } from '../../platform/database/database.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { RetiredTokenEntity } from '../../resources/retired-tokens.js';
import { HistorySettingsService } from '../evaluations/history/history-settings.service.js';
import { DecisionAccess } from '../library/decision-access.js';
import { type Decision, DECISIONS, type PreparedDecision } from '../library/decision.js';
import { referenceTo } from '../library/versions/changes.js';
import type { AppStatusDto, GrantDto } from './app.dto.js';

/** No request is smaller. */
const LEAST_REQUEST: RequestSize = { bytes: 0, questions: 1 };

type AppContent = Pick<App, 'namespaceId' | 'spec' | 'state'>;

/** What an App lists, as it stands now. */
interface Listed {
  readonly grants: readonly CheckedGrant[];
  readonly decisions: readonly PreparedDecision[];
}

@Injectable()
export class AppStatuses {
  constructor(
    private readonly database: Database,
    private readonly store: ResourceStore,
    private readonly granted: GrantedModels,
    private readonly access: DecisionAccess,
    private readonly spending: SpendingStore,
    private readonly historySettings: HistorySettingsService,
  ) {}

  async of(app: App): Promise<Omit<AppStatusDto, 'createdAt' | 'updatedAt'>> {
    const listed: Listed = await this.listedBy(app);
    const spending: SpendingEntity = await this.spending.of(app.id);
    const problems: string[] = problemsOf(listed);
    const warnings: string[] = await this.warningsOf(app, listed);
    const period: BudgetPeriod = app.spec.budget?.period ?? 'month';
    const oldUntil: number =
      (await this.database.read.maximum(RetiredTokenEntity, 'expiresAt', { resourceId: app.id })) ?? 0;
    return {
      state: stateOf(app, problems, spending, pricesOf(listed)),
      problems,
      models: listed.grants.map(toGrantDto),
      spent: {
        period,
        calls: spending[`${period}Calls`],
        dollars: toDollars(spending[`${period}Nanos`]),
        resetsAt: new Date(endOf(period, spending.countedAt)),
      },
      lastUsedAt: app.lastUsedAt ? new Date(app.lastUsedAt) : null,
      oldTokenExpiresAt: oldUntil > Date.now() ? new Date(oldUntil) : undefined,
      warnings: warnings.length > 0 ? warnings : undefined,
    };
  }

  /** Whether anything that it lists has a price. */
  async mayCost(app: AppContent): Promise<boolean> {
    return pricesOf(await this.listedBy(app)).length > 0;
  }

  private async listedBy(app: AppContent): Promise<Listed> {
    const named: Map<string, Decision> = await this.store.findMany(
      DECISIONS,
      app.namespaceId,
      app.spec.decisions ?? [],
    );
    return { grants: await this.granted.checkAll(app), decisions: await this.access.prepareAll([...named.values()]) };
  }

  private async warningsOf({ namespaceId, spec }: App, listed: Listed): Promise<string[]> {
    const warnings: string[] = [];
    if (spec.keepText && !(await this.historySettings.keepsText(namespaceId)))
      warnings.push('keepText has no effect: this namespace keeps no text');
    if (spec.budget?.dollars !== undefined && pricesOf(listed).length === 0)
      warnings.push('budget.dollars has no effect: no listed model has a price');
    return warnings;
  }
}

function stateOf(
  app: App,
  problems: readonly string[],
  spending: SpendingEntity,
  prices: readonly Price[],
): AppStatusDto['state'] {
  if (hasExpired(app)) return 'expired';
  if (problems.length > 0) return 'access_revoked';
  if (isSpent(app.spec.budget, nothingSpent(app.id), prices)) return 'budget_too_small';
  return isSpent(app.spec.budget, spending, prices) ? 'budget_spent' : 'ready';
}

/** Whether even the cheapest priced call would be refused, once those under way have ended. */
function isSpent(budget: Budget | undefined, spending: SpendingEntity, prices: readonly Price[]): boolean {
  const leastNanos: number =
    prices.length > 0 ? Math.min(...prices.map((price) => highestCost(price, LEAST_REQUEST))) : 0;
  return budget !== undefined && budgetRefusal(budget, { ...spending, heldNanos: 0 }, leastNanos) !== undefined;
}

/** What a team's own key costs, only its provider knows. */
function pricesOf({ grants, decisions }: Listed): Price[] {
  const models: Model[] = [
    ...grants.flatMap(({ model }) => model ?? []),
    ...decisions.flatMap((each) => (each.status === 'ready' && each.ownKey === undefined ? each.model : [])),
  ];
  return models.flatMap((model) => priceOf(model) ?? []).filter(({ input, output }) => input + (output ?? 0) > 0);
}

function problemsOf({ grants, decisions }: Listed): string[] {
  return [
    ...grants.flatMap(({ grant, problem }) => (problem ? `Model '${grant.model.name}': ${problem}` : [])),
    ...decisions.flatMap((each) =>
      each.status === 'ready' ? [] : `Decision '${each.decision.name}': ${each.message}`,
    ),
  ];
}

function toGrantDto({ grant, model, user, tie, problem }: CheckedGrant): GrantDto {
  return { ...referenceTo(grant.model), id: model?.catalogId, grantedBy: user.userName, tiedBy: tie, problem };
}
