import { api, dataOf, type Schemas } from '../../../api/client';
import { ApiFailure } from '../../../api/failure';

export interface Upload {
  file: File | null;
  encoding: string;
  textColumn: string;
  labelColumn: string;
}

export const NO_UPLOAD: Upload = { file: null, encoding: 'utf-8', textColumn: 'text', labelColumn: 'label' };

interface RawBody {
  readonly body: string;
  readonly bodySerializer: () => File | null;
  readonly headers: Record<string, string>;
}

function asBody(file: File | null): RawBody {
  return { body: '', bodySerializer: () => file, headers: { 'content-type': 'application/octet-stream' } };
}

export function previewOf(namespace: string, { file, ...query }: Upload): Promise<Schemas['FilePreviewDto']> {
  return dataOf(
    api.POST('/api/v1/namespaces/{namespace}/dataset-previews', {
      params: { path: { namespace }, query },
      ...asBody(file),
    }),
  );
}

/** A fault in the file shows at the file's input. */
export async function addRows(
  namespace: string,
  name: string,
  { file, ...query }: Upload,
): Promise<Schemas['ImportedDto']> {
  try {
    return await dataOf(
      api.POST('/api/v1/namespaces/{namespace}/datasets/{name}/rows', {
        params: { path: { namespace, name }, query },
        ...asBody(file),
      }),
    );
  } catch (error: unknown) {
    throw error instanceof ApiFailure && error.problems.length === 0 ? ApiFailure.at(['file'], error.message) : error;
  }
}

/** The columns that are named so, or else the one with the longest cells and the one with the fewest values. */
export function guessColumns({ columns }: Schemas['FilePreviewDto']): Partial<Upload> {
  type Column = Schemas['ColumnPreviewDto'];
  const named = (wanted: string): Column | undefined => columns.find(({ name }) => name.toLowerCase() === wanted);
  const length = ({ sample }: Column): number => sample.join('').length;
  const variety = ({ values }: Column): number =>
    values && values.length > 1 ? values.length : Number.MAX_SAFE_INTEGER;
  const text: Column | undefined = named('text') ?? columns.toSorted((one, other) => length(other) - length(one))[0];
  const others: Column[] = columns.filter((column) => column !== text);
  const label: Column | undefined = named('label') ?? others.toSorted((one, other) => variety(one) - variety(other))[0];
  return { textColumn: text?.name || NO_UPLOAD.textColumn, labelColumn: label?.name || NO_UPLOAD.labelColumn };
}
