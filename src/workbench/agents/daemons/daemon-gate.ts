import { type IncomingMessage, type Server, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { WebSocketServer } from 'ws';
import { bearerToken } from '../../../identity/auth/opaque-token.js';
import { MEBIBYTE } from '../../../platform/http/payload.js';
import { ResourceStore } from '../../../resources/resource-store.js';
import { type Daemon, DAEMONS } from './daemon.js';
import { HeldLinks } from './held-links.js';
import { LINK_PATH, PROTOCOL_HEADER } from './protocol.js';

/** Where daemons connect. */
@Injectable()
export class DaemonGate implements OnModuleInit {
  /** The largest message is a provider's reply in base64. */
  private readonly sockets: WebSocketServer = new WebSocketServer({ noServer: true, maxPayload: 2 * MEBIBYTE });

  constructor(
    private readonly host: HttpAdapterHost,
    private readonly store: ResourceStore,
    private readonly links: HeldLinks,
  ) {}

  onModuleInit(): void {
    const fastify: FastifyInstance | undefined = this.host.httpAdapter?.getInstance();
    fastify?.server.on('upgrade', (request: IncomingMessage, socket: Duplex, head: Buffer) => {
      if (request.url === LINK_PATH) void this.admit(request, socket, head).catch(() => refuse(socket, 503));
      // A host app's own listener may want it.
      else if (fastify.server.listenerCount('upgrade') === 1) serveAsPlainHttp(fastify.server, request, socket, head);
    });
    // Jobs have had their time to end by now, and an open link would hold the server up for ever.
    fastify?.addHook('preClose', (done) => {
      this.links.isLeaving = true;
      this.sockets.close();
      for (const socket of this.sockets.clients) socket.terminate();
      done();
    });
  }

  private async admit(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    socket.on('error', () => socket.destroy());
    const token: string | undefined = bearerToken(request.headers.authorization);
    const daemon: Daemon | undefined = token === undefined ? undefined : await this.store.findByToken(DAEMONS, token);
    if (daemon === undefined) return refuse(socket, 401);
    this.sockets.handleUpgrade(request, socket, head, (opened) =>
      this.links.add(daemon, String(request.headers[PROTOCOL_HEADER]), opened),
    );
  }
}

function refuse(socket: Duplex, status: number): void {
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\n\r\n`, () => socket.destroy());
}

/**
 * Java's client and `curl --http2` offer an upgrade with ordinary requests, and once there is a listener Node sends
 * those here too. So the request goes back to the server, less the offer.
 */
function serveAsPlainHttp(server: Server, request: IncomingMessage, socket: Duplex, head: Buffer): void {
  const headers: string[] = Object.entries(request.headersDistinct)
    .filter(([name]) => name !== 'upgrade')
    .flatMap(([name, values = []]) => values.map((value) => `${name}: ${value}\r\n`));
  const start: string = `${request.method} ${request.url} HTTP/${request.httpVersion}\r\n${headers.join('')}\r\n`;
  socket.unshift(Buffer.concat([Buffer.from(start, 'latin1'), head]));
  server.emit('connection', socket);
}
