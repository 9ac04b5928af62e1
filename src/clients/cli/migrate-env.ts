import type { JsonText } from '../../platform/json/json-text.js';
import { ApiClient } from './api-client.js';
import { CommandError, EXIT, usageError } from './exit.js';
import { OLD_MODEL, OLD_URL } from './old-variables.js';
import { type OutputOptions, report } from './output.js';
import { agree, ask } from './prompt.js';
import { findPublicRow, PUBLIC_MODELS } from './resources/kind-routes.js';

export interface MigrateOptions extends OutputOptions {
  readonly name?: string;
  readonly protocol?: string;
  readonly allow?: string;
  readonly hideEmbedded?: boolean;
}

export async function migrateEnv(options: MigrateOptions): Promise<void> {
  const [baseUrl, modelId] = [required(OLD_URL), required(OLD_MODEL)];
  const name: string =
    options.name ??
    modelId
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .replace(/^-|-$/g, '');
  const api: ApiClient = new ApiClient();
  // Before any question, so that nobody types a key only to learn that they are no admin.
  if (await findPublicRow(api, name)) {
    throw new CommandError(EXIT.failed, `The public model '${name}' already exists. Choose another name with --name`);
  }

  const likely: string = /openai|\/decisions\/*$/.test(baseUrl) ? 'openai' : 'systemone';
  const protocol: string = (
    options.protocol ?? (await ask('Protocol (systemone or openai)', { fallback: likely }))
  ).toLowerCase();
  const key: string = await ask('API key, or a template such as ${TYPESAFE_API_KEY}', { isSecret: true });
  const allow: string =
    options.allow ?? (await ask('Whitelist: user names, or nothing for everyone', { fallback: '' }));
  const allowedUsers: string[] = allow.split(/[,;]/).flatMap((user) => user.trim() || []);

  const spec: object = {
    modelType: 'decision',
    protocol,
    isWeworkAvailable: true,
    allowedUsersEnabled: allowedUsers.length > 0,
    allowedUsers,
    modelConfig: { env: { model: protocol, model_id: modelId, base_url: baseUrl, api_key: key } },
  };
  const model: object = {
    apiVersion: 'agent.wecode.io/v1',
    kind: 'Model',
    metadata: { name, namespace: 'default' },
    spec,
  };
  await api.post(PUBLIC_MODELS, { name, json: model });
  const embeddedHidden: boolean = await offerToHideEmbedded(api, options);

  report(options, { name, protocol, allowedUsers, embeddedHidden }, () =>
    [
      `Published the Model '${name}' for ${allowedUsers.join(', ') || 'everyone'}.`,
      ...(embeddedHidden ? ['Hid the embedded model.'] : []),
      `Now remove ${OLD_URL} and ${OLD_MODEL} from the environment.`,
    ].join('\n'),
  );
}

/** Apps that never showed a picker take the catalog's default, which must not quietly become the embedded model. */
async function offerToHideEmbedded(api: ApiClient, { hideEmbedded }: MigrateOptions): Promise<boolean> {
  const row: JsonText | undefined = await findPublicRow(api, 'embedded');
  if (row?.member('is_visible')?.value !== true) return false;
  if (!(hideEmbedded ?? (await agree('Hide the embedded model, so that no app falls back to it?')))) return false;
  await api.send('PUT', `${PUBLIC_MODELS}/${row.member('id')!.text}`, { is_visible: false });
  return true;
}

function required(variable: string): string {
  const value: string | undefined = process.env[variable]?.trim();
  if (!value) throw usageError(`${variable} is not set. Run this where the two old variables still are`);
  return value;
}
