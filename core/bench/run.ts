import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import type { Benchmark, Figure } from './measure.ts';

const names = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith('.bench.ts'))
  .map((file) => file.replace('.bench.ts', ''));

// The words after a benchmark's name are its own arguments.
const wanted: { name: string; args: string[] }[] = [];
for (const word of process.argv.slice(2)) {
  const last = wanted.at(-1);
  if (names.includes(word) || !last) wanted.push({ name: word, args: [] });
  else last.args.push(word);
}
const unknown = (name: string) => new Error(`No benchmark is named ${name}. There are: ${names.join(', ')}`);

const holds = ({ value, atMost }: Figure) => atMost === undefined || value <= atMost;

function row(figure: Figure): string {
  const { name, value, unit, atMost } = figure;
  const digits = unit === 'ratio' ? 2 : unit === 'ms' && value < 20 ? 1 : 0;
  const shown = `${value.toFixed(digits)}${unit === 'ratio' || unit === 'count' ? '' : ` ${unit}`}`;
  const target = atMost === undefined ? '' : `at most ${atMost}${holds(figure) ? '' : ': **missed**'}`;
  return `| ${name} | ${shown} | ${target} |`;
}

console.log(`Node ${process.versions.node}, ${cpus().length} cores (${cpus()[0]?.model})`);
for (const { name, args } of wanted.length > 0 ? wanted : names.map((name) => ({ name, args: [] }))) {
  if (!names.includes(name)) throw unknown(name);
  const { default: benchmark }: { default: Benchmark } = await import(`./${name}.bench.ts`);
  if (args[0] && benchmark.length === 0) throw unknown(args[0]);
  const figures = await benchmark(args);
  console.log(['', `| ${name} | Measured | Target |`, '|---|---|---|', ...figures.map(row)].join('\n'));
  if (!figures.every(holds)) process.exitCode = 1;
}
