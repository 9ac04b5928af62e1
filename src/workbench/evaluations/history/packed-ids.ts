/** Writes ids as the steps between them, and a step that repeats as `step*times`. `7,1*2` is 7, 8 and 9. */
export function packIds(ids: readonly number[]): string {
  const runs: { readonly step: number; times: number }[] = [];
  for (const [index, id] of ids.entries()) {
    const step: number = id - (ids[index - 1] ?? 0);
    if (runs.at(-1)?.step === step) runs.at(-1)!.times++;
    else runs.push({ step, times: 1 });
  }
  return runs.map(({ step, times }) => (times === 1 ? step : `${step}*${times}`)).join();
}

export function unpackIds(packed: string): number[] {
  let id: number = 0;
  return packed.split(',').flatMap((run) => {
    const [step, times = 1] = run.split('*').map(Number);
    return Array.from({ length: times }, () => (id += step!));
  });
}
