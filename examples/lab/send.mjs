// Sends each argument as a message to the sample connector: node send.mjs WEBHOOK_URL TEXT...
import { createHmac, randomUUID } from 'node:crypto';

const KEY = Buffer.from('b25seSBmb3IgdGhlIGxhYiBzYW1wbGU=', 'base64');
const [url, ...texts] = process.argv.slice(2);

for (const text of texts) {
  const id = randomUUID();
  const timestamp = String(Math.floor(Date.now() / 1000));
  const body = JSON.stringify({ id, channel: 'help', sender: { id: 'customer' }, text });
  const signature = createHmac('sha256', KEY).update(`${id}.${timestamp}.${body}`).digest('base64');
  const response = await fetch(url, {
    method: 'POST',
    body,
    headers: {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': timestamp,
      'webhook-signature': `v1,${signature}`,
    },
  });
  console.log(response.status, text);
}
