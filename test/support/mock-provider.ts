import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** A provider on loopback that speaks both protocols and records what it is sent. */
export class MockProvider {
  url;
  host;
  /** Each is `{ method, path, headers, text, body, closed }`; `closed` settles when its connection or reply ends. */
  calls = [];
  private handler: (call, response) => unknown = answerEverything;
  private readonly server = createServer((request, response) => void this.receive(request, response));

  static async start() {
    const provider = new MockProvider();
    await once(provider.server.listen(0, '127.0.0.1'), 'listening');
    provider.host = `127.0.0.1:${(provider.server.address() as AddressInfo).port}`;
    provider.url = `http://${provider.host}`;
    return provider;
  }

  get lastCall() {
    return this.calls.at(-1);
  }

  /** From now on, `handler(call, response)` answers. What it returns, if anything, is sent as JSON with 200. */
  handle(handler) {
    this.handler = handler;
  }

  /** From now on, every call gets this. A string or a Buffer is sent as it is. */
  reply(body, status = 200, headers = {}) {
    this.handle((_call, response) => send(response, body, status, headers));
  }

  reset() {
    this.calls = [];
    this.handler = answerEverything;
  }

  async stop() {
    this.server.closeAllConnections();
    await once(this.server.close(), 'close');
  }

  private async receive(request, response) {
    const closed = once(response, 'close');
    const raw = await text(request).catch(() => '');
    const body = request.headers['content-type']?.includes('json') && raw ? JSON.parse(raw) : undefined;
    const call = { method: request.method, path: request.url, headers: request.headers, text: raw, body, closed };
    this.calls.push(call);
    const result = await this.handler(call, response);
    if (result !== undefined) send(response, result, 200, {});
  }
}

function send(response, body, status, headers) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
}

/** Yes is 0.9, and the first option or level is certain. */
export function answerEverything({ body }, _response?) {
  const usage = { input_tokens: 100, output_tokens: 10 };
  if (Array.isArray(body.questions)) return { model: body.model, usage, answers: body.questions.map(openAiAnswer) };
  const answers = Object.entries(body.questions).map(([name, question]) => [name, systemOneAnswer(question)]);
  return { model: 'jev-1.14.0', usage, answers: Object.fromEntries(answers) };
}

function systemOneAnswer({ type, criteria }) {
  if (type === 'noul') return { type, noul: 0.9 };
  const outcomes = Object.keys(criteria);
  const probabilities = Object.fromEntries(outcomes.map((outcome, index) => [outcome, Number(index === 0)]));
  return { type, [type]: type === 'choice' ? outcomes[0] : 0, confidence: 1, probabilities };
}

function openAiAnswer({ type, name, choices, levels }) {
  if (type === 'predicate') return { type, name, probability: 0.9 };
  const values = type === 'choice' ? choices.map(({ value }) => value) : [...levels.keys()];
  const probabilities = values.map((value, index) => ({ value, probability: Number(index === 0) }));
  return { type, name, [type]: values[0], confidence: 1, probabilities };
}
