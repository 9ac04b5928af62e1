import { Injectable } from '@nestjs/common';
import type { Question } from '../../../gateway/decisions/question.js';
import { parseQuestion } from '../../../gateway/decisions/request-validator.js';
import { lockNamespace } from '../../../identity/teams/namespace.entity.js';
import { NamespacesService } from '../../../identity/teams/namespaces.service.js';
import { Database } from '../../../platform/database/database.js';
import { insertRow } from '../../../platform/database/rows.js';
import { badRequest, notFound } from '../../../platform/errors/api-error.js';
import { InvalidInput, within } from '../../../platform/errors/invalid-input.js';
import { JsonText, stringifyJson } from '../../../platform/json/json-text.js';
import { type CursorPage, cursorPageOf, type CursorQuery } from '../../../platform/validation/cursor.js';
import { parseDto } from '../../../platform/validation/parse-dto.js';
import type { Found, Scope } from '../../../resources/resources.service.js';
import { DecisionAdoption } from '../../library/decision-adoption.js';
import type { AdoptionDto } from '../../library/decision.dto.js';
import type { Decision } from '../../library/decision.js';
import type { Agent } from '../agent.js';
import { ProposalDto } from './draft.dto.js';
import { DraftEntity } from './draft.entity.js';

const MAX_DRAFTS_OF_AN_AGENT: number = 20;
const MAX_DRAFT_BYTES: number = 128 * 1024;

@Injectable()
export class DraftsService {
  constructor(
    private readonly database: Database,
    private readonly namespaces: NamespacesService,
    private readonly adoption: DecisionAdoption,
  ) {}

  /** A second draft of one name replaces the first under a new id, so nobody approves what they have not read. */
  propose({ id: agentId, name: agent, namespaceId }: Agent, proposal: JsonText): Promise<DraftEntity> {
    const { name, description, sample } = parseDto(ProposalDto, proposal.value);
    const question: Question = within(['question'], () => parseQuestion(proposal.member('question')));
    const spec: string = stringifyJson({ description, question, sample });
    if (Buffer.byteLength(spec) > MAX_DRAFT_BYTES)
      throw InvalidInput.at([], `must be at most ${MAX_DRAFT_BYTES} bytes`);

    return this.database.write(async (transaction) => {
      await lockNamespace(transaction, namespaceId);
      await transaction.delete(DraftEntity, { agentId, name });
      if ((await transaction.countBy(DraftEntity, { agentId })) >= MAX_DRAFTS_OF_AN_AGENT) {
        throw badRequest(`An agent may have at most ${MAX_DRAFTS_OF_AN_AGENT} drafts waiting for approval`);
      }
      return insertRow(transaction, DraftEntity, { namespaceId, agentId, agent, name, spec, createdAt: new Date() });
    });
  }

  async list({ user, namespace }: Scope, query: CursorQuery): Promise<CursorPage<DraftEntity>> {
    const { id: namespaceId } = await this.namespaces.require(user, namespace, 'read');
    const drafts: DraftEntity[] = await this.database.read.find(DraftEntity, {
      where: { namespaceId, id: query.older },
      order: { id: 'DESC' },
      take: query.limit + 1,
    });
    return cursorPageOf(drafts, query);
  }

  /** The decision is the approver's, and runs with their access. It is attached to nothing. */
  approve(scope: Scope, id: number, choices: AdoptionDto): Promise<Found<Decision>> {
    return this.adoption.adopt(scope, choices, async (transaction, namespaceId) => {
      const draft: DraftEntity | null = await transaction.findOneBy(DraftEntity, { id, namespaceId });
      if (draft === null) throw notFound('Draft not found');
      await transaction.delete(DraftEntity, id);
      return { metadata: { name: draft.name }, spec: JsonText.parse(draft.spec) };
    });
  }

  reject({ user, namespace }: Scope, id: number): Promise<void> {
    return this.namespaces.change(user, namespace, 'delete', async (transaction, { id: namespaceId }) => {
      if ((await transaction.delete(DraftEntity, { id, namespaceId })).affected === 0)
        throw notFound('Draft not found');
    });
  }
}
