import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';

// Listed before any ignore file is read, so dependency folders have to be known by name.
export const DEPENDENCY_FOLDERS = new Set([
  'node_modules',
  'vendor',
  'bower_components',
  'site-packages',
  '__pycache__',
]);
const TEST_FOLDER = /^(tests?|specs?|e2e|cypress|fixtures|testdata|stubs|__\w+__)$/i;
const MOST_FOLDERS = 2000;

export interface Folder {
  path: string;
  entries: Set<string>;
}

/** The root and the folders up to two deep where an app may start. */
export function appFolders(root: string): Folder[] {
  const folders: Folder[] = [];
  const queue = [{ path: '.', depth: 0 }];
  for (const { path, depth } of queue) {
    const children = entriesOf(join(root, path));
    const entries = new Set(children.map(({ name }) => name));
    const isEnvironment = entries.has('pyvenv.cfg') || entries.has('conda-meta');
    if (depth > 0 && isEnvironment) continue;
    folders.push({ path, entries });
    if (depth === 2) continue;
    for (const child of children) {
      const wanted = child.isDirectory() && !child.name.startsWith('.') && !DEPENDENCY_FOLDERS.has(child.name);
      if (wanted && queue.length < MOST_FOLDERS) queue.push({ path: posix.join(path, child.name), depth: depth + 1 });
    }
  }
  return folders;
}

export const isAppFolder = (name: string): boolean =>
  !name.startsWith('.') && !DEPENDENCY_FOLDERS.has(name) && !TEST_FOLDER.test(name);

/** Whether a file lies outside every hidden, dependency and test folder. */
export const isAppFile = (file: string): boolean => file.split('/').slice(0, -1).every(isAppFolder);

/** Whether a path is this folder or lies in it. Both start at the root, which is `.`. */
export const isIn = (folder: string, path: string): boolean => folder === '.' || `${path}/`.startsWith(`${folder}/`);

/** The folders, at any depth, in which these files put one of the markers: a file, or a folder of files. */
export function markedFolders(files: string[], markers: string[]): string[] {
  const wanted = new Set(markers);
  const marks = files
    .filter((file) => markers.some((marker) => file.includes(marker)))
    .flatMap((file) =>
      [file, posix.dirname(file)].filter((path) => wanted.has(posix.basename(path)) && isAppFile(path)),
    );
  return [...new Set(marks.map((mark) => posix.dirname(mark)))].sort();
}

export function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // A folder that we may not open, such as a database's volume, holds no app for us.
    return [];
  }
}

/** `folder` and each one above it. */
export function ancestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestors(dirname(folder))];
}

export const repositoryRoot = (folder: string): string | undefined =>
  ancestors(folder).find((candidate) => existsSync(join(candidate, '.git')));
