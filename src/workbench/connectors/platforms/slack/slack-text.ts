import { isJsonObject } from '../../../../platform/json/json-text.js';
import { fileLine } from '../../incoming-event.js';
import type { Payload } from '../payload.js';

type Words = string | undefined;

const ENTITIES: Readonly<Record<string, string>> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };
/** The fields that hold words, in a block of any type. The rest are ids, addresses, styles and closed menus. */
const WORD_FIELDS: readonly string[] = [
  'title',
  'subtitle',
  'label',
  'text',
  'body',
  'description',
  'details',
  'output',
  'fields',
  'elements',
  'child_blocks',
  'tasks',
  'accessory',
  'alt_text',
  'caption',
];

/** All of a message's words. An alert, or a pasted table, has them only in an attachment or in blocks. */
export function textOf(message: Payload): string {
  const text: Words = unescaped(message.at('text'));
  const parts: Words[] = [
    text,
    ...wordsOfOwnBlocks(message, text),
    ...message.at('attachments').items.flatMap(wordsOfAttachment),
    ...message.at('files').items.map((file) => fileLine({ name: file.at('name').label })),
  ];
  return joined([...new Set(parts)], '\n');
}

/** A person's `rich_text` block repeats the message's text. A bot's does only if Slack made it from that text. */
function wordsOfOwnBlocks(message: Payload, text: Words): Words[] {
  const isPersons: boolean = message.at('bot_id').present === undefined;
  const letters: string = lettersOf(text ?? '');
  return message.at('blocks').items.map((block) => {
    const words: string = wordsOf(block);
    const mayRepeat: boolean = text !== undefined && block.at('type').text === 'rich_text';
    return mayRepeat && (isPersons || lettersOf(words) === letters) ? undefined : words;
  });
}

function wordsOfAttachment(attachment: Payload): Words[] {
  const words: Words[] = [
    ...['pretext', 'title', 'text'].map((part) => unescaped(attachment.at(part))),
    ...attachment
      .at('fields')
      .items.map((field) => joined([unescaped(field.at('title')), unescaped(field.at('value'))], ': ')),
    ...attachment.at('blocks').items.map(wordsOf),
  ];
  const body: Words[] = words.some(Boolean) ? words : [unescaped(attachment.at('fallback'))];
  return [unescaped(attachment.at('author_name')), ...body, unescaped(attachment.at('footer'))];
}

/** The words of a block, or of anything in one. A type that Slack adds later is read by its fields' names. */
function wordsOf(node: Payload): string {
  if (Array.isArray(node.value)) return joined(node.items.map(wordsOf), '\n');
  if (!isJsonObject(node.value)) return node.text ?? '';

  const label = (field: string): string => node.at(field).label ?? '';
  switch (node.at('type').text) {
    case 'mrkdwn':
    case 'plain_text':
      return unescaped(node.at('text')) ?? '';
    case 'rich_text_section':
    case 'rich_text_quote':
    case 'rich_text_preformatted':
      return joined(node.at('elements').items.map(wordsOf), '');
    case 'raw_number':
      return node.at('text').text ?? node.at('value').number?.toString() ?? '';
    // These are written as Slack writes them in a message's text.
    case 'link':
      return `<${joined([label('url'), node.at('text').text], '|')}>`;
    case 'user':
      return `<@${label('user_id')}>`;
    case 'usergroup':
      return `<!subteam^${label('usergroup_id')}>`;
    case 'channel':
      return `<#${label('channel_id')}>`;
    case 'broadcast':
      return `<!${label('range')}>`;
    case 'emoji':
      return `:${label('name')}:`;
    case 'date':
      return label('fallback');
    default: {
      const fields: string[] = WORD_FIELDS.filter((field) => Object.hasOwn(node.value as object, field));
      return joined([...fields.map((field) => wordsOf(node.at(field))), ...node.at('rows').items.map(rowOf)], '\n');
    }
  }
}

/** An empty cell keeps its place, so that the others stay under their headings. */
function rowOf(row: Payload): string {
  return row.items.map((cell) => wordsOf(cell).replaceAll('\n', ' ')).join(' | ');
}

function unescaped({ text }: Payload): Words {
  return text?.replace(/&(amp|lt|gt);/g, (entity) => ENTITIES[entity]!);
}

function joined(parts: readonly Words[], separator: string): string {
  return parts.filter(Boolean).join(separator);
}

function lettersOf(text: string): string {
  return text.replace(/\P{L}+/gu, '');
}
