import { CatalogController } from '../../../src/gateway/catalog/catalog.controller.js';
import { CatalogModule } from '../../../src/gateway/catalog/catalog.module.js';
import { CatalogService } from '../../../src/gateway/catalog/catalog.service.js';
import { EMBEDDED_ENDPOINT } from '../../../src/gateway/catalog/model.entity.js';
import { ReachableModels } from '../../../src/gateway/catalog/reachable-models.js';
import { modelRow, moduleWith, USER } from './testing-module.js';

function catalogOf(rows, settings = {}) {
  const reachable = {
    all: async () => [...rows],
    withCatalogId: async (_user, id) => rows.filter(({ catalogId }) => catalogId === id),
  };
  return moduleWith(CatalogModule, [[ReachableModels, reachable]], settings);
}

it('offers, of what a user reaches, only what the policy allows, in the list and by id alike', async () => {
  const rows = [
    modelRow({ name: 'open' }),
    modelRow({ name: 'listed', spec: { allowedUsersEnabled: true, allowedUsers: ['reader'] } }),
    modelRow({ name: 'unlisted', spec: { allowedUsersEnabled: true, allowedUsers: ['Reader'] } }),
    modelRow({ name: 'hidden', spec: { isVisible: false } }),
    modelRow({ name: 'inactive', isActive: false }),
    modelRow({ name: 'withheld', spec: { isWeworkAvailable: false } }),
    modelRow({ name: 'chat', endpoint: null }),
    modelRow({ name: 'switched off', endpoint: EMBEDDED_ENDPOINT }),
  ];
  const catalog = (await catalogOf(rows, { VERDICT_EMBEDDED_MODEL: 'off' })).get(CatalogService);
  const found = rows.map(({ catalogId }) =>
    catalog.get(USER, catalogId).then(
      ({ name }) => name,
      ({ code }) => code,
    ),
  );

  expect((await catalog.list(USER)).map(({ name }) => name)).toEqual(['listed', 'open']);
  expect(await Promise.all(found)).toEqual(['open', 'listed', ...Array(6).fill('model_not_found')]);
});

it("lists by name, and defaults to the first team's model before the embedded one", async () => {
  const module = await catalogOf([
    modelRow({ name: 'a', endpoint: EMBEDDED_ENDPOINT }),
    modelRow({ name: 'c', type: 'group', namespaceId: 9 }),
    modelRow({ name: 'b', type: 'group', namespaceId: 8 }),
  ]);
  const { defaultModel, models } = await module.get(CatalogController).list({ user: USER });
  expect([defaultModel, ...models.map(({ id }) => id)]).toEqual(['id of c', 'id of b', 'id of c', 'id of a']);
});
