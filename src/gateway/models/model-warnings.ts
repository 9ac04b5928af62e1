// What was saved as sent, but will not do what its author expects. Unknown fields are kept for the clients that know them.
import { In } from 'typeorm';
import { DEFAULT_NAMESPACE } from '../../identity/teams/namespace.entity.js';
import { UserEntity } from '../../identity/teams/user.entity.js';
import type { Reader } from '../../platform/database/database.js';
import { objectOrEmpty } from '../../platform/json/json-text.js';
import { declaredFields } from '../../platform/validation/fields.js';
import { envOf, modelTypeOf } from '../catalog/model-document.js';
import type { Model, ModelEntity } from '../catalog/model.entity.js';
import { isReservedHeader } from '../credentials/custom-headers.js';
import { CLIENT_SPEC_FIELDS, ModelDto, ModelSpecDto, type SavedModel } from './model.dto.js';

const MAX_NAMED: number = 20;
const NAMES_IN_A_READ: number = 1000;

const namesIn = (dto: new () => object): string[] => declaredFields(dto).map(({ name }) => name);
const TOP_FIELDS: readonly string[] = namesIn(ModelDto);
const SPEC_FIELDS: readonly string[] = [
  ...namesIn(ModelSpecDto),
  ...CLIENT_SPEC_FIELDS,
  'contextWindow',
  'maxOutputTokens',
  'capability',
];
const DECISION_ENV_FIELDS: readonly string[] = [
  'model',
  'model_id',
  'base_url',
  'api_key',
  'custom_headers',
  'DEFAULT_HEADERS',
];

export async function withWarnings(reader: Reader, model: ModelEntity): Promise<SavedModel> {
  const warnings: string[] = [
    ...otherIdentity(model),
    ...unreadFields(model),
    ...unsentHeaders(model),
    ...(model.type === 'public' ? await whitelistMistakes(reader, model) : publicOnlyFields(model)),
  ];
  return { ...model, warnings };
}

function otherIdentity({ document: { metadata }, name, namespace, type }: Model): string[] {
  const warnings: string[] = [];
  if ((metadata?.name ?? name) !== name) {
    const remedy: string = type === 'public' ? 'Send `name` beside `json` to rename it' : 'A model cannot be renamed';
    warnings.push(`metadata.name has no effect: the model is named ${quoted(name)}. ${remedy}`);
  }
  // Clients send `default` wherever they save.
  if (metadata?.namespace && metadata.namespace !== namespace && metadata.namespace !== DEFAULT_NAMESPACE) {
    warnings.push(`metadata.namespace has no effect: the model is in ${quoted(namespace)}`);
  }
  return warnings;
}

function unreadFields({ document }: Model): string[] {
  return [
    ...unreadIn('', document, TOP_FIELDS),
    ...unreadIn('spec.', document.spec, SPEC_FIELDS),
    // Other types are for other programs, which have settings of their own.
    ...(modelTypeOf(document) === 'decision'
      ? unreadIn('spec.modelConfig.env.', envOf(document), DECISION_ENV_FIELDS)
      : []),
  ].slice(0, MAX_NAMED);
}

function unreadIn(path: string, object: object, known: readonly string[]): string[] {
  const bare = (name: string): string => name.toLowerCase().replace(/[_-]|s$/g, '');
  return Object.entries(object)
    .filter(([name, value]) => value !== null && value !== undefined && !known.includes(name))
    .map(([name]) => {
      const meant: string | undefined = known.find((each) => bare(each) === bare(name));
      const field: string = path + (/^[\w-]{1,100}$/.test(name) ? name : quoted(name));
      return `${field} has no effect: Verdict reads no such field${meant ? `. Did you mean ${meant}?` : ''}`;
    });
}

function unsentHeaders({ document }: Model): string[] {
  return Object.keys(objectOrEmpty(envOf(document).custom_headers))
    .filter(isReservedHeader)
    .map(
      (name) =>
        `spec.modelConfig.env.custom_headers.${name} has no effect: Verdict never sends a header of that name for you`,
    );
}

function publicOnlyFields({ document: { spec } }: Model): string[] {
  return [
    spec.isVisible === false && 'isVisible',
    spec.allowedUsersEnabled === true && 'allowedUsersEnabled',
    Boolean(spec.allowedUsers?.length) && 'allowedUsers',
  ].flatMap((field) => (field ? `spec.${field} has no effect: it is for public models only` : []));
}

async function whitelistMistakes(reader: Reader, { document: { spec } }: Model): Promise<string[]> {
  const entries: readonly unknown[] = spec.allowedUsers ?? [];
  const warnings: string[] = [];
  if (entries.length > 0 && spec.allowedUsersEnabled !== true) {
    warnings.push(
      'spec.allowedUsers has no effect while spec.allowedUsersEnabled is not true: every user has the model',
    );
  }
  const names: string[] = entries.flatMap((entry) => (typeof entry === 'string' ? entry.trim() : []));
  const users: Set<unknown> = await userNamesAmong(reader, names);
  const strays: unknown[] = entries.filter((entry) => typeof entry !== 'string' || !users.has(entry.trim()));
  if (strays.length > 0) {
    const more: string = strays.length > MAX_NAMED ? ` and ${strays.length - MAX_NAMED} more` : '';
    const shown: string = strays.slice(0, MAX_NAMED).map(quoted).join(', ');
    warnings.push(
      `spec.allowedUsers has entries that match nobody: ${shown}${more}. Letter case counts in a user name`,
    );
  }
  return warnings;
}

async function userNamesAmong(reader: Reader, names: readonly string[]): Promise<Set<string>> {
  const found: Set<string> = new Set();
  for (let from: number = 0; from < names.length; from += NAMES_IN_A_READ) {
    const where: object = { userName: In(names.slice(from, from + NAMES_IN_A_READ)) };
    for (const { userName } of await reader.find(UserEntity, { where, select: { userName: true } }))
      found.add(userName);
  }
  return found;
}

function quoted(value: unknown): string {
  return JSON.stringify(value).slice(0, 110).toWellFormed();
}
