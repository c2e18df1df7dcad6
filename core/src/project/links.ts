import { lstatSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isAppFile } from './folders.ts';
import { type RipgrepOptions, ripgrep } from './ripgrep.ts';
import { relativeInside } from './sandbox.ts';
import { isSecretFile } from './secret-files.ts';

/** A symbolic link, which no listing or search follows. */
export interface Link {
  path: string;
  isFolder: boolean;
  /** From the root; missing when it lies outside. */
  target?: string;
}

/** The files that no ignore file hides, and the links beside them. Hidden, dependency and test folders have no links. */
export async function listWithLinks(
  root: string,
  paths: string[],
  options: RipgrepOptions,
): Promise<{ files: string[]; links: Link[] }> {
  const files = new Set<string>();
  const visited: string[] = [];
  await ripgrep(root, ['--files', '--null', ...paths], (file) => files.add(file), {
    ...options,
    separator: '\0',
    onVisited: (path) => visited.push(path),
  });
  const unlisted = visited.filter((path) => !files.has(path) && isAppFile(`${path}/`) && !isSecretFile(path));
  return { files: [...files], links: unlisted.sort().flatMap((path) => linkAt(root, path) ?? []) };
}

function linkAt(root: string, path: string): Link | undefined {
  const place = join(root, path);
  try {
    if (!lstatSync(place).isSymbolicLink()) return undefined;
    return { path, isFolder: statSync(place).isDirectory(), target: relativeInside(root, realpathSync.native(place)) };
  } catch {
    // A link that leads nowhere hides nothing.
    return undefined;
  }
}

export const describeLink = ({ path, target }: Link): string =>
  `${path} (a link ${target ? `to ${target}` : 'out of the root'})`;
