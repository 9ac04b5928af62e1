import { type CallHandler, type ExecutionContext, Injectable, type NestInterceptor } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Observable } from 'rxjs';

/** Where TypeSafe's SDK looks for what every route sends as `x-request-id`. */
export const TYPESAFE_REQUEST_ID: string = 'x-typesafe-request-id';

@Injectable()
export class RequestIdHeader implements NestInterceptor {
  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const reply: FastifyReply = context.switchToHttp().getResponse();
    reply.header(TYPESAFE_REQUEST_ID, reply.request.id);
    return next.handle();
  }
}
