import { JsonText, objectOrEmpty } from '../../../platform/json/json-text.js';
import { type Kind, KINDS } from '../../../resources/kinds.js';
import { ApiClient } from '../api-client.js';
import { toYaml } from '../documents.js';
import { CommandError, EXIT } from '../exit.js';
import { counted, type OutputOptions, report, warn } from '../output.js';
import { kindNamed, routesFor } from './kinds.js';

export interface GetOptions extends OutputOptions {
  readonly namespace: string;
  readonly public?: boolean;
}

export async function get(kindText: string | undefined, name: string | undefined, options: GetOptions): Promise<void> {
  const api: ApiClient = new ApiClient();
  if (name !== undefined) {
    const kind: Kind = kindNamed(kindText);
    const found: JsonText | undefined = await routesFor(api, kind, options).find(name);
    if (found === undefined) throw new CommandError(EXIT.failed, `${kind.name} '${name}' was not found`);
    report(options, found, () => asFile([found]));
    return warnOfHeld([found], options);
  }
  // The lists of a team that does not exist are empty, which would hide a mistyped name.
  if (options.namespace !== 'default') await api.get(`/api/groups/${encodeURIComponent(options.namespace)}`);
  const items: JsonText[] = [];
  for (const kind of kindsFor(kindText, options)) items.push(...(await routesFor(api, kind, options).list()));
  if (items.length === 0 && !options.json) warn('No resources were found.');
  else report(options, { kind: 'List', items }, () => asFile(items));
  warnOfHeld(items, options);
}

/** The counts are in each binding's status too, where a reader of long YAML would miss them. */
function warnOfHeld(resources: readonly JsonText[], { json, namespace }: GetOptions): void {
  if (json) return;
  for (const resource of resources) {
    const { kind, metadata, status } = objectOrEmpty(resource.value);
    const { heldEvents, heldForPerson } = objectOrEmpty(status);
    if (kind !== 'Binding' || !heldEvents) continue;
    const held: string = `${counted(Number(heldEvents), 'message', 'messages')}, ${Number(heldForPerson)} of them for a person`;
    warn(`Binding ${String(objectOrEmpty(metadata).name)} holds ${held}. See verdict held list -n ${namespace}`);
  }
}

function kindsFor(text: string | undefined, options: GetOptions): Kind[] {
  if (text !== undefined && text !== 'all') return [kindNamed(text)];
  return KINDS.filter(({ name }) => (options.public ? name === 'Model' : name !== 'Team'));
}

/** Without the resourceVersion, which would make a file that is kept in git fail on its second use. */
function asFile(resources: readonly JsonText[]): string {
  const documents: string[] = resources.map((resource) => {
    const fields: Map<string, unknown> = new Map(resource.members());
    fields.set('metadata', { ...objectOrEmpty(resource.member('metadata')?.value), resourceVersion: undefined });
    for (const part of ['metadata', 'spec']) fields.set(part, withoutNulls(JsonText.of(fields.get(part))));
    return toYaml(JsonText.of(fields));
  });
  return documents.join('---\n').replace(/\n$/, '');
}

function withoutNulls(json: JsonText): Map<string, JsonText> {
  return new Map(json.members().filter(([, value]) => value.kind !== 'null'));
}
