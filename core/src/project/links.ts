import { type Dirent, realpathSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { entriesOf, isAppFile, isAppFolder } from './folders.ts';
import { ripgrep } from './ripgrep.ts';
import { relativeInside } from './sandbox.ts';
import { isSecretFile } from './secret-files.ts';

/** How far to look into folders with no listed file: one may hold only links, or a large build. */
const UNLISTED_DEPTH = 2;

/** A symbolic link, which no listing or search follows. */
export interface Link {
  path: string;
  isFolder: boolean;
  /** From the root; missing when it lies outside. */
  target?: string;
}

/** Each folder ends in a slash, and the root is empty. */
const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/', path.length - 2) + 1);

/** Reads each folder once. Hidden, dependency and test folders have no links. */
export class LinkFinder {
  /** What each folder holds besides files. */
  readonly #others = new Map<string, Dirent[]>();

  constructor(private readonly root: string) {}

  /** Reads ahead, for a later `around`. */
  lookBeside(file: string): void {
    const folder = folderOf(file);
    if (!this.#others.has(folder)) this.#others.set(folder, isAppFile(file) ? this.#read(folder) : []);
  }

  /** The links in and near the folders of these files, ignored or not. */
  around(files: string[]): Link[] {
    const listed = new Set(['']);
    for (const file of files)
      for (let folder = folderOf(file); !listed.has(folder); folder = folderOf(folder)) listed.add(folder);
    const links: Link[] = [];
    const queue = [{ folder: '', depth: 0 }];
    for (const { folder, depth } of queue) {
      for (const entry of this.#others.get(folder) ?? this.#read(folder)) {
        const path = folder + entry.name;
        if (entry.isSymbolicLink()) links.push(...(isSecretFile(path) ? [] : linkAt(this.root, path)));
        else if (listed.has(`${path}/`)) queue.push({ folder: `${path}/`, depth: 0 });
        else if (depth < UNLISTED_DEPTH) queue.push({ folder: `${path}/`, depth: depth + 1 });
      }
    }
    return links.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  #read(folder: string): Dirent[] {
    return entriesOf(`${this.root}/${folder}`).filter((entry) => !entry.isFile() && isAppFolder(entry.name));
  }
}

/** Those that no ignore file hides. It takes a walk of the project, unless there are none. */
export async function withoutIgnored(root: string, links: Link[]): Promise<Link[]> {
  if (links.length === 0) return [];
  const names = new Set(links.map(({ path }) => posix.basename(path).replace(/[^\w.-]+/g, '*')));
  const types = [...names].map((name) => `--type-add=link:${name}`);
  const visited = new Set<string>();
  await ripgrep(root, ['--files', ...types, '--type=link'], () => {}, { onVisited: (path) => visited.add(path) });
  return links.filter(({ path }) => visited.has(path));
}

function linkAt(root: string, path: string): Link[] {
  const place = join(root, path);
  try {
    return [
      { path, isFolder: statSync(place).isDirectory(), target: relativeInside(root, realpathSync.native(place)) },
    ];
  } catch {
    // A link that leads nowhere hides nothing.
    return [];
  }
}

export const describeLink = ({ path, target }: Link): string =>
  `${path} (a link ${target ? `to ${target}` : 'out of the root'})`;
