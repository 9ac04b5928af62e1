import { Injectable } from '@nestjs/common';
import { CallEntity } from '../../gateway/apps/call.entity.js';
import type { Caller } from '../../gateway/apps/callers.service.js';
import { type RecordedAnswer, unpackAnswers } from '../../gateway/decisions/calls/recorded-answers.js';
import { type Namespace, NamespacesService } from '../../identity/teams/namespaces.service.js';
import { roleAllows } from '../../identity/teams/roles.js';
import { Database } from '../../platform/database/database.js';
import { conflict, forbidden } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { Labels } from '../files/labels.js';
import { listed } from '../files/table.js';
import { answerOf, isPrediction } from '../statistics/prediction.js';
import { type ReceivedFeedbackDto, type SendFeedbackDto, toFeedbackDto } from './call.dto.js';
import { CallsService, noSuchCall } from './calls.service.js';
import { FeedbackEntity } from './feedback.entity.js';

@Injectable()
export class FeedbackService {
  constructor(
    private readonly database: Database,
    private readonly namespaces: NamespacesService,
    private readonly calls: CallsService,
  ) {}

  /** Sending it again corrects it. */
  async give(caller: Caller, given: SendFeedbackDto): Promise<ReceivedFeedbackDto> {
    const call: CallEntity | undefined = await this.calls.find(given.request_id);
    if (call === undefined || !(await this.mayGive(caller, call))) throw noSuchCall();

    const answers: RecordedAnswer[] = unpackAnswers(call.answers);
    if (answers.length === 0) throw conflict('This call has no answer to give feedback on');
    const position: number = positionOf(given.question, answers);
    const { name, wording, answer } = answers[position]!;
    if (!isPrediction(answer))
      throw conflict('The model refused this question, so there is no answer to give feedback on');

    const labels: Labels = answer.type === 'noul' ? Labels.yesNo() : Labels.options(Object.keys(answer.probabilities));
    const label: string = labels.requireField(given.label, ['label']);
    const feedback: FeedbackEntity = {
      callId: call.id,
      position,
      appId: call.appId,
      namespaceId: call.namespaceId,
      // A saved decision is no found question, even where an App asks the same words directly.
      wording: call.decisionId === null ? wording : '',
      label,
      isMistake: label !== answerOf(answer),
      givenBy: caller.user?.userName ?? null,
      createdAt: new Date(),
    };
    await this.database.write(async (transaction) => {
      if (!(await transaction.existsBy(CallEntity, { id: call.id }))) throw noSuchCall();
      await transaction.upsert(FeedbackEntity, feedback, ['callId', 'position']);
    }, 'grouped');
    return { request_id: call.requestId, question: name, ...toFeedbackDto(feedback) };
  }

  /** An App speaks of the calls of its own token, and an execute-only key of its user's. */
  private async mayGive({ user, app }: Caller, call: CallEntity): Promise<boolean> {
    if (user === undefined) return call.appId === app.id && call.userId === null;
    const namespace: Namespace | undefined = await this.namespaces.findById(user, call.namespaceId);
    if (namespace === undefined || !roleAllows(namespace.role, 'read')) return false;
    if (user.keyScope === 'execute' && call.userId !== user.id) return false;
    if (!roleAllows(namespace.role, 'update')) throw forbidden('Feedback needs the Developer role', 'role_too_low');
    return !(await this.calls.viewsOf([call], { user, namespace }))[0]!.isHidden;
  }
}

function positionOf(question: string | undefined, answers: readonly RecordedAnswer[]): number {
  const names: string[] = answers.map(({ name }) => name);
  const position: number = question === undefined && names.length === 1 ? 0 : names.indexOf(question ?? '');
  if (position === -1) throw InvalidInput.at(['question'], `must be one of ${listed(names)}`);
  return position;
}
