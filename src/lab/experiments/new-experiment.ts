import type { Transaction } from '../../platform/database/database.js';
import { insertRow } from '../../platform/database/rows.js';
import type { StagedWrite } from '../bulk/staged-write.js';
import type { OpenDataset } from '../datasets/dataset-access.js';
import { ExperimentEntity } from './experiment.entity.js';

/** Stores an experiment that has no rows yet, and gives its id. It is hidden until the write gives it another state. */
export async function beginExperiment(
  write: StagedWrite,
  { user, namespace, dataset }: OpenDataset,
  subject: Pick<ExperimentEntity, 'version' | 'model' | 'modelName' | 'isFresh'>,
): Promise<number> {
  const insert = async (transaction: Transaction): Promise<number> => {
    const { id } = await insertRow(transaction, ExperimentEntity, {
      ...subject,
      namespaceId: namespace.id,
      datasetId: dataset.id,
      runnerId: user.id,
      startedBy: user.userName,
      state: 'hidden',
      message: null,
      reason: null,
      stalls: 0,
      deletedRowsCostNanos: 0,
      createdAt: new Date(),
      endedAt: null,
    });
    return id;
  };
  return (await write.begin('experiment', insert)).subjectId;
}
