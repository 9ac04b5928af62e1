import { readdirSync } from 'node:fs';
import { Client } from '../../support/client.js';
import { launchCli, scratchFolder } from '../../support/processes.js';

it('routes its sample messages and a typed one, stays up, and leaves nothing behind', async () => {
  const TMPDIR = scratchFolder();
  const env = { PORT: '0', TMPDIR, DATABASE_URL: 'not for the demo' };
  const demo = launchCli(['demo'], { env, input: 'Please refund my last payment\n' });
  const [, url, password] = await demo.printed(/up at (\S+)\. .* password (\w+)[^]*refund my last payment[^]*why/);

  expect([...demo.output.stdout.matchAll(/to: {2}(.*)/g)].map(([, agents]) => agents)).toEqual([
    'billing',
    'technical',
    'oncall',
    'nobody',
    'nobody',
    'billing',
    'billing',
  ]);
  expect((await new Client(url).post('/api/auth/login', { user_name: 'admin', password })).status).toBe(200);
  expect([(await demo.stop('SIGINT')).code, readdirSync(TMPDIR)]).toEqual([0, []]);
});
