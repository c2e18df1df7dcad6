import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isSecretFile } from './secret-files.ts';

const LONGEST_PATH = 4096;

export interface SandboxPath {
  /** Relative to the root, with `/`; `.` for the root itself. */
  relative: string;
  absolute: string;
}

/** `absolute` relative to `folder`, or nothing when it lies outside. */
export function relativeInside(folder: string, absolute: string): string | undefined {
  const path = relative(folder, absolute);
  if (path === '..' || path.startsWith(`..${sep}`) || isAbsolute(path)) return undefined;
  return path.split(sep).join('/') || '.';
}

/** Places a path under `root` (a real path), following links. It need not exist. */
export function confine(root: string, path: string): SandboxPath & { target: string } {
  if (path.includes('\0')) throw new Error('A path cannot hold a NUL character.');
  if (path.length > LONGEST_PATH) throw new Error(`A path cannot be longer than ${LONGEST_PATH} characters.`);
  const given = resolve(root, path);
  const absolute = realPath(given);
  const target = relativeInside(root, absolute);
  if (target === undefined) {
    throw new Error(`${path} is outside the project's root, ${root}. Give a path inside it.`);
  }
  return { relative: given === absolute ? target : (relativeInside(root, given) ?? target), absolute, target };
}

/** Follows links as far as the path exists, so that no answer tells what exists beyond a link that leads out. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** Like `confine`, and refuses secret files by their name or their link's target, unless that target is `revealed`. */
export function admit(root: string, path: string, revealed: string[] = []): SandboxPath {
  const confined = confine(root, path);
  if (revealed.includes(confined.target)) return confined;
  if (isSecretFile(confined.target) || (confined.relative !== confined.target && isSecretFile(confined.relative))) {
    throw new Error(`${path} may hold secrets and is not shown. Look for a *.example file, or ask the user.`);
  }
  return confined;
}
