/** A server's metrics, by each series' name and labels as Prometheus reads them. */
export async function scrape(client) {
  const { status, text } = await client.get('/metrics');
  expect(status).toBe(200);
  const samples = text.split('\n').filter((line) => line !== '' && !line.startsWith('#'));
  return Object.fromEntries(samples.map((line) => /^(.*) (\S+)$/.exec(line)!).map(([, name, value]) => [name, +value]));
}
