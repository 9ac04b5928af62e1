import type { FastifyReply } from 'fastify';

/** TypeSafe's SDK looks for the request's id under a name of its own, and not in `x-request-id`. */
export function addTypeSafeRequestId(reply: FastifyReply): void {
  reply.header('x-typesafe-request-id', reply.request.id);
}
