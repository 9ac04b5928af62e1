import type { AppliedDto, ApplyRefusal, ApplyResultDto, ObjectionDto } from '../../../resources/apply/apply.dto.js';
import { ApiClient, Refused } from '../api-client.js';
import { CommandError, EXIT, usageError } from '../exit.js';
import { type OutputOptions, report, warn } from '../output.js';
import { type SourceManifest, readManifests } from './manifests.js';
import { SecretsFile } from './secrets-file.js';
import { withVariables } from './variables.js';

export interface ApplyOptions extends OutputOptions {
  readonly file: readonly string[];
  readonly namespace?: string;
  readonly public?: boolean;
  readonly dryRun?: boolean;
  readonly force?: boolean;
  readonly secretsFile?: string;
}

const NOTHING_APPLIED: string = 'Nothing was applied.';

export async function apply(options: ApplyOptions): Promise<void> {
  const { dryRun = false, force = false, secretsFile: path } = options;
  const manifests: SourceManifest[] = await readManifests(options.file, options.namespace);
  const body: object = {
    items: manifests.map(withVariables),
    public: options.public,
    makeSecrets: path !== undefined || !isBuildJob(),
  };
  const file: SecretsFile | undefined = path === undefined ? undefined : new SecretsFile(path);
  const applied: ApplyResultDto = await new ApiClient()
    .post<ApplyResultDto>(`/api/v1/apply?dryRun=${dryRun}&force=${force}`, body)
    .catch((error: unknown) => {
      throw error instanceof Refused ? describeRefusal(error, manifests, options) : error;
    });

  file?.keep(applied.items);
  const items: object[] = applied.items.map((item) => (file ? { ...item, secrets: undefined } : item));
  report(options, { ...applied, items }, () => applied.items.map((item) => describe(item, options)).join('\n'));
  for (const item of applied.items) {
    for (const warning of item.warnings ?? []) warn(`Warning: ${labelOf(item)}: ${warning}`);
  }
  for (const objection of applied.objections) warn(`Forced: ${describeObjection(objection)}`);
}

/** What a build job prints is kept in a log that many can read. */
function isBuildJob(): boolean {
  return !['', '0', 'false'].includes(process.env.CI?.toLowerCase() ?? '');
}

function describeRefusal(refusal: Refused, manifests: readonly SourceManifest[], options: ApplyOptions): CommandError {
  const { failed = [], objections = [], wouldMakeSecrets } = refusal.body as ApplyRefusal;
  if (wouldMakeSecrets !== undefined) {
    return usageError(
      `${wouldMakeSecrets.map(labelOf).join(', ')} would get secrets that are shown only once, and with CI set they are ` +
        `not printed. Name a file for them with --secrets-file. ${NOTHING_APPLIED}`,
    );
  }
  if (failed.length + objections.length === 0) return refusal;

  const items: AppliedDto[] = failed.map((item) => ({
    ...item,
    message: `${manifests[item.index]!.origin}: ${item.message}`,
  }));
  if (options.json) report(options, { dryRun: options.dryRun ?? false, items, objections }, String);
  const canBeForced: boolean = objections.length > 0 && objections.every((objection) => objection.canBeForced);
  const lines: string[] = [
    ...items.map((item) => `${labelOf(item)} failed: ${item.message}`),
    ...objections.map(describeObjection),
    canBeForced ? `${NOTHING_APPLIED} With --force it goes ahead all the same.` : NOTHING_APPLIED,
  ];
  return new CommandError(EXIT.failed, lines.join('\n'));
}

function describe(item: AppliedDto, { dryRun, secretsFile }: ApplyOptions): string {
  const { result, secrets = {}, webhookUrl } = item;
  return [
    `${labelOf(item)} ${result}${dryRun ? ' (dry run)' : ''}`,
    ...Object.entries(secrets).map(([field, value]) =>
      secretsFile === undefined ? `  ${field} (shown once): ${value}` : `  ${field}: written to ${secretsFile}`,
    ),
    ...(webhookUrl === undefined ? [] : [`  webhookUrl: ${webhookUrl}`]),
  ].join('\n');
}

function describeObjection({ namespace, message }: ObjectionDto): string {
  return namespace === 'default' ? message : `In ${namespace}: ${message}`;
}

function labelOf({ kind, namespace, name }: AppliedDto): string {
  return namespace === 'default' ? `${kind} ${name}` : `${kind} ${namespace}/${name}`;
}
