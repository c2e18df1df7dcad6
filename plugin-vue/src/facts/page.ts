import { posix } from 'node:path';
import type { Location } from 'webscope/plugin';

/** A component with an address. */
export interface Page {
  path: string;
  name?: string;
  file: string;
  /** The components around it, outermost first. */
  layouts: string[];
  hash?: boolean;
  /** The server's handler that renders it. */
  handler?: Location;
}

/** The address of a file route: without `(groups)` and a last `index`. */
export function pathOf(segments: string[]): string {
  const shown = segments.filter(
    (segment, index) => !/^\(.*\)$/.test(segment) && (segment !== 'index' || index < segments.length - 1),
  );
  return posix.join('/', ...shown).replace(/(.)\/$/, '$1');
}

export const isLayoutFile = (file: string): boolean => /(?:^|\/)layouts\/|Layout\.vue$/i.test(file);
