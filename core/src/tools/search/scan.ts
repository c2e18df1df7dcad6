import { SIZE_LIMIT_FLAG } from '../../project/ripgrep.ts';
import { type Pattern, patternFlags } from './pattern.ts';
import type { Scope } from './scope.ts';

/** Past this many hits only their numbers are gathered, and paging ends. */
export const MOST_HITS = 10_000;
/** Bytes kept on each side of the match in a long line. */
const REACH = 400;

/** A matching line, as bytes, one character each: few hits are shown, so few are decoded. */
export interface RawHit {
  line: number;
  bytes: string;
  /** Where the first match starts in `bytes`. */
  column: number;
}

export interface FileHits {
  file: string;
  count: number;
  /** Missing when there were too many in all. */
  hits?: RawHit[];
  /** The hits are those of its masked text. */
  hasSecrets?: boolean;
}

export const fromBytes = (bytes: string): string =>
  /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes;

/** Each file's hits, or only their numbers when the query matches nearly everything. */
export async function scan(scope: Scope, pattern: Pattern): Promise<FileHits[]> {
  const flooded = new AbortController();
  const stop = () => flooded.abort();
  const { signal } = scope.call;
  signal.addEventListener('abort', stop);
  let total = 0;
  try {
    return await scanLines(scope, patternFlags(pattern), flooded.signal, () => ++total > MOST_HITS && stop());
  } catch (error) {
    if (total <= MOST_HITS) throw error;
  } finally {
    signal.removeEventListener('abort', stop);
  }
  return countHits(scope, pattern);
}

export async function scanLines(scope: Scope, flags: string[], signal: AbortSignal, onHit?: () => void) {
  const found: (FileHits & { hits: RawHit[] })[] = [];
  let current: (typeof found)[number] | undefined;
  // A file's first record is "path\0line:column:text"; the rest have no path.
  function onRecord(record: string): void {
    if (signal.aborted) return;
    const pathEnd = record.indexOf('\0');
    if (pathEnd >= 0) {
      const file = fromBytes(record.slice(0, pathEnd));
      current = scope.includes(file) ? { file, count: 0, hits: [] } : undefined;
      if (current) found.push(current);
    }
    const hit = current && parseHit(record, pathEnd + 1);
    if (!current || !hit) return;
    current.count = current.hits.push(hit);
    onHit?.();
  }
  const format = ['--heading', '--with-filename', '--null', '--line-number', '--column', SIZE_LIMIT_FLAG];
  await scope.ripgrep([...format, ...flags], onRecord, { encoding: 'latin1', signal });
  // ripgrep may have finished before the signal could stop it.
  signal.throwIfAborted();
  return found.filter(({ count }) => count > 0);
}

export function parseHit(record: string, start: number): RawHit | undefined {
  const lineEnd = record.indexOf(':', start);
  const columnEnd = record.indexOf(':', lineEnd + 1);
  const line = Number(record.slice(start, lineEnd));
  const column = Number(record.slice(lineEnd + 1, columnEnd)) - 1;
  if (columnEnd < 0 || !(line > 0 && column >= 0)) return undefined;
  const bytes = record.slice(columnEnd + 1);
  if (bytes.length <= 2 * REACH) return { line, bytes, column };
  const from = Math.max(0, column - REACH);
  // A copy, since a slice would keep the whole of a minified line in memory.
  const window = Buffer.from(bytes.slice(from, column + REACH), 'latin1').toString('latin1');
  return { line, bytes: window, column: column - from };
}

export async function countHits(scope: Scope, pattern: Pattern): Promise<FileHits[]> {
  const found: FileHits[] = [];
  await scope.ripgrep(['--count', '--with-filename', '--null', SIZE_LIMIT_FLAG, ...patternFlags(pattern)], (record) => {
    const [file = '', count] = record.split('\0');
    if (count && scope.includes(file)) found.push({ file, count: Number(count) });
  });
  return found;
}
