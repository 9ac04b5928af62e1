import { type RefObject, useRef, useState } from 'react';
import { api, asWritten, dataOf, type Schemas } from '../../api/client';
import type { CatalogModel } from '../../catalog/catalog';
import type { PlaygroundRequest } from './request';
import { useWords, type Words } from './words';

/** With neither an execution nor an error, the model is still answering. */
export interface ModelRun {
  readonly model: CatalogModel;
  readonly execution?: Schemas['ExecutionDto'];
  readonly error?: Error;
}

export interface Run {
  readonly request: PlaygroundRequest;
  /** What was on the page as it started. */
  readonly input: object;
  readonly models: readonly ModelRun[];
}

interface Runner {
  readonly run: Run | undefined;
  readonly start: (models: readonly CatalogModel[], request: PlaygroundRequest, input: object) => Promise<void>;
  /** Gives up on the models that have not answered. */
  readonly cancel: () => void;
}

/** Asks all the models at once, and shows each as it answers. It is no query, since asking again costs money. */
export function useRun(): Runner {
  const t: Words = useWords();
  const [run, setRun] = useState<Run>();
  const calls: RefObject<AbortController | null> = useRef(null);
  const start: Runner['start'] = async (models, request, input) => {
    const { signal } = (calls.current = new AbortController());
    setRun({ request, input, models: models.map((model) => ({ model })) });
    await Promise.all(
      models.map(async (model, index) => {
        const ended: ModelRun = await ask(model, request, signal).then(
          (execution) => ({ model, execution }),
          (error: unknown) => ({ model, error: signal.aborted ? new Error(t.cancelled) : (error as Error) }),
        );
        setRun((before) => ({ request, input, models: before!.models.with(index, ended) }));
      }),
    );
  };
  return { run, start, cancel: () => calls.current?.abort() };
}

function ask({ id }: CatalogModel, request: PlaygroundRequest, signal: AbortSignal): Promise<Schemas['ExecutionDto']> {
  const body: Schemas['ExecuteDto'] = asWritten({ model: id, ...request });
  return dataOf(api.POST('/api/models/decisions', { body, signal }));
}
