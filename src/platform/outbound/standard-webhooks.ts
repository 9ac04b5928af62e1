import { createHmac } from 'node:crypto';

/** The Standard Webhooks signature. A secret that starts `whsec_` holds its key in base64. */
export function webhookSignature(secret: string, id: string, timestamp: string, body: string | Buffer): string {
  const key: Buffer = secret.startsWith('whsec_')
    ? Buffer.from(secret.slice('whsec_'.length), 'base64')
    : Buffer.from(secret);
  return `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.`).update(body).digest('base64')}`;
}

export function webhookHeaders(secret: string, id: string, body: string): Record<string, string> {
  const timestamp: string = String(Math.floor(Date.now() / 1000));
  return {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': webhookSignature(secret, id, timestamp, body),
  };
}
