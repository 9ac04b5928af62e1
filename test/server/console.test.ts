import { useVerdict } from '../support/verdict.js';

const verdict = useVerdict();

it.each(['/', '/decisions', '/decisions/a%2Fb/versions?namespace=support'])(
  'serves the console at %s',
  async (path) => {
    const { status, headers, text } = await verdict.anonymous.get(path);
    const policy = headers.get('content-security-policy');

    expect([status, headers.get('content-type')]).toEqual([200, 'text/html; charset=utf-8']);
    expect(policy).toContain("default-src 'none'; script-src 'self';");
    expect(policy).not.toMatch(/unsafe|https?:|\*/);
    expect(text).toContain(`nonce="${policy.match(/'nonce-(.+?)'/)[1]}"`);
  },
);

it('gives each page a nonce of its own', async () => {
  const policy = async () => (await verdict.anonymous.get('/')).headers.get('content-security-policy');
  expect(await policy()).not.toBe(await policy());
});

it('lets browsers keep its script', async () => {
  const [, script] = (await verdict.anonymous.get('/')).text.match(/src="(\/assets\/.+?\.js)"/);
  const { status, headers } = await verdict.anonymous.get(script);
  expect([status, headers.get('cache-control')]).toEqual([200, 'public, max-age=31536000, immutable']);
});

it.each(['/api/nothing', '/v1/nothing', '/assets/nothing.js', '/nothing'])(
  'answers %s with a JSON 404',
  async (path) => {
    expect(await verdict.admin.get(path)).toMatchObject({ status: 404, body: { detail: expect.any(String) } });
  },
);
