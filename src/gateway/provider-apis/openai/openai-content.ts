import { InvalidInput, within } from '../../../platform/errors/invalid-input.js';
import { type JsonObject, JsonText, objectOrEmpty } from '../../../platform/json/json-text.js';
import { readableText } from '../../../platform/json/readable-text.js';

/** OpenAI's `input` as a state. Other roles, tool items and images have no place in one, and are refused. */
export function stateOf(input: JsonText): JsonText {
  if (input.kind === 'string') return input;
  return joined(listed(input, 'user messages').flatMap((message, index) => within([index], () => partsIn(message))));
}

export function instructionsOf(instructions: JsonText): JsonText {
  return joined(partsOf(instructions));
}

function partsIn(message: JsonText): JsonText[] {
  const { type = 'message', role }: JsonObject = objectOrEmpty(message.value);
  if (type !== 'message' || role !== 'user') {
    throw InvalidInput.at([], 'must be a user message: other roles and tool items are not supported');
  }
  return within(['content'], () => partsOf(message.member('content')));
}

function partsOf(content: JsonText | undefined): JsonText[] {
  if (content?.kind === 'string') return [content];
  return listed(content, 'parts').map((part, index) => within([index], () => contentOf(part)));
}

function contentOf(part: JsonText): JsonText {
  const fields: Map<string, JsonText> = new Map(part.members());
  const [text, data] = [fields.get('text'), fields.get('data')];
  switch (fields.get('type')?.value) {
    case 'input_text':
      if (text?.kind === 'string') return text;
      throw InvalidInput.at(['text'], 'must be text');
    case 'input_json':
      if (data?.kind === 'object' || data?.kind === 'array') return data;
      throw InvalidInput.at(['data'], 'must be an object or an array');
    default:
      throw InvalidInput.at([], 'must be an input_text or input_json part: images are not supported');
  }
}

function listed(json: JsonText | undefined, what: string): JsonText[] {
  const items: JsonText[] = json?.items() ?? [];
  if (items.length > 0) return items;
  throw InvalidInput.at([], `must be text, or a list of one or more ${what}`);
}

/** A lone part keeps its structure. Several become one text, a line each. */
function joined(parts: readonly JsonText[]): JsonText {
  return parts.length === 1 ? parts[0]! : JsonText.of(parts.map(readableText).join('\n'));
}
