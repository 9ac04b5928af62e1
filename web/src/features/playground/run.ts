import { useState } from 'react';
import { api, asWritten, dataOf, type Schemas } from '../../api/client';
import type { CatalogModel } from '../../catalog/catalog';
import type { PlaygroundRequest } from './request';

/** With neither an execution nor an error, the model is still answering. */
export interface ModelRun {
  readonly model: CatalogModel;
  readonly execution?: Schemas['ExecutionDto'];
  readonly error?: Error;
}

export interface Run {
  readonly request: PlaygroundRequest;
  readonly models: readonly ModelRun[];
}

type Start = (models: readonly CatalogModel[], request: PlaygroundRequest) => Promise<void>;

/** Asks all the models at once, and shows each as it answers. It is no query, since asking again costs money. */
export function useRun(): [run: Run | undefined, start: Start] {
  const [run, setRun] = useState<Run>();
  const start: Start = async (models, request) => {
    setRun({ request, models: models.map((model) => ({ model })) });
    await Promise.all(
      models.map(async (model, index) => {
        const ended: ModelRun = await ask(model, request);
        setRun((before) => ({ request, models: before!.models.with(index, ended) }));
      }),
    );
  };
  return [run, start];
}

async function ask(model: CatalogModel, request: PlaygroundRequest): Promise<ModelRun> {
  try {
    return {
      model,
      execution: await dataOf(
        api.POST('/api/models/decisions', { body: asWritten<Schemas['ExecuteDto']>({ model: model.id, ...request }) }),
      ),
    };
  } catch (error: unknown) {
    return { model, error: error as Error };
  }
}
