import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport as Transport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { Get, HttpStatus, Post, Res, UseGuards } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { ApiError } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { Hangup, JsonTextBody } from '../../platform/http/parameters.js';
import { JsonText } from '../../platform/json/json-text.js';
import { AgentsOnly, CurrentAgent } from '../agents/agent.guard.js';
import type { Agent } from '../agents/agent.js';
import { DecisionTools } from './decision-tools.js';
import { OriginGuard } from './origin.guard.js';
import { toolServer } from './tool-server.js';

class JsonRpcDto {
  @ApiProperty({ enum: ['2.0'] }) jsonrpc!: string;
}

@ApiController('mcp', 'Agents')
@AgentsOnly()
@UseGuards(OriginGuard)
export class McpController {
  constructor(private readonly tools: DecisionTools) {}

  @Post()
  @Operation('The Model Context Protocol, over Streamable HTTP', JsonRpcDto)
  async post(
    @CurrentAgent() agent: Agent,
    @JsonTextBody(JsonRpcDto) body: JsonText,
    @Hangup() signal: AbortSignal,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    if (body.kind !== 'object') throw InvalidInput.at([], 'must be one JSON-RPC message, not a batch');
    const server: McpServer = toolServer(this.tools, { agent, body, signal });
    const transport: Transport = new Transport({ enableJsonResponse: true });
    await server.connect(transport);
    try {
      const { accept = '', 'mcp-protocol-version': version } = reply.request.raw.headers;
      const headers: Headers = new Headers({ accept, 'content-type': 'application/json' });
      if (version !== undefined) headers.set('mcp-protocol-version', String(version));
      const request: Request = new Request('http://verdict/mcp', { method: 'POST', headers });
      const response: Response = await transport.handleRequest(request, { parsedBody: body.value });
      const text: string = await response.text();
      await (text === ''
        ? reply.status(response.status).send()
        : reply.status(response.status).type('application/json').send(text));
    } finally {
      await server.close();
    }
  }

  @Get()
  @Operation('Always refused: the server sends no messages of its own', undefined, HttpStatus.METHOD_NOT_ALLOWED)
  listen(@Res({ passthrough: true }) reply: FastifyReply): never {
    reply.header('allow', 'POST');
    throw new ApiError(405, 'method_not_allowed', 'This MCP server takes POST only');
  }
}
