import { existsSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import type { DotenvDialect, Files, Hit, SearchOptions } from '../api/context.ts';
import { parseDotenv } from './dotenv.ts';
import { growingFiles } from './growing-files.ts';
import type { Project } from './project.ts';
import { remember } from './remember.ts';
import { ripgrep, SIZE_LIMIT_FLAG } from './ripgrep.ts';
import { admit, confine } from './sandbox.ts';
import { isSecretFile } from './secret-files.ts';
import { readText } from './text.ts';

/** A plugin's view of the project. `refreshed` resolves once the file list is current. */
export function createFiles(project: Project, refreshed: () => Promise<void>): Files {
  const { root } = project;
  return {
    ...growingFiles(root),
    async exists(path) {
      try {
        return existsSync(admit(root, path).absolute);
      } catch {
        return false;
      }
    },
    read: async (path) => readText(admit(root, path)),
    async glob(patterns) {
      await refreshed();
      return [...(await filesMatching(project, patterns))];
    },
    search: (query, options) => searchLines(project, query, options),
    dotenv: (path, dialect) => readDotenv(root, path, dialect),
  };
}

export async function readDotenv(root: string, path: string, dialect?: DotenvDialect): Promise<Record<string, string>> {
  if (!/^\.env(\.|$)|\.(flask)?env$/i.test(basename(path))) throw new Error(`${path} is not a .env file.`);
  const confined = confine(root, path);
  // A folder of that name is a Python environment.
  if (!statSync(confined.absolute, { throwIfNoEntry: false })?.isFile()) return {};
  return parseDotenv(confined.relative, readText(confined, { onlyUtf8: true }), dialect);
}

const matched = new WeakMap<string[], Map<string, Promise<string[]>>>();

/** Packs ask for the same few patterns many times, so each is tried once on a listing. */
export function filesMatching({ files }: Project, patterns: string | string[]): Promise<string[]> {
  const known = matched.get(files) ?? new Map();
  matched.set(files, known);
  return remember(known, JSON.stringify(patterns), async () => {
    const matches = await globMatcher(patterns);
    return files.filter((file) => matches(file));
  });
}

/** What every match ends with, as far as that is plain to see. It is far quicker to test than the expression for `**`. */
const endingOf = (glob: string): string => (/^[\w./*{},-]+$/.test(glob) ? (glob.split(/[/*{},]/).at(-1) ?? '') : '');

export async function globMatcher(patterns: string | string[]): Promise<(file: string) => boolean> {
  const { default: picomatch } = await import('picomatch');
  const all = [patterns].flat();
  const wanted = all.filter((pattern) => !pattern.startsWith('!'));
  const ignore = all.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  // picomatch's own matcher makes an object for each pattern and file, which takes longer than the match.
  const anyOf = (globs: string[]) => {
    const tests = globs.map((glob) => ({ ending: endingOf(glob), expression: picomatch.makeRe(glob, { dot: true }) }));
    return (file: string) =>
      globs.includes(file) || tests.some(({ ending, expression }) => file.endsWith(ending) && expression.test(file));
  };
  const [isWanted, isIgnored] = [anyOf(wanted.length > 0 ? wanted : ['**']), anyOf(ignore)];
  return (file) => isWanted(file) && !isIgnored(file);
}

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

/** In the whole project, or `only` in those files. */
export async function searchLines(
  project: Project,
  query: string,
  options: SearchOptions = {},
  only: string[] = [],
): Promise<Hit[]> {
  const wanted = await globMatcher(options.glob ?? '**');
  const args = [
    '--null',
    '--line-number',
    '--with-filename',
    '--no-heading',
    '--crlf',
    `--max-columns=${MOST_COLUMNS}`,
    '--max-columns-preview',
  ];
  args.push(...onlyNamesOf(options.glob ?? '**'));
  if (!options.regex) args.push('--fixed-strings');
  if (options.word) args.push('--word-regexp');
  if (options.ignoreCase) args.push('--ignore-case');
  if (options.firstOnly) args.push('--max-count=1');
  const hits: Hit[] = [];
  const onRecord = (record: string) => {
    const [, file, line, text = ''] = /^(?:\.\/)?([^\0]+)\0(\d+):(.*?)\r?$/s.exec(record) ?? [];
    if (file && wanted(file) && !isSecretFile(file)) hits.push({ file, line: Number(line), text });
  };
  const onUnreadable = (path: string) => wanted(path) && !isSecretFile(path) && project.unreadable.add(path);
  args.push(SIZE_LIMIT_FLAG, '--regexp', query, ...only.map((file) => `./${file}`));
  await ripgrep(project.root, args, onRecord, { onUnreadable });
  return inOrder(hits);
}
