import { succeeded } from '../support/client.js';

export const OWN = '/api/v1/namespaces/default';

export function topUpsOn(verdict) {
  const topUp = (body) => verdict.admin.post('/api/admin/balances/top-ups', body);
  async function funded(amount) {
    const user = await verdict.user();
    await succeeded(topUp({ user: user.name, amount }));
    return user;
  }

  return { topUp, funded };
}

/** It also checks that the balance is the sum of the ledger. */
export async function accountOf(client, base = OWN) {
  const { balanceNanos, reserved } = await succeeded(client.get(`${base}/balance`));
  const { items } = await succeeded(client.get(`${base}/ledger?limit=200`));
  expect(items.reduce((sum, { amountNanos }) => sum + amountNanos, 0)).toBe(balanceNanos);
  return { balanceNanos, reserved, entries: items.map(({ kind, amountNanos }) => [kind, amountNanos]), items };
}
