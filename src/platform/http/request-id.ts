import { randomUUID } from 'node:crypto';

/** 32 hex digits. The time comes first, so that an index of them grows at its end. */
export function newRequestId(): string {
  return Date.now().toString(16).padStart(12, '0') + randomUUID().replaceAll('-', '').slice(12);
}

export function executionIdOf(requestId: string): string {
  return `decision_${requestId}`;
}

/** The request id in either of its forms. */
export function bareRequestId(id: string): string {
  return id.replace(/^decision_/, '');
}
