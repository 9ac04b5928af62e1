import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { endOfTurn } from '../end-of-turn.js';
import { type ApiError, badRequest } from '../errors/api-error.js';
import { detailBody } from '../errors/detail-error.filter.js';
import { codeHeaderOf } from '../errors/error.filter.js';
import { stringifyJson } from '../json/json-text.js';
import { StartupError } from '../settings/startup-error.js';
import type { VerdictRouteConfig } from './api-controller.js';
import { newRequestId } from './request-id.js';

const NO_BODY: Readonly<Record<string, undefined>> = {
  'content-type': undefined,
  'content-length': undefined,
  'transfer-encoding': undefined,
};

const REPLY_HEADERS: Readonly<Record<string, string>> = {
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
};

/** Prepares each request to one of Verdict's routes, in its own server and in a host app alike. */
@Injectable()
export class RoutePreparation implements OnModuleInit {
  constructor(private readonly host: HttpAdapterHost) {}

  onModuleInit(): void {
    const { httpAdapter } = this.host;
    // Commands that need only the services start no server.
    if (!httpAdapter) return;
    if (httpAdapter.getType() !== 'fastify') throw new StartupError('Verdict needs a Nest app on the FastifyAdapter');

    httpAdapter.getInstance<FastifyInstance>().addHook('onRequest', async (request, reply) => {
      const { verdict, takesDryRun } = request.routeOptions.config as VerdictRouteConfig;
      if (!verdict) return;
      prepare(request, reply);
      await (!takesDryRun && asksForDryRun(request) ? refuseDryRun(reply) : endOfTurn());
    });
  }
}

/** Ignoring the flag would make the very change that the caller meant only to try. */
function asksForDryRun({ method, query }: FastifyRequest): boolean {
  const { dryRun } = query as { readonly dryRun?: string };
  return dryRun !== undefined && method !== 'GET' && !/^(false|0|)$/i.test(dryRun);
}

function refuseDryRun(reply: FastifyReply): FastifyReply {
  const refusal: ApiError = badRequest('This route has no dryRun, so nothing was done');
  return reply.status(refusal.status).headers(codeHeaderOf(refusal)).send(detailBody(refusal));
}

function prepare(request: FastifyRequest, reply: FastifyReply): void {
  request.id = newRequestId();
  // Fastify would buffer and parse the body before any guard has run. Hidden from it, the body is read by the route,
  // for a known caller only and as its exact bytes. `request.raw.headers` keeps the truth.
  request.headers = NO_BODY;
  reply.headers(REPLY_HEADERS).header('x-request-id', request.id);
  reply.serializer((payload: unknown) => {
    if (typeof payload === 'string') return payload;
    reply.type('application/json; charset=utf-8');
    return stringifyJson(payload);
  });
}
