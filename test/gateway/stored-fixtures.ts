import { CatalogService } from '../../src/gateway/catalog/catalog.service.js';
import { parseQuestion } from '../../src/gateway/decisions/request-validator.js';
import { AuthenticationService } from '../../src/identity/auth/authentication.service.js';
import { JsonText } from '../../src/platform/json/json-text.js';
import { Evaluator } from '../../src/workbench/evaluations/evaluator.js';
import { YES_NO } from '../support/verdict.js';

/** A step that asks this model in this user's name, as a saved decision of theirs would. */
export async function stepOn(app, client, { id }, { question = YES_NO, ...rest } = {}) {
  const runner = await app.get(AuthenticationService).authenticate({ authorization: `Bearer ${client.token}` });
  return {
    decision: { name: 'q', namespaceId: runner.namespaceId },
    version: 1,
    question: parseQuestion(JsonText.of(question)),
    model: await app.get(CatalogService).get(runner, id),
    runner,
    ...rest,
  };
}

/** Asks as the event path does. `steps` is an object of steps by id. */
export function askStored(app, steps, { state = 'The lift is stuck', ...options } = {}) {
  return app.get(Evaluator).ask(new Map(Object.entries(steps)), JsonText.of(state), { priority: 'event', ...options });
}

export const resultOf = async (asking, id = 'root') => (await asking).steps.get(id).result;
