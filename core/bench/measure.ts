import { readFileSync } from 'node:fs';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

/** A line of the report. With `atMost` it is a target, and `value` is checked against it. */
export interface Figure {
  name: string;
  value: number;
  unit: 'ms' | 'tokens' | 'MB' | 'ratio' | 'count';
  atMost?: number;
}

/** What each `*.bench.ts` default-exports. */
export type Benchmark = (args: string[]) => Promise<Figure[]>;

export const tokens = (text: string): number => countTokens(text);

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of what each contender returns. They take turns, so that a slow moment costs them alike. */
export async function sideBySide<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => Promise<number>>(contenders).map(([name, run]) => ({
    name,
    run,
    samples: [] as number[],
  }));
  // The first round only warms caches.
  for (let round = 0; round <= rounds; round++) {
    for (const { run, samples } of entries) {
      const sample = await run();
      if (round > 0) samples.push(sample);
    }
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, median(samples)])) as Record<Name, number>;
}

/** A process's resident memory, now or at its peak. Linux only. */
export function residentMegabytes(pid: number, when: 'now' | 'peak' = 'peak'): number {
  const field = when === 'peak' ? /VmHWM:\s+(\d+)/ : /VmRSS:\s+(\d+)/;
  return Number(field.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}
