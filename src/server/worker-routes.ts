import type { FastifyInstance } from 'fastify';

const WORKER_ROUTES: readonly unknown[] = ['/healthz', '/readyz', '/metrics'];

/** A worker serves only health checks and metrics. Any other request is told that it reached a worker. */
export function serveOnlyMonitoring(fastify: FastifyInstance): void {
  fastify.addHook('onRequest', (request, reply, done) => {
    if (WORKER_ROUTES.includes(request.routeOptions.url)) done();
    else void reply.status(404).send({ detail: 'This replica has the role worker, and serves no API' });
  });
}
