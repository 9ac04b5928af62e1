import { JsonText } from '../../../../src/platform/json/json-text';
import { indented } from '../../api/json';
import type { PlaygroundRequest } from './request';

/** One request as code that runs as it is, by the name of its tool. */
export function snippetsOf(
  origin: string,
  model: string,
  request: PlaygroundRequest,
): Readonly<Record<string, string>> {
  const body: string = indented(JsonText.of({ model, ...request }));
  return {
    curl: [
      `curl ${shellWord(`${origin}/api/models/decisions`)}`,
      '-H "Authorization: Bearer $VERDICT_TOKEN"',
      "-H 'Content-Type: application/json'",
      `-d ${shellWord(body)}`,
    ].join(' \\\n  '),
    'TypeSafe SDK': `import { TypeSafeClient } from '@typesafe-ai/sdk';

const client = new TypeSafeClient({ baseURL: ${JSON.stringify(origin)}, apiKey: process.env.VERDICT_TOKEN, timeout: 35_000 });
const { answers } = await client.systemOne(${body});
console.log(JSON.stringify(answers, null, 2));`,
  };
}

function shellWord(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
