import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import type { Benchmark, Figure } from './measure.ts';

const wanted = process.argv.slice(2);
const names = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith('.bench.ts'))
  .map((file) => file.replace('.bench.ts', ''));
const unknown = wanted.filter((name) => !names.includes(name));
if (unknown.length > 0) throw new Error(`No benchmark is named ${unknown.join(', ')}. There are: ${names.join(', ')}`);

const holds = ({ value, atMost }: Figure) => atMost === undefined || value <= atMost;

function row(figure: Figure): string {
  const { name, value, unit, atMost } = figure;
  const digits = unit === 'ratio' ? 2 : unit === 'ms' && value < 20 ? 1 : 0;
  const shown = `${value.toFixed(digits)}${unit === 'ratio' || unit === 'count' ? '' : ` ${unit}`}`;
  const target = atMost === undefined ? '' : `at most ${atMost}${holds(figure) ? '' : ': **missed**'}`;
  return `| ${name} | ${shown} | ${target} |`;
}

console.log(`Node ${process.versions.node}, ${cpus().length} cores (${cpus()[0]?.model})`);
for (const name of wanted.length > 0 ? wanted : names) {
  const { default: benchmark }: { default: Benchmark } = await import(`./${name}.bench.ts`);
  const figures = await benchmark();
  console.log(['', `| ${name} | Measured | Target |`, '|---|---|---|', ...figures.map(row)].join('\n'));
  if (!figures.every(holds)) process.exitCode = 1;
}
