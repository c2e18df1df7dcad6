import { posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { type Gap, globsIn } from 'webscope/plugin';
import type { PythonContext } from './options.ts';
import { ModuleIndex } from './resolve/module-index.ts';
import type { Import, ParsedFile } from './syntax/nodes.ts';
import { readPython } from './syntax/statements.ts';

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
  const files = all.filter((file) => !TEST_OR_MIGRATION.test(posix.relative(context.dir, file)));
  return { index: new ModuleIndex(all, context.dir), files };
}

/** Parses these files and all that they import, even a file that is named like a test. */
export async function parseSources(
  context: PythonContext,
  files: string[],
  readerOf = (_file: string) => readPython,
): Promise<Sources> {
  const [{ index }, parse] = await Promise.all([context.cached(listSources), context.parser('python')]);
  const sources: Sources = { index, parsed: new Map(), gaps: [] };
  // A set's loop also visits what is added on the way.
  const queue = new Set(files);
  for (const file of queue) {
    // Searches that are under way get their turn.
    if (sources.parsed.size % PARSED_AT_ONCE === 0) await setImmediate(undefined, { signal: context.signal });
    try {
      sources.parsed.set(file, parse(file, readerOf(file)));
    } catch (error) {
      sources.gaps.push({ file, line: 1, reason: `could not be read: ${(error as Error).message}` });
    }
    const { errorLine, imports = [] } = sources.parsed.get(file) ?? {};
    if (errorLine) sources.gaps.push({ file, line: errorLine, reason: 'syntax error' });
    for (const imported of imports.flatMap((statement) => importedFiles(index, statement, file))) queue.add(imported);
  }
  return sources;
}

/** The project files that an import names: the submodule that it takes, if any, then the module. */
export function importedFiles(index: ModuleIndex, { module, member }: Import, from: string): string[] {
  const path = index.find(module, from);
  if (!path) return [];
  return [...(member ? [index.join(path, member)] : []), path].flatMap((one) => index.fileOf(one) ?? []);
}
