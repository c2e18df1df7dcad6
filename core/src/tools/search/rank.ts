import type { Project } from '../../project/project.ts';
import { hasSymbols, symbolsOf } from '../../project/symbols/of-file.ts';
import type { CodeSymbol } from '../../project/symbols/symbol.ts';
import { type FileHits, fromBytes, type RawHit } from './scan.ts';
import { byPath, GENERATED_STANDING, standingOf } from './standing.ts';

/** With more files than this, only the likeliest are parsed to find the declarations. */
const MOST_PARSED = 40;
const AFTER_KEYWORD = /\b(function|class|interface|trait|enum|type|struct|def|func|fn|const|module|record)\s+[\w$]*$/;
const AFTER_MODIFIER = /^\s*(public|private|protected|static|async|export|func)\b[^=]*$|^\s*[\w$]*$/;

/** Hits are worth showing even in a file that cannot be read for symbols. Generated ones are not worth parsing. */
export async function symbolsForHits(project: Project, file: string): Promise<CodeSymbol[]> {
  if (standingOf(file) === GENERATED_STANDING) return [];
  return (await symbolsOf(project, file).catch(() => undefined)) ?? [];
}

/** Files in the order of the answer. In each, the hits on declarations move to the front. */
export async function rank(project: Project, found: FileHits[], query: string): Promise<FileHits[]> {
  const files = found.map((entry) => ({ ...entry, standing: standingOf(entry.file), declares: 0 }));
  files.sort((a, b) => a.standing - b.standing || byPath(a, b));
  const parsable = files.filter(({ file, hits }) => hits && hasSymbols(file));
  const likely = parsable.length <= MOST_PARSED ? parsable : likeliest(parsable, query);
  for (const entry of likely) {
    const declaredAt = new Map<number, CodeSymbol[]>();
    for (const symbol of await symbolsForHits(project, entry.file)) {
      declaredAt.set(symbol.line, [...(declaredAt.get(symbol.line) ?? []), symbol]);
    }
    const scored = (entry.hits ?? []).map((hit) => ({ hit, score: declares(hit, declaredAt.get(hit.line), query) }));
    scored.sort((a, b) => b.score - a.score);
    entry.hits = scored.map(({ hit }) => hit);
    entry.declares = scored[0]?.score ?? 0;
  }
  return files.sort((a, b) => a.standing - b.standing || b.declares - a.declares);
}

/** A guess from the lines alone, which only chooses what to parse. */
function likeliest<Entry extends FileHits>(files: Entry[], query: string): Entry[] {
  const guess = ({ bytes, column }: RawHit) => {
    const before = bytes.slice(0, column);
    const likelihood = AFTER_KEYWORD.test(before) ? 2 : Number(AFTER_MODIFIER.test(before));
    const isWholeWord = likelihood > 0 && !/\w/.test(before.slice(-1) + bytes.charAt(column + query.length));
    return isWholeWord ? likelihood + 1.5 : likelihood;
  };
  return files
    .map((entry) => ({ entry, likelihood: Math.max(...(entry.hits ?? []).map(guess)) }))
    .sort((a, b) => b.likelihood - a.likelihood)
    .slice(0, MOST_PARSED)
    .map(({ entry }) => entry);
}

/** 3 when the hit declares the very name, 2 in another letter case, 1 for a name that the match touches, else 0. */
function declares(hit: RawHit, symbols: CodeSymbol[] = [], query: string): number {
  let best = 0;
  for (const { name, kind } of symbols) {
    if (kind === 'heading') continue;
    const start = fromBytes(hit.bytes.slice(0, hit.column)).length;
    const at = fromBytes(hit.bytes).indexOf(name, Math.max(0, start - name.length + 1));
    if (at < 0 || at >= start + query.length) continue;
    best = Math.max(best, name === query ? 3 : name.toLowerCase() === query.toLowerCase() ? 2 : 1);
  }
  return best;
}
