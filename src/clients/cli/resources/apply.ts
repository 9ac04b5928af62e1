import { type JsonObject, type JsonText, objectOrEmpty } from '../../../platform/json/json-text.js';
import { ApiClient, Refused } from '../api-client.js';
import { EXIT } from '../exit.js';
import { type OutputOptions, print, report, warn } from '../output.js';
import { storeFor } from './kinds.js';
import { type Manifest, readManifests } from './manifests.js';
import type { Store } from './stores.js';

export interface ApplyOptions extends OutputOptions {
  readonly file: readonly string[];
  readonly namespace?: string;
  readonly public?: boolean;
  readonly dryRun?: boolean;
}

interface Outcome {
  readonly result: 'created' | 'configured' | 'unchanged' | 'failed';
  readonly message?: string;
  /** Secrets that the server made just now, and will not show again. */
  readonly secrets?: unknown;
  readonly webhookUrl?: unknown;
}

interface Applied extends Outcome {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

const MASKS: RegExp = /"\*\*\*"/g;
/** Saving is what repairs these, even when nothing in the resource differs. */
const MENDED_BY_SAVING: readonly unknown[] = ['needs_review', 'access_revoked'];

export async function apply(options: ApplyOptions): Promise<void> {
  const api: ApiClient = new ApiClient();
  const dryRun: boolean = options.dryRun ?? false;
  const done: Applied[] = [];
  for (const manifest of await readManifests(options.file, options.namespace)) {
    const { kind, namespace, name } = manifest;
    const store: Store = storeFor(api, kind, { namespace, public: options.public });
    const outcome: Outcome = await applyOne(store, manifest, dryRun).catch((error: unknown) => {
      if (!(error instanceof Refused)) throw error;
      const awaited: string | undefined = dryRun ? awaitedBy(manifest, error, done) : undefined;
      return awaited === undefined
        ? { result: 'failed', message: `${manifest.origin}: ${error.message}` }
        : { result: 'created', message: `checked only in part, since '${awaited}' does not exist yet` };
    });
    done.push({ kind: kind.name, namespace, name, ...outcome });
    // As it goes, so that a secret which is shown once is not lost to a later failure.
    if (!options.json) (outcome.result === 'failed' ? warn : print)(describe(done.at(-1)!, dryRun));
  }
  if (options.json) report(options, { dryRun, items: done }, String);
  if (done.some(({ result }) => result === 'failed')) process.exitCode = EXIT.failed;
}

async function applyOne(store: Store, { name, json }: Manifest, dryRun: boolean): Promise<Outcome> {
  const before: JsonText | undefined = await store.find(name);
  if (before === undefined) {
    const { secrets, webhookUrl } = statusOf(await store.create(name, json, dryRun));
    return dryRun ? { result: 'created' } : { result: 'created', secrets, webhookUrl };
  }
  const rehearsed: JsonText = await store.replace(name, json, true);
  const isSame: boolean =
    contentOf(before) === contentOf(rehearsed) && !MENDED_BY_SAVING.includes(statusOf(before).state);
  // A stored secret cannot be compared with the one in the file, so that one is always stored.
  const holdsSecrets: boolean = (rehearsed.text.match(MASKS)?.length ?? 0) > (json.text.match(MASKS)?.length ?? 0);
  if (!dryRun && (!isSame || holdsSecrets)) await store.replace(name, json, false);
  if (!isSame) return { result: 'configured' };
  return { result: 'unchanged', message: holdsSecrets ? 'its secrets are set as given' : undefined };
}

function statusOf(resource: JsonText): JsonObject {
  return objectOrEmpty(resource.member('status')?.value);
}

function contentOf(resource: JsonText): string {
  const { displayName, labels } = objectOrEmpty(resource.member('metadata')?.value);
  return JSON.stringify([displayName, labels, resource.member('spec')?.text]);
}

/** In a dry run, the resource of this same run that the server missed because it was not really created. */
function awaitedBy(
  { json, namespace }: Manifest,
  { status, body }: Refused,
  done: readonly Applied[],
): string | undefined {
  const rehearsed: Applied[] = done.filter(({ result }) => result === 'created');
  if (status === 404) return rehearsed.find(({ kind, name }) => kind === 'Team' && name === namespace)?.name;
  const { type, loc } = objectOrEmpty(Array.isArray(body.errors) ? body.errors[0] : undefined);
  if (type !== 'reference_not_found') return undefined;
  const reference: unknown = (loc as string[])
    .slice(1)
    .reduce((at, step) => (at as JsonObject | undefined)?.[step], json.value);
  return rehearsed.find(({ name }) => name === (objectOrEmpty(reference).name ?? reference))?.name;
}

function describe({ kind, namespace, name, result, message, secrets, webhookUrl }: Applied, dryRun: boolean): string {
  const place: string = namespace === 'default' || kind === 'Team' ? name : `${namespace}/${name}`;
  const remark: string = message === undefined ? '' : `: ${message}`;
  return [
    `${kind} ${place} ${result}${dryRun ? ' (dry run)' : ''}${remark}`,
    ...Object.entries(objectOrEmpty(secrets)).map(([field, value]) => `  ${field} (shown once): ${String(value)}`),
    ...(typeof webhookUrl === 'string' ? [`  webhookUrl: ${webhookUrl}`] : []),
  ].join('\n');
}
