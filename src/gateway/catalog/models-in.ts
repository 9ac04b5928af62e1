import { setImmediate } from 'node:timers/promises';
import { In } from 'typeorm';
import type { Reader } from '../../platform/database/database.js';
import { findRows, marksFor } from '../../platform/database/rows.js';
import { ModelEntity } from './model.entity.js';

const MODELS_IN_A_READ: number = 200;

/** Every model of these namespaces, in no order. There may be thousands, so other requests are served between reads. */
export async function modelsIn(reader: Reader, namespaceIds: readonly number[]): Promise<ModelEntity[]> {
  const listed: { id: number }[] = await reader
    .createQueryBuilder(ModelEntity, 'model')
    .select('model.id', 'id')
    .where({ namespaceId: In(namespaceIds) })
    .getRawMany();
  const models: ModelEntity[] = [];
  for (let from: number = 0; from < listed.length; from += MODELS_IN_A_READ) {
    if (from > 0) await setImmediate();
    const ids: number[] = listed.slice(from, from + MODELS_IN_A_READ).map(({ id }) => id);
    models.push(...(await findRows(reader, ModelEntity, `id IN (${marksFor(ids)})`, ids)));
  }
  return models;
}
