import { createHmac, hash, timingSafeEqual } from 'node:crypto';
import { unauthenticated } from '../../../platform/errors/api-error.js';
import { webhookSignature } from '../../../platform/outbound/standard-webhooks.js';
import type { HookRequest } from './hook-request.js';

export const FIVE_MINUTES_MS: number = 5 * 60_000;

export function hexHmac(secret: string, ...parts: (string | Buffer)[]): string {
  return parts.reduce((hmac, part) => hmac.update(part), createHmac('sha256', secret)).digest('hex');
}

export function requiredHeader(request: HookRequest, name: string): string {
  const value: string | undefined = request.header(name);
  if (!value)
    throw unauthenticated(`The ${name} header is missing. Check the platform, and that its hook has a secret`);
  return value;
}

/** `candidatesIn` is for a header that may hold several proofs, of which one must be right. */
export function requireProof(
  request: HookRequest,
  header: string,
  expected: string,
  candidatesIn: (value: string) => string[] = (value) => [value],
): void {
  // Digests have one length, so the comparison tells nothing of the secret's.
  const digest = (text: string): Buffer => hash('sha256', text, 'buffer');
  const wanted: Buffer = digest(expected);
  if (!candidatesIn(requiredHeader(request, header)).some((given) => timingSafeEqual(digest(given), wanted)))
    throw unauthenticated(`The ${header} header does not match the connector's secret`);
}

/** Keeps a recorded request from being replayed. */
export function requireRecent(what: string, sentAtMs: number, skewMs: number, maxAgeMs: number = skewMs): void {
  const ageMs: number = Date.now() - sentAtMs;
  if (ageMs >= -skewMs && ageMs <= maxAgeMs) return;
  throw unauthenticated(
    `${what} must be within ${(ageMs < 0 ? skewMs : maxAgeMs) / 1000} seconds of this server's clock`,
  );
}

export function verifyStandardWebhook(request: HookRequest, secret: string): void {
  const id: string = requiredHeader(request, 'webhook-id');
  const timestamp: string = requiredHeader(request, 'webhook-timestamp');
  const expected: string = webhookSignature(secret, id, timestamp, request.body);
  requireProof(request, 'webhook-signature', expected, (value) => value.split(' '));
  requireRecent('The webhook-timestamp header', Number(timestamp) * 1000, FIVE_MINUTES_MS);
}
