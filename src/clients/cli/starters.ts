import { type JsonObject, JsonText } from '../../platform/json/json-text.js';
import type { ResourceList } from '../../resources/resource.dto.js';
import { ApiClient } from './api-client.js';
import { toYaml } from './documents.js';
import { usageError } from './exit.js';
import { type OutputOptions, report, table } from './output.js';

export interface StartersOptions extends OutputOptions {
  readonly model?: string;
}

export async function starters(name: string | undefined, options: StartersOptions): Promise<void> {
  const { items } = await new ApiClient().get<ResourceList>('/api/v1/starters');
  if (name === undefined) {
    const rows: string[][] = items.map(({ metadata, spec }) => [
      metadata.name!,
      (spec as JsonObject).description as string,
    ]);
    return report(options, { items }, () => table(rows));
  }
  const [found] = items.filter(({ metadata }) => metadata.name === name);
  if (found === undefined)
    throw usageError(`The starters are ${items.map(({ metadata }) => metadata.name).join(', ')}`);
  const decision: object = { ...found, spec: { ...found.spec, ...(options.model && { model: options.model }) } };
  report(options, decision, () => toYaml(JsonText.of(decision)).trimEnd());
}
