import { applyDecorators, HttpStatus, type Type } from '@nestjs/common';
import { ApiBody, ApiExtraModels, ApiResponse, refs } from '@nestjs/swagger';
import { Operation } from '../../platform/http/api-controller.js';
import { requestParameter } from '../../platform/http/parameters.js';
import { readJsonBody } from '../../platform/http/request-body.js';
import { type JsonObject, type JsonText, objectOrEmpty } from '../../platform/json/json-text.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import { ExecutionDto, toExecutionDto } from '../decisions/execution.dto.js';
import { parseDecisionRequest } from '../decisions/request-validator.js';
import { openAiCall } from './openai/openai-call.js';
import { OpenAiDecisionDto, OpenAiRequestDto } from './openai/openai.dto.js';
import type { SdkCall } from './sdk-call.js';
import { SystemOneRequestDto } from './system-one-call.js';

// OpenAI's SDK and Smart Apps post different bodies to one path, and each is answered in its own format.

const BODIES: Type<object>[] = [OpenAiRequestDto, SystemOneRequestDto];
const REPLIES: Type<object>[] = [OpenAiDecisionDto, ExecutionDto];

export function decisionsCall(body: JsonText): SdkCall {
  const { questions, input }: JsonObject = objectOrEmpty(body.value);
  // `input` or `state` decides, so that `questions` in the other format's shape is named as the mistake.
  const isOpenAi: boolean = input !== undefined || (Array.isArray(questions) && body.member('state') === undefined);
  return isOpenAi ? openAiCall(body) : unifiedCall(body);
}

function unifiedCall(body: JsonText): SdkCall {
  const { model } = parseDto(SystemOneRequestDto, body.value);
  return {
    model,
    request: parseDecisionRequest(body.member('state'), body.member('questions')),
    reply: toExecutionDto,
  };
}

export function DecisionsOperation(summary: string): MethodDecorator {
  return applyDecorators(
    Operation(summary, undefined, HttpStatus.OK),
    ApiExtraModels(...BODIES, ...REPLIES),
    ApiResponse({ status: HttpStatus.OK, schema: { oneOf: refs(...REPLIES) } }),
  );
}

export function DecisionsBody(): ParameterDecorator {
  return requestParameter(({ raw }) => readJsonBody(raw), ApiBody({ schema: { oneOf: refs(...BODIES) } }));
}
