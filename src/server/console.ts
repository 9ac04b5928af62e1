import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';

/** Where Vite builds web/. */
const BUILT: string = join(import.meta.dirname, '../../dist/console');

/** The first segments of the console's addresses. Any other unknown address keeps its JSON 404. */
const SECTIONS: readonly string[] = [
  'overview',
  'playground',
  'models',
  'decisions',
  'apps',
  'routing',
  'evaluations',
  'lab',
  'settings',
  'admin',
  'new',
];

/** The console's page at `/` and at each of its own addresses, and its files under `/assets`. */
export function serveConsole(fastify: FastifyInstance): void {
  // A file's name holds a hash of its content, so it never goes stale.
  fastify.register(fastifyStatic, {
    root: join(BUILT, 'assets'),
    prefix: '/assets/',
    decorateReply: false,
    maxAge: '1y',
    immutable: true,
  });
  for (const path of ['/', ...SECTIONS.flatMap((section) => [`/${section}`, `/${section}/*`])]) {
    fastify.get(path, sendPage);
  }
}

async function sendPage(_request: FastifyRequest, reply: FastifyReply): Promise<string> {
  const page: string = await readFile(join(BUILT, 'index.html'), 'utf8');
  const nonce: string = randomBytes(16).toString('base64');
  reply.type('text/html; charset=utf-8').headers({
    'content-security-policy': policyWith(nonce),
    'cache-control': 'no-store',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
  });
  return page.replaceAll('__NONCE__', nonce);
}

/** The nonce is for the style elements that the component library writes. It allows no script. */
function policyWith(nonce: string): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}
