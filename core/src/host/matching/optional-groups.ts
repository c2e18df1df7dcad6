import { parameterAt } from './spellings.ts';

/** Each group may double a path's spellings. */
const MOST_SPELLINGS = 256;
const CLOSERS: Record<string, string> = { '(': ')', '{': '}' };
/** `(/page/:page)`, `(:locale)`, `(*rest)` and `{/:id}`, but neither `/Mercury_(planet)` nor `{id}`. */
const OPENING = /\((?:[/:(]|\.:|[.*]\w|[\w-]+\/?:)|\{(?:[/.]|-:)/y;
const ANY_OPENING = new RegExp(OPENING.source);

/** A group that was a whole segment leaves its slash behind: `/(:locale)/x`, `/posts/(:page)(.:format)`. */
const withoutSpareSlashes = (path: string): string => path.replace(/\/+(?=\/)|(?<=.)\/(?=\.:)/g, '') || '/';

/** The path with and without each of its optional groups, the shortest first. */
export function withoutGroups(path: string): string[] {
  if (!/[({]/.test(path)) return [path];
  if (!ANY_OPENING.test(path)) return [withoutSpareSlashes(path)];
  let index = 0;

  function readUntil(closer?: string): string[] {
    let spellings = [''];
    while (index < path.length && path[index] !== closer) {
      const start = index;
      const parameter = parameterAt(path, index);
      OPENING.lastIndex = index;
      index = parameter?.end ?? index + 1;
      const isGroup = !parameter && OPENING.test(path);
      const pieces = isGroup ? ['', ...readUntil(CLOSERS[path.charAt(start)])] : [path.slice(start, index)];
      if (isGroup) index++;
      spellings = spellings.flatMap((before) => pieces.map((piece) => before + piece)).slice(0, MOST_SPELLINGS);
    }
    return spellings;
  }

  const spellings = readUntil().map(withoutSpareSlashes);
  // A group that never closes is text.
  return index > path.length ? [path] : [...new Set(spellings)];
}
