import { hash } from 'node:crypto';
import type { Model } from './model.entity.js';

/** Clients have saved these ids, so the hashed text is fixed: a JSON array with spaced commas, in ASCII. */
export function catalogIdOf({
  type,
  namespace,
  ownerUserId,
  name,
}: Pick<Model, 'type' | 'namespace' | 'ownerUserId' | 'name'>): string {
  const text: string = `[${[type, namespace, ownerUserId, name].map((part) => JSON.stringify(part)).join(', ')}]`;
  return hash(
    'sha256',
    text.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}
