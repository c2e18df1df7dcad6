import type { Hit, SearchOptions } from '../api/context.ts';
import { linePattern } from './line-pattern.ts';
import { withinTime } from './patience.ts';
import { ripgrep } from './ripgrep.ts';
import { matchingFlags } from './walk.ts';

/** Unlike ripgrep, JavaScript backtracks, and may never end. */
const PATIENCE_MS = 100;
const PLAIN = /^[\t -~]*$/;

/** Those of these lines that ripgrep would find. It is run only for the lines on which JavaScript might disagree. */
export async function matchingAmong(lines: Hit[], query: string, options: SearchOptions, root: string): Promise<Hit[]> {
  const { candidates, areHits } = sifted(lines, query, options);
  const hits = areHits ? candidates : [];
  if (!areHits) {
    const onRecord = (record: string) => hits.push(candidates[Number.parseInt(record, 10) - 1] as Hit);
    const input = candidates.map(({ text }) => `${text}\n`).join('');
    await ripgrep(root, [...matchingFlags(query, options), '--encoding=none', '-'], onRecord, { input });
  }
  return options.firstOnly ? hits.filter(({ file }, index) => file !== hits[index - 1]?.file) : hits;
}

const unusualLines = new WeakMap<Hit[], Set<Hit>>();

/** Found once for all the searches that share these lines. */
function unusualAmong(lines: Hit[]): Set<Hit> {
  const unusual = unusualLines.get(lines) ?? new Set(lines.filter(({ text }) => !PLAIN.test(text)));
  unusualLines.set(lines, unusual);
  return unusual;
}

function sifted(lines: Hit[], query: string, options: SearchOptions): { candidates: Hit[]; areHits: boolean } {
  const unsifted = { candidates: lines, areHits: false };
  const pattern = linePattern(query, options);
  if (!pattern) return unsifted;
  const unusual = unusualAmong(lines);
  const mayMatch = (line: Hit) => (unusual.has(line) ? pattern.loose : pattern.exact).test(line.text);
  try {
    const candidates = withinTime(PATIENCE_MS, () => lines.filter(mayMatch));
    return { candidates, areHits: !candidates.some((line) => unusual.has(line)) };
  } catch {
    return unsifted;
  }
}
