import { randomBytes } from 'node:crypto';
import { AddressPolicy } from '../../../src/platform/outbound/address-policy.js';
import { useReceiver } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';

/** FUZZ_SEED and FUZZ_ROUNDS ask for another or a longer search. */
export const SEED = Number(process.env.FUZZ_SEED ?? 1);
export const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 60);

const PATIENCE_MS = 20_000;

/** A server that can reach its own two mocks and nothing else, whatever address a spoilt field gives it. */
export function useFuzzedServer() {
  const verdict = useVerdict({ env: { VERDICT_TRUSTED_PROXIES: '127.0.0.1', VERDICT_DELIVERY_RETRY_MS: '0' } });
  const receiver = useReceiver();
  beforeAll(() => {
    const mocks = [verdict.provider.url, receiver.endpoint().url].map((url) => new URL(url).origin);
    const policy = verdict.app.get(AddressPolicy);
    const problemWith = policy.problemWith.bind(policy);
    // Asked before every lookup and connection.
    policy.problemWith = (address) =>
      problemWith(address) ?? (mocks.includes(new URL(address).origin) ? undefined : 'must be one of the mocks');
  });

  const findings = new Map();
  const newFaults = () =>
    verdict.logs
      .splice(0)
      .filter((line) => line.includes('"level":"error"'))
      .map((line) => JSON.parse(line).fault ?? line);
  const note = (faults, request) => {
    for (const fault of faults)
      findings.set(fault.slice(0, 600), request.replace(/(.{1,5}?)\1{20,}/gsu, '$1…').slice(0, 1200));
  };

  return {
    verdict,
    receiver,
    /** Sends a request, and notes a 500, a hang or a fault in the log. Gives the reply, if there was one. */
    attempt: async (client, method, address, body?, headers?) => {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      // Each is known by another address, or the limit on failed logins would answer in the route's place.
      const caller = { 'x-forwarded-for': `2001:db8:${randomBytes(2).toString('hex')}::1` };
      const reply = await client
        .request(method, address, body, { signal, headers: { ...headers, ...caller } })
        .catch((error) => ({ error }));
      const faults = newFaults();
      if (reply.error)
        faults.push(`No reply to ${method} ${address.slice(0, 80)}: ${reply.error.cause ?? reply.error}`);
      else if (reply.status === 500 && faults.length === 0) faults.push(`A 500 from ${method} ${address}`);
      note(faults, `${method} ${address} ${body}`);
      return reply;
    },
    /** Each distinct fault since the last call, with a request that led to it. */
    takeFindings: () => {
      note(newFaults(), 'in the background');
      const found = [...findings].map(([fault, request]) => `${fault}\n  <- ${request}`);
      findings.clear();
      return found;
    },
  };
}
