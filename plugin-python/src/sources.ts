import { setImmediate } from 'node:timers/promises';
import { type Gap, globsIn } from 'webscope/plugin';
import type { PythonContext } from './options.ts';
import { ModuleIndex } from './resolve/module-index.ts';
import { readOutline, readPython } from './syntax/file.ts';
import type { Import, ParsedFile } from './syntax/nodes.ts';

const INSTALLED = ['!**/site-packages/**', '!**/node_modules/**'];
const TEST_OR_MIGRATION =
  /(^|\/)(tests?(_\w+)?\/|migrations\/|alembic\/|test_[^/]*$|[^/]*_test\.py$|(tests|conftest)\.py$)/;
const PARSED_AT_ONCE = 32;

export interface Tree {
  index: ModuleIndex;
  /** The Python files that are neither tests nor migrations. */
  files: string[];
}

export interface Sources {
  index: ModuleIndex;
  parsed: Map<string, ParsedFile>;
  gaps: Gap[];
}

/** A glob for files in the app's folder, installed packages aside. */
export const inApp = ({ dir }: PythonContext, pattern: string): string[] => [...globsIn(dir, pattern), ...INSTALLED];

export async function listSources(context: PythonContext): Promise<Tree> {
  const all = await context.files.glob(inApp(context, '**/*.py'));
  const start = context.dir === '.' ? 0 : context.dir.length + 1;
  const files = all.filter((file) => !TEST_OR_MIGRATION.test(file.slice(start)));
  return { index: new ModuleIndex(all, context.dir), files };
}

export async function filesMatching(context: PythonContext, pattern: string): Promise<string[]> {
  const { files } = await context.cached(listSources);
  const hits = await context.files.search(pattern, { regex: true, firstOnly: true, glob: inApp(context, '**/*.py') });
  const matching = new Set(hits.map(({ file }) => file));
  return files.filter((file) => matching.has(file));
}

/** Parses these files and all that they import, even a file that is named like a test. */
export async function parseSources(context: PythonContext, files: string[]): Promise<Sources> {
  const { index } = await context.cached(listSources);
  // A set's loop also visits what is added on the way.
  const queue = new Set(files);
  return parseEach(context, queue, readPython, (file, { imports }) => {
    for (const statement of imports) for (const imported of importedFiles(index, statement, file)) queue.add(imported);
  });
}

/** The definitions and imports of these files alone. */
export const outlineSources = (context: PythonContext, files: string[]): Promise<Sources> =>
  parseEach(context, new Set(files), readOutline);

async function parseEach(
  context: PythonContext,
  files: Set<string>,
  read: typeof readPython,
  onParsed?: (file: string, parsed: ParsedFile) => void,
): Promise<Sources> {
  const [{ index }, parse] = await Promise.all([context.cached(listSources), context.reader()]);
  const sources: Sources = { index, parsed: new Map(), gaps: [] };
  for (const file of files) {
    // Searches that are under way get their turn.
    if (sources.parsed.size % PARSED_AT_ONCE === 0) await setImmediate(undefined, { signal: context.signal });
    try {
      const parsed = parse(file, read);
      sources.parsed.set(file, parsed);
      if (parsed.errorLine) sources.gaps.push({ file, line: parsed.errorLine, reason: 'syntax error' });
      onParsed?.(file, parsed);
    } catch (error) {
      sources.gaps.push({ file, line: 1, reason: `could not be read: ${(error as Error).message}` });
    }
  }
  return sources;
}

/** The project files that an import names: the submodule that it takes, if any, then the module. */
export function importedFiles(index: ModuleIndex, { module, member }: Import, from: string): string[] {
  const path = index.find(module, from);
  if (!path) return [];
  const submodule = member === undefined ? undefined : index.fileOf(index.join(path, member));
  return [submodule, index.fileOf(path)].filter((file) => file !== undefined);
}
