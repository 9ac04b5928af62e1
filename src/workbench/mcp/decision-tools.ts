import { Injectable } from '@nestjs/common';
import { parseState } from '../../gateway/decisions/request-validator.js';
import { forbidden, notFound } from '../../platform/errors/api-error.js';
import { JsonText, stringifyJson } from '../../platform/json/json-text.js';
import { ResourceStore } from '../../resources/resource-store.js';
import type { Agent } from '../agents/agent.js';
import { DraftsService } from '../agents/drafts/drafts.service.js';
import { type DecisionRunDto, toDecisionRunDto } from '../evaluations/decision-run.dto.js';
import { DecisionRunsService } from '../evaluations/decision-runs.service.js';
import { DecisionAccess } from '../library/decision-access.js';
import { type Decision, DECISIONS, type RevokedDecision, type RunnableDecision } from '../library/decision.js';

/** An agent reads a page into its own context. A page still holds one decision that is larger than this. */
const MAX_PAGE_BYTES: number = 32 * 1024;

export interface ListRequest {
  readonly query?: string;
  readonly limit: number;
  readonly cursor?: string;
}

/** What an agent may do with decisions: those attached to it, read afresh on each call, and no others. */
@Injectable()
export class DecisionTools {
  constructor(
    private readonly store: ResourceStore,
    private readonly access: DecisionAccess,
    private readonly runs: DecisionRunsService,
    private readonly drafts: DraftsService,
  ) {}

  async list(agent: Agent, { query = '', limit, cursor = '' }: ListRequest): Promise<object> {
    const attached: Map<string, Decision> = await this.store.findMany(
      DECISIONS,
      agent.namespaceId,
      agent.spec.decisions ?? [],
    );
    const wanted: Decision[] = [...attached.values()]
      .filter(
        ({ name, displayName }) =>
          name > cursor && `${name}\n${displayName ?? ''}`.toLowerCase().includes(query.toLowerCase()),
      )
      .toSorted((a, b) => (a.name < b.name ? -1 : 1));

    const decisions: object[] = [];
    for (const { name, displayName, spec, state } of wanted.slice(0, limit)) {
      const question: JsonText = JsonText.parse(state.question);
      const entry: object = { id: name, name: displayName ?? name, description: spec.description, question };
      if (decisions.length > 0 && Buffer.byteLength(stringifyJson([...decisions, entry])) > MAX_PAGE_BYTES) break;
      decisions.push(entry);
    }
    return { decisions, nextCursor: decisions.length < wanted.length ? wanted[decisions.length - 1]!.name : null };
  }

  async evaluate(
    agent: Agent,
    name: string,
    state: JsonText | undefined,
    signal: AbortSignal,
  ): Promise<DecisionRunDto> {
    const decision: Decision | undefined = agent.spec.decisions?.includes(name)
      ? await this.store.find(DECISIONS, agent.namespaceId, name)
      : undefined;
    if (decision === undefined) throw notFound('No decision with that id is attached to this agent. See listDecisions');
    const prepared: RunnableDecision | RevokedDecision = await this.access.prepare(decision);
    if (prepared.status !== 'ready') throw forbidden(`The decision cannot run. ${prepared.message}`);
    return toDecisionRunDto(
      await this.runs.run(prepared, parseState(state), { source: 'tool', askedBy: agent.name, signal }),
    );
  }

  async draft(agent: Agent, proposal: JsonText): Promise<object> {
    const { id, name } = await this.drafts.propose(agent, proposal);
    return { draftId: id, name, status: 'waiting_for_approval' };
  }
}
