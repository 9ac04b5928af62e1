// Stands in for a person: it labels a dataset's rows from the sample's own labels.
import { readFileSync } from 'node:fs';
import { MESSAGES } from './messages.mjs';

const { url, token } = JSON.parse(readFileSync('.verdict/local-login.json', 'utf8'));
const rows = `${url}/api/v1/namespaces/default/datasets/${process.argv[2]}/rows`;

async function call(address, options) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(address, { ...options, headers });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const { items } = await call(`${rows}?limit=1000`);
for (const { id, text } of items) {
  const { label } = MESSAGES.find((message) => message.text === text);
  await call(`${rows}/${id}`, { method: 'PUT', body: JSON.stringify({ label }) });
}
console.log(`Labelled ${items.length} rows.`);
