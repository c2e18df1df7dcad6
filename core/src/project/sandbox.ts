import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { isSecretFile } from './secret-files.ts';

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
  const given = resolve(root, path);
  const absolute = existsSync(given) ? realpathSync.native(given) : given;
  const target = relativeInside(root, absolute);
  if (target === undefined) {
    throw new Error(`${path} is outside the project's root, ${root}. Give a path inside it.`);
  }
  return { relative: relativeInside(root, given) ?? target, absolute, target };
}

/** Like `confine`, and refuses secret files by their name or their link's target. */
export function admit(root: string, path: string): SandboxPath {
  const confined = confine(root, path);
  if (isSecretFile(confined.relative) || isSecretFile(confined.target)) {
    throw new Error(`${path} may hold secrets and is never shown. Look for a *.example file, or ask the user.`);
  }
  return confined;
}
