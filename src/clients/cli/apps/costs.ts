import type { CostDto, CostReportDto } from '../../../server/monitoring/cost.dto.js';
import { ApiClient } from '../api-client.js';
import { type OutputOptions, report, table, warn } from '../output.js';
import { dollarsIn } from './apps.js';

export interface CostOptions extends OutputOptions {
  readonly from?: string;
  readonly to?: string;
  readonly by?: string;
  readonly csv?: boolean;
}

export async function costs(options: CostOptions): Promise<void> {
  const { from = '', to = '', by = 'team,app,model' } = options;
  const query: string = new URLSearchParams({ from, to, by }).toString();
  const api: ApiClient = new ApiClient();
  if (options.csv) return void process.stdout.write(await api.download(`/api/admin/costs/export?${query}`));

  const page: CostReportDto = await api.get(`/api/admin/costs?${query}&limit=1000`);
  const dimensions: string[] = ['team', 'app', 'model'].filter((name) => by.includes(name));
  const rowOf = ({ team, user, app, model, calls, failures, cost, charged }: CostDto): string[] => {
    const names: Record<string, string | undefined> = { team: team ?? `(${user})`, app, model };
    return [
      ...dimensions.map((name) => names[name] ?? '-'),
      String(calls),
      String(failures),
      dollarsIn(cost),
      dollarsIn(charged),
    ];
  };
  const headings: string[] = [...dimensions.map((name) => name.toUpperCase()), 'CALLS', 'FAILED', 'COST', 'CHARGED'];
  report(options, page, () =>
    page.total === 0
      ? 'No call was made on those days.'
      : `${table([headings, ...page.items.map(rowOf)])}\n\nIn all: ${dollarsIn(page.cost)}`,
  );
  if (page.total > page.items.length && !options.json)
    warn(`These are the dearest ${page.items.length}. --csv gives all.`);
}
