import type { AttentionDto } from '../../alerts/attention/attention.dto.js';
import type { Period, SpanTotalsDto, TotalsDto } from '../../alerts/totals/totals.dto.js';
import { ApiClient, namespacePath } from './api-client.js';
import { CommandError, EXIT } from './exit.js';
import { counted, type OutputOptions, report, table } from './output.js';

export interface OverviewOptions extends OutputOptions {
  readonly namespace: string;
  readonly period: Period;
  readonly check?: boolean;
}

export async function overview(options: OverviewOptions): Promise<void> {
  const { namespace, period, check } = options;
  const client: ApiClient = new ApiClient();
  const path: string = `${namespacePath(namespace)}/overview`;
  const attention: AttentionDto = await client.get(`${path}/attention`);
  const totals: TotalsDto = await client.get(`${path}/totals?period=${period}`);
  const problems: string[] = problemsIn(attention);
  report(options, { attention, totals }, () =>
    [
      problems.length === 0 ? 'Nothing needs attention.' : problems.map((problem) => `- ${problem}`).join('\n'),
      tableOf(totals, period),
    ].join('\n\n'),
  );
  if (check && problems.length > 0)
    throw new CommandError(EXIT.failed, `${counted(problems.length, 'thing needs', 'things need')} attention`);
}

function problemsIn({
  bindings,
  daemons,
  lowBalance,
  held,
  deadLetters,
  failingAgents,
  drift,
}: AttentionDto): string[] {
  const deliveries = (count: number): string => counted(count, 'delivery', 'deliveries');
  return [
    ...bindings.map(({ binding, message }) => `Binding ${binding} cannot judge. ${message}`),
    ...daemons.map(({ message }) => message),
    ...(lowBalance === null
      ? []
      : [
          `The balance is $${lowBalance.available}, and the last 3 days cost $${lowBalance.recentlySpent}. An admin can top it up`,
        ]),
    ...held.map(
      ({ binding, count, forPerson }) =>
        `${binding ? `Binding ${binding}` : 'The server'} holds ${counted(count, 'message', 'messages')}, ${forPerson} of them for a person. See verdict held list`,
    ),
    ...deadLetters.map(
      ({ agent, count, lastError }) =>
        `${deliveries(count)} to ${agent} failed for good: ${lastError}. See verdict dead list`,
    ),
    ...failingAgents.map(
      ({ agent, count, lastError }) => `Agent ${agent} keeps failing, with ${deliveries(count)} waiting: ${lastError}`,
    ),
    ...drift.map(({ binding, flags }) => `Binding ${binding} has drifted. ${flags[0]!.message}`),
  ];
}

function tableOf({ spans, whole }: TotalsDto, period: Period): string {
  const row = (label: string, { evaluations, outcomes, medianMs, p95Ms, cost }: SpanTotalsDto): string[] =>
    [
      label,
      evaluations,
      outcomes.matched ?? 0,
      outcomes.skipped ?? 0,
      outcomes.unavailable ?? 0,
      medianMs ?? '-',
      p95Ms ?? '-',
      `$${cost}`,
    ].map(String);
  const labelOf = ({ start }: SpanTotalsDto): string => String(start).slice(0, period === 'day' ? 16 : 10);
  return table([
    ['UTC', 'EVALUATIONS', 'MATCHED', 'SKIPPED', 'UNAVAILABLE', 'MEDIAN MS', 'P95 MS', 'COST'],
    ...spans.map((span) => row(labelOf(span), span)),
    row('In all', whole),
  ]);
}
