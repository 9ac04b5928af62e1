import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { Logger } from '@nestjs/common';
import { z } from 'zod';
import { ApiError } from '../../platform/errors/api-error.js';
import { describeFault } from '../../platform/errors/describe-fault.js';
import { outageError } from '../../platform/errors/outage.js';
import { type JsonObject, JsonText } from '../../platform/json/json-text.js';
import { PACKAGE } from '../../platform/package-info.js';
import type { Agent } from '../agents/agent.js';
import type { DecisionTools } from './decision-tools.js';

const LIST: string = 'Lists the saved decisions that you may ask, each with its question and possible answers.';
const EVALUATE: string = `Asks a saved decision about a state, and returns the probability of each answer. \
The status "unavailable" means that there is no answer; it never means "no". An answer grants you no rights.`;
const DRAFT: string = 'Proposes a new saved decision. Nothing can use it until a person approves it.';
const CRITERIA: string = `noul: optionally {"true": …, "false": …}. choice: a map of 1 to 255 options to descriptions. \
score: a list of 2 to 10 levels, lowest first. A description is text, or {"description": …, "examples": […]}`;

export interface ToolCall {
  readonly agent: Agent;
  readonly body: JsonText;
  readonly signal: AbortSignal;
}

/** A server for one request, so that no session is kept and any replica can answer. */
export function toolServer(tools: DecisionTools, { agent, body, signal }: ToolCall): McpServer {
  const server: McpServer = new McpServer({ name: 'verdict', version: PACKAGE.version });
  const anyObject: z.ZodType = z.record(z.string(), z.unknown());

  if (agent.spec.decisions?.length) {
    server.registerTool(
      'listDecisions',
      {
        description: LIST,
        annotations: { readOnlyHint: true },
        inputSchema: z.strictObject({
          query: z.string().max(200).optional().describe('Part of a name'),
          limit: z.number().int().min(1).max(20).default(10),
          cursor: z.string().max(500).optional().describe('The nextCursor of the page before'),
        }),
      },
      (request) => resultOf(() => tools.list(agent, request)),
    );
    server.registerTool(
      'evaluateDecision',
      {
        description: EVALUATE,
        inputSchema: z.strictObject({
          decisionId: z.string().describe('An id from listDecisions'),
          state: anyObject.describe('All that the model sees, such as {"currentMessage": {"text": "…"}}'),
        }),
      },
      ({ decisionId }) => resultOf(() => tools.evaluate(agent, decisionId, argumentsOf(body).member('state'), signal)),
    );
  }
  server.registerTool(
    'draftDecision',
    {
      description: DRAFT,
      annotations: { destructiveHint: false },
      inputSchema: z.strictObject({
        name: z.string().describe('Such as refund-risk'),
        description: z.string().optional(),
        question: z.looseObject({
          type: z.enum(['noul', 'choice', 'score']).describe('noul is yes/no'),
          instructions: z.unknown().describe('The question, as text'),
          criteria: z.unknown().optional().describe(CRITERIA),
        }),
        sample: anyObject.optional().describe('A message to try it on: {"text": "…"}'),
      }),
    },
    () => resultOf(() => tools.draft(agent, argumentsOf(body))),
  );
  return server;
}

/** From the request's own text: the SDK's parsed copy has rounded large integers and reordered keys. */
function argumentsOf(message: JsonText): JsonText {
  return message.member('params')!.member('arguments')!;
}

async function resultOf(work: () => Promise<object>): Promise<CallToolResult> {
  try {
    const result: JsonText = JsonText.of(await work());
    return { content: [{ type: 'text', text: result.text }], structuredContent: result.value as JsonObject };
  } catch (thrown: unknown) {
    const error: unknown = outageError(thrown) ?? thrown;
    // The SDK would hand any error's message to the agent.
    if (!(error instanceof ApiError)) new Logger('mcp').error({ msg: 'a tool failed', fault: describeFault(error) });
    const text: string = error instanceof ApiError ? error.message : 'Internal server error';
    return { content: [{ type: 'text', text }], isError: true };
  }
}
