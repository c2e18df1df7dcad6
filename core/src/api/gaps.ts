import { at, count } from './answers.ts';
import type { Files } from './context.ts';
import type { FactList, Gap } from './facts/index.ts';

const UNREAD_SHOWN = 6;
const FRONT_END = [
  '**/*.{vue,svelte,astro,js,mjs,jsx,ts,tsx}',
  '!**/{node_modules,vendor,public,dist}/**',
  '!**/*.min.js',
];

/** The lines that close an answer whose facts have gaps; none when there are none. */
export function describeGaps(gaps: readonly Gap[], shown = 10): string[] {
  const unresolved = gaps.filter(({ unread }) => !unread);
  const lines = unresolved.slice(0, shown).map((gap) => `  ${at(gap)} ${gap.reason}`);
  if (unresolved.length > shown) lines.push(`  and ${unresolved.length - shown} more`);
  return [...notRead(gaps), ...(unresolved.length > 0 ? [`unresolved (${unresolved.length}):`, ...lines] : [])];
}

/** The one `not read:` line; none when all was read. */
export function notRead(gaps: readonly Gap[]): string[] {
  const places = new Map<string, Set<string>>();
  for (const gap of gaps.filter(({ unread }) => unread)) {
    const alike = places.get(gap.reason) ?? new Set<string>();
    places.set(gap.reason, gap.within ? alike : alike.add(at(gap)));
  }
  const parts = [...places].map(([reason, [first, ...others]]) =>
    first ? `${reason} (${first}${others.length > 0 ? ` and ${others.length} more` : ''})` : reason,
  );
  const rest = parts.length > UNREAD_SHOWN ? ` and ${parts.length - UNREAD_SHOWN} more` : '';
  return parts.length > 0 ? [`not read: ${parts.slice(0, UNREAD_SHOWN).join(', ')}${rest}`] : [];
}

/** Whether finding none of these facts shows that there are none. */
export const isWhole = ({ provided, gaps }: Pick<FactList<unknown>, 'provided' | 'gaps'>): boolean =>
  provided && !gaps.some(({ unread }) => unread);

/** As `count`, but "routes unknown" in place of a 0 that only comes from not having read everything. */
export const countOrUnknown = (amount: number, whole: boolean, one: string, many = `${one}s`): string =>
  amount === 0 && !whole ? `${many} unknown` : count(amount, one, many);

/** The gaps that could hide a use of this column. */
export const gapsOfColumn = (gaps: readonly Gap[], table: string, column: string): Gap[] =>
  gaps.filter(({ columns }) => columns?.some((pattern) => wildcard(pattern).test(`${table}.${column}`)) ?? true);

const wildcard = (pattern: string): RegExp =>
  new RegExp(`^${pattern.replace(/\W/g, (sign) => (sign === '*' ? '.*' : `\\${sign}`))}$`);

/** A record that the server sends out whole names no column there, and the front end reads them all the same. */
export async function namedInFrontEnd(files: Files, table: string, columns: string[]): Promise<Gap[]> {
  const patterns = columns.map((column) => {
    const camelCase = column.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
    const name = `(?:${[column, camelCase].map((one) => one.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')).join('|')})`;
    // `kite.title`, `kite['title']` or `{ key: 'title' }`, and `const { title } = kite`.
    return { column, source: String.raw`\.${name}(?:[^\w(-]|$)|[\[:,(]\s*["']${name}["']|[{,]\s*${name}\s*[,}]` };
  });
  if (patterns.length === 0) return [];
  const hits = await files.search(patterns.map(({ source }) => source).join('|'), { regex: true, glob: FRONT_END });
  return patterns.flatMap(({ column, source }) => {
    const pattern = new RegExp(source);
    const gap = { reason: 'front-end code that names it', unread: true, columns: [`${table}.${column}`] };
    return hits.filter(({ text }) => pattern.test(text)).map(({ file, line }) => ({ file, line, ...gap }));
  });
}
