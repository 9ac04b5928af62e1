import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { simulate } from '../../src/workbench/bindings/simulation/simulate.js';
import { useVerdict } from '../support/verdict.js';

const verdict = useVerdict();
const shared = process.env.VERDICT_SHARED_DIR;
if (shared === undefined) throw new Error('Set VERDICT_SHARED_DIR to the folder that holds data/rule-cases.json');

const { cases } = JSON.parse(readFileSync(join(shared, 'data', 'rule-cases.json'), 'utf8')) as {
  cases: { name: string; expected: object }[];
};

it('reads every case', () => {
  expect(cases).toHaveLength(106);
});

it.each(cases.map(({ name, expected, ...body }) => [name, body, expected] as const))(
  '%s',
  async (_name, body, expected) => {
    expect(simulate(body)).toMatchObject(expected);
    expect(await verdict.admin.post('/api/v1/rules/simulate', body)).toMatchObject({ status: 200, body: expected });
  },
);
