import { toOpenAiRequest } from '../../../../src/gateway/decisions/protocols/openai-request';
import { parseDecisionRequest } from '../../../../src/gateway/decisions/request-validator';
import { JsonText } from '../../../../src/platform/json/json-text';
import { indented } from '../../api/json';
import type { PlaygroundRequest } from './request';

const PYTHON_WORDS: Readonly<Record<string, string>> = { true: 'True', false: 'False', null: 'None' };

/** One request to each of `models`, as code that runs as it is, by the name of its tool. */
export function snippetsOf(
  origin: string,
  models: readonly string[],
  request: PlaygroundRequest,
): Readonly<Record<string, string>> {
  const json: JsonText = JsonText.of({ ...request });
  const address: string = `${origin}/v1/systemone`;
  const isKeptByJavaScript: boolean = indented(JsonText.of(json.value)) === indented(json);
  return {
    curl: models.map((model) => curl(address, JsonText.of({ model, ...request }))).join('\n\n'),
    Python: python(address, models, json),
    ...(isKeptByJavaScript
      ? { 'TypeSafe SDK': typeSafe(origin, models, json) }
      : { JavaScript: plainFetch(address, models, json) }),
    'OpenAI SDK': openAi(origin, models, json),
  };
}

function curl(address: string, body: JsonText): string {
  return [
    `curl ${shellWord(address)}`,
    '-H "Authorization: Bearer $VERDICT_TOKEN"',
    "-H 'Content-Type: application/json'",
    `-d ${shellWord(indented(body))}`,
  ].join(' \\\n  ');
}

function python(address: string, models: readonly string[], request: JsonText): string {
  return `import json, os
from urllib.request import Request, urlopen

request = ${indented(request, '', PYTHON_WORDS)}
headers = {"Authorization": "Bearer " + os.environ["VERDICT_TOKEN"], "Content-Type": "application/json"}

for model in ${JSON.stringify(models)}:
    body = json.dumps({"model": model, **request}).encode()
    with urlopen(Request(${JSON.stringify(address)}, body, headers)) as reply:
        print(model, json.dumps(json.load(reply)["answers"], indent=2))`;
}

function typeSafe(origin: string, models: readonly string[], request: JsonText): string {
  return `import { TypeSafeClient } from '@typesafe-ai/sdk';

const client = new TypeSafeClient({ baseURL: ${JSON.stringify(origin)}, apiKey: process.env.VERDICT_TOKEN, timeout: 35_000 });
const request = ${indented(request)};

for (const model of ${JSON.stringify(models)}) {
  const { answers } = await client.systemOne({ model, ...request });
  console.log(model, JSON.stringify(answers, null, 2));
}`;
}

function plainFetch(address: string, models: readonly string[], request: JsonText): string {
  const members: string = indented(request)
    .slice(1, -1)
    .replaceAll(/[\\`$]/g, String.raw`\$&`);
  return `// The body stays text. As an object for an SDK, its large numbers would be rounded or its numeric keys moved.
const headers = { authorization: \`Bearer \${process.env.VERDICT_TOKEN}\`, 'content-type': 'application/json' };

for (const model of ${JSON.stringify(models)}) {
  const body = \`{\n  "model": \${JSON.stringify(model)},${members}}\`;
  const reply = await fetch(${JSON.stringify(address)}, { method: 'POST', headers, body });
  console.log(model, await reply.text());
}`;
}

function openAi(origin: string, models: readonly string[], request: JsonText): string {
  const asText: object = toOpenAiRequest(parseDecisionRequest(request.member('state'), request.member('questions')));
  return `import OpenAI from 'openai';

const client = new OpenAI({ baseURL: ${JSON.stringify(`${origin}/v1`)}, apiKey: process.env.VERDICT_TOKEN });
// This format holds only text, so a JSON state, examples and the sides of a yes/no question are written into it.
const request = ${JSON.stringify(asText, null, 2)};

for (const model of ${JSON.stringify(models)}) {
  const { answers } = await client.decisions.create({ model, ...request });
  console.log(model, JSON.stringify(answers, null, 2));
}`;
}

function shellWord(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
