import { succeeded } from '../support/client.js';
import { useVerdict, YES_NO } from '../support/verdict.js';
import { OWN_MODELS, PUBLIC_MODELS, withSpec } from './fixtures.js';

const verdict = useVerdict();

describe('resourceVersion', () => {
  it('lets one of several saves from one copy through', async () => {
    const { admin } = verdict;
    const { path } = await verdict.addModel(admin);
    const copy = await succeeded(admin.get(path));
    await succeeded(admin.put(`${path}?dryRun=true`, copy));
    const saves = await Promise.all([1, 2, 3].map(() => admin.put(path, copy)));

    expect(saves.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 409, 409]);
    expect([copy, await succeeded(admin.get(path))].map(({ metadata }) => metadata.resourceVersion)).toEqual([
      '1',
      '2',
    ]);
  });

  it('keeps an old copy from putting a user back on a whitelist', async () => {
    const [{ admin }, reader] = [verdict, await verdict.user()];
    const { id, name, path } = await verdict.publishModel({
      spec: { allowedUsersEnabled: true, allowedUsers: [reader.name] },
    });
    const [{ json: copy }] = (await succeeded(admin.get(`${PUBLIC_MODELS}?search=${name}`))).items;
    await succeeded(admin.put(path, { json: withSpec(copy, { allowedUsers: [] }) }));

    expect(await admin.put(path, { json: copy })).toMatchObject({
      status: 409,
      body: { detail: `Model '${name}' has changed since it was read: its resourceVersion is now 2` },
    });
    expect((await reader.execute(id, { q: YES_NO })).status).toBe(404);
  });

  it('must be text or a number', async () => {
    const { path, document } = await verdict.addModel(verdict.admin);
    const { status, body } = await verdict.admin.put(path, { ...document, metadata: { resourceVersion: {} } });
    expect([status, body.detail]).toEqual([400, expect.stringContaining('metadata.resourceVersion')]);
  });
});

describe('the reply to a save', () => {
  const NO_FIELD = 'has no effect: Verdict reads no such field';

  it.each([
    [{}, undefined],
    [{ spec: { modelGroup: 'a', isVisible: true, unknown: null } }, undefined],
    [{ spec: { ratelimit: { perMinute: 1 } } }, [`spec.ratelimit ${NO_FIELD}. Did you mean rateLimit?`]],
    [{ spec: { 'a\nb': 1 } }, [`spec."a\\nb" ${NO_FIELD}`]],
    [{ env: { customHeader: {} } }, [`spec.modelConfig.env.customHeader ${NO_FIELD}. Did you mean custom_headers?`]],
    [{ spec: { allowedUsersEnabled: true } }, ['spec.allowedUsersEnabled has no effect: it is for public models only']],
  ])('of %j warns of %j', async (options, warnings) => {
    const { status } = await succeeded(verdict.admin.post(OWN_MODELS, verdict.modelDocument(options)));
    expect(status).toEqual({ state: 'Available', warnings });
  });

  it('says that a PUT neither renames nor moves, and does not store the warning', async () => {
    const { admin } = verdict;
    const { name, path, document } = await verdict.addModel(admin);
    const saved = await succeeded(admin.put(path, { ...document, metadata: { name: 'other', namespace: 'support' } }));
    expect(saved.status.warnings).toEqual([
      `metadata.name has no effect: the model is named "${name}". A model cannot be renamed`,
      'metadata.namespace has no effect: the model is in "default"',
    ]);
    expect((await succeeded(admin.put(path, saved))).status).toEqual({ state: 'Available' });
  });

  it.each([
    [{ allowedUsersEnabled: true, allowedUsers: [' admin '] }, undefined],
    [
      { allowedUsersEnabled: true, allowedUsers: ['admin', 'Admin', 7, '\0\ud800'] },
      [
        'spec.allowedUsers has entries that match nobody: "Admin", 7, "\\u0000\\ud800". Letter case counts in a user name',
      ],
    ],
    [{ allowedUsers: ['admin'] }, [expect.stringContaining('while spec.allowedUsersEnabled is not true')]],
  ])('of a public model with %j warns of %j', async (spec, warnings) => {
    const json = verdict.modelDocument({ spec });
    const row = await succeeded(verdict.admin.post(PUBLIC_MODELS, { name: json.metadata.name, json }));
    expect(row.json.status?.warnings).toEqual(warnings);
  });
});
