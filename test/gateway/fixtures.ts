export const EXECUTE = '/api/models/decisions';
export const OWN_MODELS = '/api/v1/namespaces/default/models';
export const PUBLIC_MODELS = '/api/admin/public-models';
export const PROTOCOLS = ['systemone', 'openai'];
export const MEBIBYTE = 1024 * 1024;

export const numbered = (count, valueOf) =>
  Object.fromEntries(Array.from({ length: count }, (_item, index) => [`n${index}`, valueOf(index)]));

/** One public model for each protocol, by its name, for the enclosing file. */
export function useModels(verdict) {
  const models: Record<string, string> = {};
  beforeAll(async () => {
    for (const protocol of PROTOCOLS) models[protocol] = (await verdict.publishModel({ protocol })).id;
  });
  return models;
}

/** A copy of a Model with other values in its `env`. */
export function withEnv(document, env, spec = {}) {
  const { modelConfig } = document.spec;
  return {
    ...document,
    spec: { ...document.spec, ...spec, modelConfig: { ...modelConfig, env: { ...modelConfig.env, ...env } } },
  };
}

export const withSpec = (document, spec) => withEnv(document, {}, spec);

/** All that an execution's failure holds. */
export function failure(status, code, retryable, message) {
  return {
    status,
    body: { error: { code, message, retryable, requestId: expect.stringMatching(/^decision_[0-9a-f]{32}$/) } },
  };
}

export const statusAndBody = ({ status, body }) => ({ status, body });

export const NOT_AVAILABLE = failure(404, 'model_not_found', false, 'Decision model is not available');
export const UNUSABLE = failure(502, 'upstream_invalid_response', false, 'Decision upstream response is unusable');
export const TIMED_OUT = failure(504, 'upstream_timeout', true, 'Decision upstream timed out');
export const NO_CREDENTIAL = failure(503, 'credential_unavailable', true, 'Decision credential is unavailable');

/** A provider's reply for `[name, answer]` pairs in the unified shape, whether or not they are valid. */
export function replyOn(protocol, answers, rest = {}) {
  if (protocol === 'openai') return JSON.stringify({ answers: answers.map(toOpenAi), ...rest });
  const members = answers.map(([name, answer]) => `${JSON.stringify(name)}:${JSON.stringify(answer)}`);
  return JSON.stringify({ answers: 0, ...rest }).replace('0', () => `{${members.join(',')}}`);
}

function toOpenAi([name, { type, noul, probabilities, ...rest }]) {
  if (type === 'noul') return { type: 'predicate', name, probability: noul, ...rest };
  const listed = Object.entries(probabilities ?? {}).map(([value, probability]) => ({
    value: type === 'score' ? Number(value) : value,
    probability,
  }));
  return { type, name, ...rest, probabilities: probabilities && listed };
}
