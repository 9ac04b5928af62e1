import { succeeded } from '../../support/client.js';
import { PASSWORD, useVerdict, YES_NO } from '../../support/verdict.js';
import { workbench } from '../../support/workbench.js';
import { descriptionOf, fill, press, screenshots, seriousViolations, useBrowser } from './browser.js';

const verdict = useVerdict();
const { open, faults } = useBrowser(verdict);

async function openEditor(owner = verdict.admin) {
  const team = await workbench(verdict, { owner });
  const { path, spec } = await team.decision('danger');
  const page = await open(owner, `/decisions/danger?namespace=${team.namespace}`);
  const stored = async () => (await succeeded(verdict.admin.get(path))).spec;
  return { team, path, spec, page, stored, instructions: page.getByLabel('Instructions') };
}

it("shows a teammate's change, and keeps both it and the edit", async () => {
  const { team, path, spec, page, stored, instructions } = await openEditor();
  await instructions.fill('Mine');
  // Just ahead of the save, so that the page cannot have heard of it.
  await page.route(
    (url) => url.pathname === path,
    async (route) => {
      if (route.request().method() === 'PUT' && (await stored()).description === undefined) {
        const question = { ...YES_NO, instructions: 'Theirs' };
        await succeeded(team.owner.put(path, { spec: { ...spec, description: 'Their note', question } }));
      }
      await route.continue();
    },
  );
  await press(page, 'Save');

  const notice = page.getByRole('alert', { name: 'Someone saved a change while you were editing' });
  expect(await notice.innerText()).toMatch(/\+ Their note.*You changed this too.*\+ Theirs/s);
  expect([await instructions.inputValue(), (await stored()).question.instructions]).toEqual(['Mine', 'Theirs']);
  expect(await seriousViolations(page)).toEqual([]);
  await screenshots(page, 'conflict');

  await press(page, 'Keep my edit');
  await press(page, 'Save');
  await page.getByText('Saved as version 3').waitFor();
  expect(await stored()).toMatchObject({ description: 'Their note', question: { instructions: 'Mine' } });
});

it('keeps what is typed during a save, and knows a save whose reply was lost', async () => {
  const { path, page, stored, instructions } = await openEditor();
  const meanwhile = [
    async (route, response) => {
      await instructions.fill('First, and more');
      await route.fulfill({ response });
    },
    (route) => route.abort(),
    (route, response) => route.fulfill({ response }),
  ];
  await page.route(
    (url) => url.pathname === path,
    async (route) =>
      route.request().method() === 'PUT' ? meanwhile.shift()(route, await route.fetch()) : route.continue(),
  );

  await instructions.fill('First');
  await press(page, 'Save');
  await page.getByText('v2', { exact: true }).waitFor();
  expect(await instructions.inputValue()).toBe('First, and more');

  await press(page, 'Save');
  await page.getByRole('main').getByRole('alert', { name: 'Saved', exact: true }).waitFor();
  await instructions.fill('Third');
  await press(page, 'Save');
  await page.getByText('Saved as version 4').waitFor();
  expect((await stored()).question.instructions).toBe('Third');
  expect(faults.splice(0).filter((fault) => !fault.includes('net::ERR_FAILED'))).toEqual([]);
});

it('keeps an edit through a new sign-in', async () => {
  const user = await verdict.user();
  const { page, instructions } = await openEditor(user);
  await instructions.fill('Typed before');
  await succeeded(verdict.admin.put(`/api/admin/users/${user.id}`, { password: `${PASSWORD}!` }));
  await page.getByRole('dialog').getByLabel('Password', { exact: true }).fill(`${PASSWORD}!`);
  await screenshots(page, 'sign-in-again');
  await page.keyboard.press('Enter');

  await press(page, 'Save');
  await page.getByText('Saved as version 2').waitFor();
  expect(await instructions.inputValue()).toBe('Typed before');
});

it('names a model that is gone, and saves once somebody else has registered it again', async () => {
  const maintainer = await verdict.user();
  const team = await workbench(verdict, { members: [[maintainer, 'Maintainer']] });
  const { path } = await team.decision('danger');
  await succeeded(team.owner.delete(team.model.path));
  const page = await open(team.owner, `/decisions/danger?namespace=${team.namespace}`);
  await page.getByText(`Its model, ${team.model.name}, is gone`).waitFor();
  expect(await page.getByRole('combobox', { name: 'Model' }).getAttribute('placeholder')).toBe(team.model.name);

  await verdict.addModel(maintainer, { namespace: team.namespace, name: team.model.name });
  for (const version of [2, 3]) {
    await fill(page, 'Instructions', `Version ${version}`);
    await press(page, 'Save');
    await page.getByText(`Saved as version ${version}`).waitFor();
  }
  expect((await succeeded(team.owner.get(path))).status.state).toBe('ready');
});

it('replaces a stored header whole, refuses one that is never sent, and keeps a newer save of the model', async () => {
  const user = await verdict.user();
  const model = await verdict.addModel(user, { env: { custom_headers: { 'X-Org': 'old' } } });
  const page = await open(user, `/models/${model.name}`);
  await page.getByLabel('Header value').pressSequentially('NEW');
  await press(page, 'Add a header');
  await page.getByLabel('Header name').last().fill('Authorization');
  await press(page, 'Save');
  await page.getByText('Authorization would never be sent').waitFor();
  await press(page, 'Delete Authorization');

  const newer = await succeeded(user.get(model.path));
  await succeeded(user.put(model.path, { ...newer, spec: { ...newer.spec, contextBytes: 9000 } }));
  await press(page, 'Save');
  await press(page, 'Keep my edit');
  await press(page, 'Save');
  await page.waitForURL('/models');
  expect((await succeeded(user.get(model.path))).spec.contextBytes).toBe(9000);
  await succeeded(user.execute(model.id, { risk: YES_NO }));
  expect(verdict.provider.lastCall.headers['x-org']).toBe('NEW');
});

it("says a refusal, a field's problem, a provider's failure and a warning in Chinese", async () => {
  const { name } = await verdict.publishModel();
  const page = await open(verdict.admin, '/admin/publish', { locale: 'zh-CN' });
  const input = (label) => page.getByRole('textbox', { name: label, exact: true });
  await input('名称').fill(name);
  await input('基础 URL').fill(verdict.provider.url);
  await press(page, '测试连接');
  await page.getByText('测试连接需要填写密钥本身').waitFor();

  verdict.provider.reply({ error: { message: 'Invalid API key' } }, 401);
  await page.getByLabel('API 密钥').fill('wrong');
  await press(page, '测试连接');
  await page.getByText('提供方拒绝了 API 密钥').waitFor();

  await input('模型 ID').fill('no spaces');
  await press(page, '发布');
  await expect.poll(() => descriptionOf(input('模型 ID'))).toContain('只能包含字母、数字');
  await input('模型 ID').fill('jev-latest');
  await press(page, '发布');
  await expect.poll(() => descriptionOf(input('名称'))).toContain('该名称已被使用');

  await input('名称').fill('whitelisted');
  await page.getByRole('switch', { name: '仅限白名单' }).check();
  await page.getByRole('combobox', { name: '允许的用户' }).fill('Nobody');
  await page.keyboard.press('Enter');
  await press(page, '发布');
  await page.getByText('白名单中有不对应任何用户的名称："Nobody"').waitFor();
});
