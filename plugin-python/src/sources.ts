import { posix } from 'node:path';
import type { Gap } from 'webscope/plugin';
import type { PythonContext } from './options.ts';
import { ModuleIndex } from './resolve/module-index.ts';
import type { Import, ParsedFile } from './syntax/nodes.ts';
import { readPython } from './syntax/statements.ts';

const INSTALLED = ['!**/site-packages/**', '!**/node_modules/**'];
const TEST_OR_MIGRATION =
  /(^|\/)(tests?(_\w+)?\/|migrations\/|alembic\/|test_[^/]*$|[^/]*_test\.py$|(tests|conftest)\.py$)/;
const OPEN_AT_ONCE = 32;

export interface Sources {
  index: ModuleIndex;
  /** The app's own code: no test or migration, unless that code imports it. */
  parsed: Map<string, ParsedFile>;
  gaps: Gap[];
}

export const globApp = async ({ files, dir }: PythonContext, pattern: string): Promise<string[]> =>
  files.glob([posix.join(dir.replace(/[*?[\]{}()!]/g, '\\$&'), pattern), ...INSTALLED]);

export async function loadSources(context: PythonContext): Promise<Sources> {
  const files = await globApp(context, '**/*.py');
  const sources: Sources = { index: new ModuleIndex(files, context.dir), parsed: new Map(), gaps: [] };
  const queued = new Set(files.filter((file) => !TEST_OR_MIGRATION.test(posix.relative(context.dir, file))));
  const queue = [...queued];
  for (let next = 0; next < queue.length; ) {
    context.signal.throwIfAborted();
    const batch = queue.slice(next, next + OPEN_AT_ONCE);
    next += batch.length;
    const results = await Promise.allSettled(batch.map((file) => context.parse(file, readPython)));
    for (const [position, result] of results.entries()) {
      const file = batch[position] as string;
      if (result.status === 'rejected') {
        sources.gaps.push({ file, line: 1, reason: `could not be read: ${result.reason.message}` });
        continue;
      }
      const { errorLine, imports } = result.value;
      sources.parsed.set(file, result.value);
      if (errorLine) sources.gaps.push({ file, line: errorLine, reason: 'syntax error' });
      for (const statement of imports) {
        const imported = importedFile(sources.index, statement, file);
        if (imported && !queued.has(imported)) queue.push(imported);
        if (imported) queued.add(imported);
      }
    }
  }
  return sources;
}

/** The project file that an import takes its name from. */
export function importedFile(index: ModuleIndex, { module, member }: Import, from: string): string | undefined {
  const path = index.find(module, from);
  return path && ((member && index.fileOf(posix.join(path, member))) || index.fileOf(path));
}
