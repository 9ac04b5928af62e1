import { api, dataOf, type Schemas } from '../../../api/client';

/** Where the messages to label come from. */
export type QueueName = 'rows' | 'random' | 'uncertain';

export interface QueueItem {
  /** Of a row, or of an evaluation. */
  readonly id: number;
  readonly text: string;
  /** Only the least certain show the model's answer, which could sway a label. */
  readonly answer?: Schemas['AnswerDto'];
}

export interface QueuePage {
  readonly total: number;
  readonly items: QueueItem[];
}

export type Undo = () => Promise<unknown>;

export interface Queue {
  /** Each page holds `QUEUE_PAGE_SIZE` of the messages that have no label yet. */
  readonly load: (page: number) => Promise<QueuePage>;
  readonly label: (id: number, label: string) => Promise<Undo>;
}

export const QUEUE_PAGE_SIZE: number = 200;

interface DatasetPath {
  readonly namespace: string;
  readonly name: string;
}

export function queueOf(name: QueueName, path: DatasetPath): Queue {
  return name === 'rows' ? unlabelledRows(path) : evaluations(name, path);
}

function unlabelledRows(path: DatasetPath): Queue {
  return {
    load: (page) =>
      dataOf(
        api.GET('/api/v1/namespaces/{namespace}/datasets/{name}/rows', {
          params: { path, query: { unlabelled: true, page, limit: QUEUE_PAGE_SIZE } },
        }),
      ),
    async label(id, label): Promise<Undo> {
      await relabel(path, id, label);
      return () => relabel(path, id, '');
    },
  };
}

function evaluations(name: 'random' | 'uncertain', path: DatasetPath): Queue {
  return {
    async load(page): Promise<QueuePage> {
      const params = { path, query: { offset: (page - 1) * QUEUE_PAGE_SIZE, limit: QUEUE_PAGE_SIZE } };
      const { total, items } = await (name === 'random'
        ? dataOf(api.GET('/api/v1/namespaces/{namespace}/datasets/{name}/random-queue', { params }))
        : dataOf(api.GET('/api/v1/namespaces/{namespace}/datasets/{name}/unlabelled', { params })));
      return { total, items: items.map((item) => ({ ...item, id: item.evaluationId })) };
    },
    async label(evaluation, label): Promise<Undo> {
      // The random queue also draws evaluations that are rows already.
      const [before] = (
        await dataOf(
          api.GET('/api/v1/namespaces/{namespace}/datasets/{name}/rows', { params: { path, query: { evaluation } } }),
        )
      ).items;
      const { id } = await dataOf(
        api.PUT('/api/v1/namespaces/{namespace}/datasets/{name}/labels/{evaluation}', {
          params: { path: { ...path, evaluation } },
          body: { label, origin: name === 'random' ? 'random' : 'chosen' },
        }),
      );
      return () =>
        before === undefined
          ? api.DELETE('/api/v1/namespaces/{namespace}/datasets/{name}/rows/{id}', {
              params: { path: { ...path, id } },
            })
          : relabel(path, id, before.label);
    },
  };
}

export function relabel(path: DatasetPath, id: number, label: string): Promise<unknown> {
  return api.PUT('/api/v1/namespaces/{namespace}/datasets/{name}/rows/{id}', {
    params: { path: { ...path, id } },
    body: { label },
  });
}
