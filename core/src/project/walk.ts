import type { Hit, SearchOptions } from '../api/context.ts';
import { globMatcher } from './globs.ts';
import { ripgrep, SIZE_LIMIT_FLAG, sparingCoreFlag } from './ripgrep.ts';
import { isSecretFile } from './secret-files.ts';

const PLAIN_NAME = /^([\w.*-]|\{[\w.*,-]+\})+$/;

/** Spares ripgrep the files that no pattern could match by name. Unlike a glob, a type does not override ignore files. */
function onlyNamesOf(patterns: string | string[]): string[] {
  const wanted = [patterns].flat().filter((pattern) => !pattern.startsWith('!'));
  const names = wanted.map((pattern) => pattern.slice(pattern.lastIndexOf('/') + 1));
  const isPlain = (name: string) => PLAIN_NAME.test(name) && !/\*\*|\.\.|[{,][,}]/.test(name);
  if (names.length === 0 || !names.every(isPlain)) return [];
  return [...names.map((name) => `--type-add=wanted:${name}`), '--type=wanted'];
}

export const inOrder = (hits: Hit[]): Hit[] =>
  hits.sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));

/** A longer line is cut. */
export const MOST_COLUMNS = 2000;

export const matchingFlags = (query: string, { regex, word, ignoreCase }: SearchOptions): string[] => [
  '--line-number',
  '--crlf',
  ...(regex ? [] : ['--fixed-strings']),
  ...(word ? ['--word-regexp'] : []),
  ...(ignoreCase ? ['--ignore-case'] : []),
  '--regexp',
  query,
];

/** One search of the whole project by ripgrep. What it cannot open is added to `unreadable`. */
export async function walk(
  root: string,
  query: string,
  options: SearchOptions,
  unreadable: Set<string>,
): Promise<Hit[]> {
  const { glob = '**', firstOnly } = options;
  const matches = await globMatcher(glob);
  const isWanted = (file: string) => matches(file) && !isSecretFile(file);
  const args = ['--null', '--with-filename', '--heading', `--max-columns=${MOST_COLUMNS}`, '--max-columns-preview'];
  args.push(...onlyNamesOf(glob), ...(firstOnly ? ['--max-count=1'] : []), SIZE_LIMIT_FLAG, sparingCoreFlag());
  const hits: Hit[] = [];
  let file: string | undefined;
  const onRecord = (record: string) => {
    // Only a file's first line has its name.
    const [, name, line, text = ''] = /^(?:(?:\.\/)?([^\0]+)\0)?(\d+):(.*?)\r?$/s.exec(record) ?? [];
    if (name !== undefined || !line) file = name !== undefined && isWanted(name) ? name : undefined;
    if (file) hits.push({ file, line: Number(line), text });
  };
  const onUnreadable = (path: string) => isWanted(path) && unreadable.add(path);
  await ripgrep(root, [...args, ...matchingFlags(query, options)], onRecord, { onUnreadable });
  return inOrder(hits);
}
