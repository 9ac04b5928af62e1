import { Test } from '@nestjs/testing';
import { PlatformModule } from '../../../src/platform/platform.module.js';
import { ENTITIES } from '../../../src/server/entities.js';
import { freshDatabase } from '../../support/database.js';
import { scratchFolder } from '../../support/processes.js';
import { SECRET_KEY } from '../../support/verdict.js';

export const USER = { id: 7, namespaceId: 70, userName: 'reader', email: null, role: 'user' };

/** One module on the platform alone, with each `[token, value]` in place of its provider. It ends with the test. */
export async function moduleWith(module, overrides, settings = {}) {
  const { env, drop } = await freshDatabase();
  const environment = { ...env, VERDICT_DATA_DIR: scratchFolder(), VERDICT_SECRET_KEY: SECRET_KEY, ...settings };
  const builder = Test.createTestingModule({ imports: [PlatformModule.forRoot(environment, ENTITIES), module] });
  for (const [token, value] of overrides) builder.overrideProvider(token).useValue(value);
  const compiled = await builder.compile();
  onTestFinished(() => compiled.close().then(drop));
  return compiled;
}

/** A decision model as the catalog gives it. */
export function modelRow({ name = 'jev', spec = {}, ...fields } = {}) {
  const endpoint = 'https://provider.invalid/v1/systemone';
  const modelConfig = { env: { model_id: 'jev-latest' } };
  return {
    id: 1,
    name,
    catalogId: `id of ${name}`,
    type: 'public',
    namespace: 'default',
    namespaceId: 1,
    isActive: true,
    endpoint,
    secrets: { destination: endpoint, sealed: {} },
    document: { spec: { modelType: 'decision', protocol: 'systemone', isWeworkAvailable: true, modelConfig, ...spec } },
    ...fields,
  };
}
