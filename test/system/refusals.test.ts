import { oversizedRequests, send, SMALL_HEAP } from '../../bench/rig/oversized.mjs';
import { startVerdict } from '../../bench/rig/verdict.mjs';

const CAUSES = /exceeds the limit|nested more than 64|unpacks to more/;

it('refuses what is too large, too deep or a bomb, eight at a time, and lives on in a 256 MB heap', async () => {
  const verdict = await startVerdict({ execArgv: SMALL_HEAP, env: { VERDICT_EMBEDDED_MODEL: 'off' } });
  onTestFinished(() => verdict.stop());

  for (const request of await oversizedRequests(verdict)) {
    const replies = await Promise.all(Array.from({ length: 8 }, () => send(verdict.url, request)));
    for (const { status, text } of replies) {
      expect
        .soft([status, text], `${request.name} to ${request.route}`)
        .toEqual([request.status, expect.stringMatching(CAUSES)]);
    }
  }
  expect(await verdict.get('/readyz')).toEqual({ status: 'ok' });
});
