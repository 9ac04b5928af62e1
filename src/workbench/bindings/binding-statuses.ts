import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Extends, ExtensionPoint, Extensions } from '../../platform/extensions.js';
import { APPLY_CHECKS, type ApplyCheck, type Objection } from '../../resources/apply-check.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { DecisionAccess } from '../library/decision-access.js';
import type { ProviderState } from '../library/decision.dto.js';
import type { RunnableDecision } from '../library/decision.js';
import { BindingLoader, type LoadedBinding } from './binding-loader.js';
import type { BindingStatusDto } from './binding.dto.js';
import { type Binding, BINDINGS } from './binding.js';
import { warningsOf } from './uses/uses.js';
import { explainWarning } from './uses/warning.js';

/** How many bindings are worked on before other requests get a turn. */
const CHUNK: number = 100;

const PROVIDER_PROBLEMS: Readonly<Record<Exclude<ProviderState, 'ready'>, string>> = {
  insufficient_credits: 'The balance does not cover a call, so nothing is judged. An admin can top it up',
  missing_credentials: "The team's provider key has no endpoint for its model, so nothing is judged",
};

export interface HeldCount {
  readonly heldEvents: number;
  readonly heldForPerson: number;
  /** What its held events wait for, where that is not the binding's own state. */
  readonly cause?: string;
}

export interface HeldCounter {
  /** By binding id. One that holds nothing is left out. */
  heldBy(bindingIds: readonly number[]): Promise<Map<number, HeldCount>>;
}

export const HELD_COUNTER: ExtensionPoint<HeldCounter> = new ExtensionPoint();

export type BindingStatusView = Omit<BindingStatusDto, 'createdAt' | 'updatedAt'>;

/** What bindings' statuses say, read together. It also keeps an apply from stopping a binding. */
@Injectable()
@Extends(APPLY_CHECKS)
export class BindingStatuses implements ApplyCheck {
  constructor(
    private readonly store: ResourceStore,
    private readonly loader: BindingLoader,
    private readonly access: DecisionAccess,
    private readonly extensions: Extensions,
  ) {}

  of(bindings: readonly Binding[]): Promise<BindingStatusView[]> {
    return inChunks(bindings, async (chunk) => {
      const loaded: LoadedBinding[] = await this.loader.loadAll(chunk);
      const runnables: RunnableDecision[] = [...new Set(loaded.flatMap(({ steps }) => [...steps.values()]))];
      const states: ProviderState[] = await this.access.providerStates(runnables);
      const providers: Map<RunnableDecision, ProviderState> = new Map(
        runnables.map((runnable, index) => [runnable, states[index]!]),
      );
      const held: Map<number, HeldCount> | undefined = await this.extensions
        .of(HELD_COUNTER)[0]
        ?.heldBy(chunk.map(({ id }) => id));
      return loaded.map((binding) => statusOf(binding, providers, held?.get(binding.id!)));
    });
  }

  async objectionsIn(namespaceId: number): Promise<Objection[]> {
    const loaded: LoadedBinding[] = await inChunks(await this.store.all(BINDINGS, namespaceId), (chunk) =>
      this.loader.loadAll(chunk),
    );
    return loaded
      .filter(({ status }) => status === 'needs_review' || status === 'access_revoked')
      .map(({ name, problems }) => ({
        subject: `Binding '${name}'`,
        message: `Binding '${name}' would stop: ${problems[0]}`,
        canBeForced: false,
      }));
  }
}

function statusOf(
  binding: LoadedBinding,
  providers: ReadonlyMap<RunnableDecision, ProviderState>,
  held?: HeldCount,
): BindingStatusView {
  const { status: state, steps, spec, agentFacts } = binding;
  const refused: [decision: string, state: Exclude<ProviderState, 'ready'>][] = [...steps.values()].flatMap((step) => {
    const provider: ProviderState = providers.get(step)!;
    return provider === 'ready' ? [] : [[step.decision.name, provider]];
  });
  const ofProviders: string[] = refused.map(([name, provider]) => `Decision '${name}': ${PROVIDER_PROBLEMS[provider]}`);
  const warnings: string[] = [...warningsOf(spec, agentFacts)].map(explainWarning);
  return {
    state,
    providerState: refused[0]?.[1],
    problems: [...new Set([...binding.problems, ...ofProviders, ...(held?.cause === undefined ? [] : [held.cause])])],
    heldEvents: held?.heldEvents ?? 0,
    heldForPerson: held?.heldForPerson ?? 0,
    warnings: warnings.length > 0 ? warnings : undefined,
  };
}

async function inChunks<Result>(
  bindings: readonly Binding[],
  work: (chunk: Binding[]) => Promise<Result[]>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start: number = 0; start < bindings.length; start += CHUNK) {
    if (start > 0) await setImmediate();
    results.push(...(await work(bindings.slice(start, start + CHUNK))));
  }
  return results;
}
