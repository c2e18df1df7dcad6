import { existsSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import type { DotenvDialect, Files } from '../api/context.ts';
import { parseDotenv } from './dotenv.ts';
import { globMatcher } from './globs.ts';
import { growingFiles } from './growing-files.ts';
import type { Project } from './project.ts';
import { remember } from './remember.ts';
import { admit, confine } from './sandbox.ts';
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
    search: (query, options) => project.search(query, options),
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

/** Packs ask for the same few patterns many times, and exclude the same folders from all, so each is tried once on a listing. */
export function filesMatching({ files }: Pick<Project, 'files'>, patterns: string | string[]): Promise<string[]> {
  const known = matched.get(files) ?? new Map();
  matched.set(files, known);
  return remember(known, JSON.stringify(patterns), async () => {
    const wanted = [patterns].flat().filter((pattern) => !pattern.startsWith('!'));
    const excluded = [patterns].flat().filter((pattern) => pattern.startsWith('!'));
    if (wanted.length === 0 || excluded.length === 0) return files.filter(await globMatcher(patterns));
    return (await filesMatching({ files }, excluded)).filter(await globMatcher(wanted));
  });
}
