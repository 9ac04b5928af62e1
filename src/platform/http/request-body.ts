import type { IncomingMessage } from 'node:http';
import { ApiError } from '../errors/api-error.js';
import { InvalidInput } from '../errors/invalid-input.js';
import { JsonSyntaxError, JsonText } from '../json/json-text.js';
import { MEBIBYTE, PayloadError, readPayload, utf8 } from './payload.js';

const MAX_BODY_BYTES: number = MEBIBYTE;

export function mediaType(request: IncomingMessage): string {
  return (request.headers['content-type'] ?? '').split(';', 1)[0]!.trim().toLowerCase();
}

export function requireMediaType(request: IncomingMessage, expected: string): void {
  if (mediaType(request) !== expected)
    throw new ApiError(415, 'invalid_content_type', `Content type must be ${expected}`);
}

/** The body, decompressed. */
export async function readBody(request: IncomingMessage, limit: number = MAX_BODY_BYTES): Promise<Buffer> {
  try {
    return await readPayload(request, request.headers, limit);
  } catch (error: unknown) {
    // A client that is still sending would otherwise never read our answer.
    request.resume();
    throw error instanceof PayloadError ? refusal(error) : InvalidInput.at([], 'ended before it was complete');
  }
}

export async function readJsonBody(request: IncomingMessage, limit?: number): Promise<JsonText> {
  requireMediaType(request, 'application/json');
  return parseJsonBody(await readBody(request, limit));
}

export function parseJsonBody(bytes: Buffer): JsonText {
  try {
    return JsonText.parse(utf8.decode(bytes));
  } catch (error: unknown) {
    throw InvalidInput.at([], error instanceof JsonSyntaxError ? error.message : 'is not valid UTF-8');
  }
}

function refusal({ kind, message }: PayloadError): ApiError {
  switch (kind) {
    case 'too large':
      return new ApiError(413, 'request_too_large', `The request body ${message}`);
    case 'unknown encoding':
      return new ApiError(415, 'invalid_content_type', `The request body ${message}`);
    case 'corrupt':
      return InvalidInput.at([], message);
  }
}
