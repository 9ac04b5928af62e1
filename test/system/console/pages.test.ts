import { succeeded } from '../../support/client.js';
import { CHOICE, PROVIDER_KEY, useVerdict } from '../../support/verdict.js';
import { createResource, namespacePath } from '../../support/workbench.js';
import { useBrowser } from './browser.js';
import { LONG, MARKUP, SEGMENT, sweep } from './sweep.js';

const verdict = useVerdict();
const { open } = useBrowser(verdict);

/** A team in which everything that can be named, described or labelled is markup, or one long word. */
async function teamOfMarkup() {
  const { admin } = verdict;
  const namespace = await verdict.team(
    admin,
    [
      [await verdict.user(MARKUP), 'Developer'],
      [await verdict.user(LONG.slice(0, 50)), 'RestrictedAnalyst'],
    ],
    LONG,
  );
  await succeeded(admin.put(`/api/groups/${namespace}`, { display_name: MARKUP, description: MARKUP }));
  await succeeded(admin.post('/api/api-keys', { name: MARKUP }));
  await succeeded(admin.post('/api/admin/balances/top-ups', { team: namespace, amount: 25, note: MARKUP }));
  await succeeded(admin.post('/api/admin/balances/top-ups', { user: MARKUP, amount: 5 }));
  await verdict.addModel(admin, { namespace, name: `${MARKUP}2` });
  const model = await verdict.publishModel({ name: MARKUP, spec: { price: { input: 4 } } });
  await createResource(admin, namespace, 'ProviderKey', MARKUP, { provider: 'openai', apiKey: PROVIDER_KEY });

  await verdict.publishModel({ name: LONG, spec: { price: { input: 0.125, output: 0.0375 } } });
  await verdict.publishModel({
    name: 'chat',
    protocol: 'openai',
    spec: { modelType: 'llm', price: { input: 2, output: 8 } },
  });
  const own = await verdict.addModel(admin, { namespace, name: LONG });
  await createResource(admin, namespace, 'ProviderKey', LONG, { provider: 'typesafe', apiKey: PROVIDER_KEY });
  await succeeded(admin.post('/api/api-keys', { name: LONG }));
  const criteria = Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`${LONG.slice(0, 40)}${index}`, LONG]));
  const wide = { model: own.id, description: LONG, question: { ...CHOICE, criteria }, sample: { text: LONG } };
  await succeeded(admin.post(`${(await createResource(admin, namespace, 'Decision', LONG, wide)).path}/try`, {}));

  const spec = { model: model.id, description: MARKUP, question: CHOICE, sample: { text: MARKUP } };
  const { path } = await createResource(admin, namespace, 'Decision', MARKUP, spec);
  await succeeded(
    admin.put(path, { spec: { ...spec, question: { ...CHOICE, criteria: { [MARKUP]: MARKUP, other: null } } } }),
  );
  await succeeded(admin.post(`${path}/try`, {}));
  await succeeded(
    admin.post(`${namespacePath(namespace)}/agents`, { metadata: { name: MARKUP }, spec: { decisions: [MARKUP] } }),
  );
  return { namespace, publicId: model.path.split('/').at(-1) };
}

it('shows markup as text on each page, which fits a phone and has no serious violation in either theme', async () => {
  const { namespace, publicId } = await teamOfMarkup();
  const addresses = {
    playground: '/playground',
    decisions: '/decisions',
    editor: `/decisions/${SEGMENT}`,
    versions: `/decisions/${SEGMENT}/versions`,
    use: `/decisions/${SEGMENT}/use`,
    models: '/models',
    model: `/models/${SEGMENT}2`,
    teams: '/settings',
    'provider-keys': '/settings/provider-keys',
    usage: '/settings/usage',
    'api-keys': '/settings/api-keys',
    admin: '/admin',
    'public-model': `/admin/models/${publicId}`,
    users: '/admin/users',
    balances: '/admin/balances',
    audit: '/settings/audit',
    'server-audit': '/admin/audit',
  };
  const unnamed = {
    'ten-options': `/decisions/${LONG}`,
    'long-use': `/decisions/${LONG}/use`,
    owners: '/admin/owners',
    starters: '/new/starter',
    'new-decision': '/new/decision',
    retention: '/settings/retention',
    password: '/settings/password',
  };
  await sweep(open, verdict.admin, namespace, addresses, unnamed);
});
