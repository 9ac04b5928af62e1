import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { createParamDecorator, type ExecutionContext, Param, type PipeTransform, type Type } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiQuery } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ApiError } from '../errors/api-error.js';
import { InvalidInput } from '../errors/invalid-input.js';
import type { JsonObject } from '../json/json-text.js';
import { DtoPipe, QueryPipe } from '../validation/dto.pipe.js';
import type { UnknownFields } from '../validation/parse-dto.js';
import { readBody, readJsonBody, requireMediaType } from './request-body.js';

const FORM: string = 'application/x-www-form-urlencoded';
const HANGUPS: WeakMap<Socket, AbortSignal> = new WeakMap();
const CALLER_GONE: ApiError = new ApiError(499, 'caller_gone', 'The caller closed the connection');

type ReadParameter = (request: FastifyRequest, reply: FastifyReply) => unknown;

/** A handler's parameter, taken from the request and described in OpenAPI by `docs`. */
export function requestParameter(read: ReadParameter, ...docs: MethodDecorator[]): ParameterDecorator {
  return parameter(read, () => docs);
}

// These stand in for `@Body()` and `@Query()`. They read a body only once the guards have passed, and a host app's
// global `ValidationPipe` leaves them alone.

export function JsonBody(unknownFields?: UnknownFields): ParameterDecorator {
  return parameter(readJsonValue, (type) => [ApiBody({ type })], new DtoPipe(unknownFields));
}

/** For a body whose fields are all optional, and which may therefore be left out. */
export function OptionalJsonBody(): ParameterDecorator {
  return parameter(
    (request) => (hasBody(request.raw) ? readJsonValue(request) : {}),
    (type) => [ApiBody({ type, required: false })],
    new DtoPipe(),
  );
}

/** The body as a `JsonText`, for routes that must keep it as written. `documentedAs` checks nothing. */
export function JsonTextBody(documentedAs: Type<object>): ParameterDecorator {
  return requestParameter(({ raw }) => readJsonBody(raw), ApiBody({ type: documentedAs }));
}

export function FormBody(): ParameterDecorator {
  return parameter(readForm, (type) => [ApiBody({ type }), ApiConsumes(FORM)], new DtoPipe('ignore'));
}

export function QueryOf(): ParameterDecorator {
  return parameter(
    ({ query }) => query,
    (type) => [ApiQuery({ type })],
    new QueryPipe(),
  );
}

export function IdParam(name: string): ParameterDecorator {
  const transform = (text: unknown): number => {
    if (/^\d{1,15}$/.test(String(text))) return Number(text);
    throw new InvalidInput([{ path: [name], problem: 'must be a whole number' }], 'path');
  };
  return Param(name, { transform });
}

export function ClientAddress(): ParameterDecorator {
  return requestParameter(({ ip }) => ip);
}

/** An `AbortSignal` that fires when the caller goes away before it has its answer. */
export function Hangup(): ParameterDecorator {
  return requestParameter(hangupOf);
}

export function hangupOf({ raw }: FastifyRequest): AbortSignal {
  return HANGUPS.get(raw.socket) ?? watch(raw.socket);
}

/** A signal is costly to make, so the requests of one connection share theirs. Each must stop listening when it ends. */
function watch(socket: Socket): AbortSignal {
  const controller: AbortController = new AbortController();
  const onClose = (): void => controller.abort(CALLER_GONE);
  if (socket.destroyed) onClose();
  else socket.once('close', onClose);
  // A client may send many requests before it reads any answer.
  setMaxListeners(0, controller.signal);
  HANGUPS.set(socket, controller.signal);
  return controller.signal;
}

function parameter(
  read: ReadParameter,
  docsFor: (type: Type) => MethodDecorator[],
  ...pipes: PipeTransform[]
): ParameterDecorator {
  const describe: ParameterDecorator = (target, key, index) => {
    const type: Type = (Reflect.getMetadata('design:paramtypes', target, key!) as Type[])[index]!;
    for (const doc of docsFor(type)) doc(target, key!, Object.getOwnPropertyDescriptor(target, key!)!);
  };
  const factory = (_data: unknown, context: ExecutionContext): unknown =>
    read(context.getArgByIndex(0), context.getArgByIndex(1));
  return createParamDecorator(factory, [describe])(undefined, ...pipes);
}

function hasBody({ headers }: IncomingMessage): boolean {
  return Number(headers['content-length']) > 0 || headers['transfer-encoding'] !== undefined;
}

async function readJsonValue({ raw }: FastifyRequest): Promise<unknown> {
  return (await readJsonBody(raw)).value;
}

async function readForm({ raw: request }: FastifyRequest): Promise<JsonObject> {
  requireMediaType(request, FORM);
  return Object.fromEntries(new URLSearchParams((await readBody(request)).toString()));
}
