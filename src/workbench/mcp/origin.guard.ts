import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { forbidden } from '../../platform/errors/api-error.js';
import { Settings } from '../../platform/settings/settings.js';

const LOOPBACK_HOSTS: readonly string[] = ['localhost', '127.0.0.1', '[::1]'];

/**
 * Refuses requests from other sites' pages, as the protocol asks. Only browsers send an `Origin`. It is not compared
 * with `Host`, since a page that points its own name at this server sends the same name in both.
 */
@Injectable()
export class OriginGuard implements CanActivate {
  constructor(private readonly settings: Settings) {}

  canActivate(context: ExecutionContext): boolean {
    const { headers, socket } = context.getArgByIndex<FastifyRequest>(0).raw;
    if (headers.origin === undefined || this.ownOrigins(socket.localPort).includes(headers.origin)) return true;
    throw forbidden("The request's Origin is not this server's. Leave the header out, or set VERDICT_PUBLIC_URL");
  }

  private ownOrigins(port: number = 80): string[] {
    const addresses: string[] = LOOPBACK_HOSTS.map((host) => `http://${host}:${port}`);
    return addresses.concat(this.settings.VERDICT_PUBLIC_URL ?? []).map((address) => new URL(address).origin);
  }
}
