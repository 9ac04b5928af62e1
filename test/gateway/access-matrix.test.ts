import { succeeded } from '../support/client.js';
import { useVerdict, YES_NO } from '../support/verdict.js';
import { PUBLIC_MODELS, withEnv } from './fixtures.js';

const verdict = useVerdict();
const ROLES = ['Owner', 'Maintainer', 'Developer', 'Reporter', 'RestrictedAnalyst'];
const callers = {};

beforeAll(async () => {
  for (const name of [...ROLES, 'non-member']) callers[name] = await verdict.user();
  callers['site admin'] = verdict.admin;
  const founder = (callers.founder = await verdict.user());
  const members = ROLES.map((role) => [callers[role], role]);

  await verdict.team(founder, members, 'team');
  await verdict.team(founder, [], 'team/sub');
  await verdict.team(founder, [], 'team/sub/deep');
  await verdict.team(founder, [], 'parent');
  await verdict.team(founder, members, 'parent/child');
  await verdict.team(founder, [], 'parent/sibling');
  await verdict.team(
    founder,
    ROLES.map((role) => [callers[role], role === 'Owner' ? 'Reporter' : 'Owner']),
    'outer',
  );
  await verdict.team(founder, members, 'outer/nearer');
  await verdict.team(founder, [], 'outer/nearer/inner');
});

/** The actions that work. Each of the others must be refused with its own status, and must change nothing. */
async function actionsOf(caller, { model, collection, asBody, refusal, storedModelId }) {
  const allowed = [];
  const attempt = async (action, reply, success, refused = refusal) => {
    const { status } = await reply;
    expect([success, refused], action).toContain(status);
    if (status === success) allowed.push(action);
  };

  if ((await caller.catalog()).some(({ id }) => id === model.id)) allowed.push('catalog');
  await attempt('execute', caller.execute(model.id, { q: YES_NO }), 200, 404);
  expect(verdict.provider.calls).toHaveLength(Number(allowed.includes('execute')));

  if ((await caller.get(`${collection}?limit=1000`)).text.includes(`"${model.name}"`)) allowed.push('list');
  await attempt('read', caller.get(model.readPath ?? model.path), 200);
  await attempt('update', caller.put(model.path, asBody(withEnv(model.document, { model_id: 'changed' }))), 200);
  expect(await storedModelId()).toBe(allowed.includes('update') ? 'changed' : 'jev-latest');

  await attempt('create', caller.post(collection, asBody(verdict.modelDocument())), 201);
  await attempt('delete', caller.delete(model.path), model.readPath ? 204 : 200);
  expect((await storedModelId()) === undefined).toBe(allowed.includes('delete'));
  return allowed.join(' ');
}

async function placeIn(namespace, owner) {
  const model = await verdict.addModel(owner, { namespace });
  return {
    model,
    collection: model.path.replace(/\/[^/]+$/, ''),
    asBody: (document) => document,
    refusal: 404,
    storedModelId: async () => (await owner.get(model.path)).body.spec?.modelConfig.env.model_id,
  };
}

const EVERYTHING = 'catalog execute list read update create delete';
const BY_ROLE = [
  ['Owner', EVERYTHING],
  ['Maintainer', EVERYTHING],
  ['Developer', 'catalog execute list read update'],
  ['Reporter', 'catalog execute list read'],
  ['RestrictedAnalyst', 'catalog execute'],
  ['non-member', ''],
  ['site admin', ''],
];
const EVERY_CALLER = BY_ROLE.map(([caller]) => caller);

describe.each([
  ['their team', 'team'],
  ['a team two levels below theirs', 'team/sub/deep'],
  ['a nested team of their own', 'parent/child'],
  ['a team below two of theirs, where the nearer role counts', 'outer/nearer/inner'],
])('a model of %s', (_name, namespace) => {
  it.each(BY_ROLE)('allows the %s "%s"', async (caller, actions) => {
    expect(await actionsOf(callers[caller], await placeIn(namespace, callers.founder))).toBe(actions);
  });
});

describe.each([
  ['above', 'parent'],
  ['beside', 'parent/sibling'],
])('a model of the team %s theirs', (_name, namespace) => {
  it.each(EVERY_CALLER)('allows the %s nothing', async (caller) => {
    expect(await actionsOf(callers[caller], await placeIn(namespace, callers.founder))).toBe('');
  });
});

describe('a personal model', () => {
  it.each(['RestrictedAnalyst', 'non-member', 'site admin'])(
    "allows the %s everything if it's theirs",
    async (caller) => {
      expect(await actionsOf(callers[caller], await placeIn('default', callers[caller]))).toBe(EVERYTHING);
    },
  );

  it.each(EVERY_CALLER)("allows the %s only to create their own if it's another's", async (caller) => {
    expect(await actionsOf(callers[caller], await placeIn('default', callers.founder))).toBe('create');
  });
});

describe('a public model', () => {
  it.each(EVERY_CALLER)('may be used by the %s, and managed only by a site admin', async (caller) => {
    const model = await verdict.publishModel();
    const place = {
      model: { ...model, readPath: `${PUBLIC_MODELS}?search=${model.name}` },
      collection: PUBLIC_MODELS,
      asBody: (json) => ({ name: json.metadata.name, json }),
      refusal: 403,
      storedModelId: async () => {
        const { items } = await succeeded(verdict.admin.get(`${PUBLIC_MODELS}?limit=1000`));
        return items.find(({ name }) => name === model.name)?.json.spec.modelConfig.env.model_id;
      },
    };
    expect(await actionsOf(callers[caller], place)).toBe(caller === 'site admin' ? EVERYTHING : 'catalog execute');
  });
});
