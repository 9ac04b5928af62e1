import { succeeded } from '../support/client.js';
import { CHOICE, useVerdict } from '../support/verdict.js';
import { NOT_AVAILABLE, OWN_MODELS, PUBLIC_MODELS, statusAndBody } from './fixtures.js';

const verdict = useVerdict({ env: { VERDICT_EMBEDDED_MODEL: 'on' } });
const names = async () => (await verdict.admin.catalog()).map(({ displayName }) => displayName);

it('publishes the embedded model last, hides it when off, and never brings it back once deleted', async () => {
  await verdict.publishModel({ name: 'zebra' });
  const [, embedded] = await verdict.admin.catalog();
  expect(await names()).toEqual(['zebra', 'embedded']);
  expect(embedded).toMatchObject({ protocol: 'systemone', type: 'public' });

  await verdict.restart({ VERDICT_EMBEDDED_MODEL: 'off' });
  expect(await names()).toEqual(['zebra']);
  expect(statusAndBody(await verdict.admin.execute(embedded.id, { q: CHOICE }))).toEqual(NOT_AVAILABLE);

  await verdict.restart({ VERDICT_EMBEDDED_MODEL: 'on' });
  const { items } = await succeeded(verdict.admin.get(`${PUBLIC_MODELS}?search=embedded`));
  expect(items).toHaveLength(1);
  await succeeded(verdict.admin.delete(`${PUBLIC_MODELS}/${items[0].id}`));
  await verdict.restart();
  expect(await names()).toEqual(['zebra']);
});

it("lets only an admin use the embedded model's address", async () => {
  const document = verdict.modelDocument({ env: { base_url: 'verdict://embedded' } });
  const { status, body } = await verdict.admin.post(OWN_MODELS, document);
  expect([status, body.detail]).toEqual([400, expect.stringContaining('base_url must be an https address')]);
});
