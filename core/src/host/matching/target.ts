import { unescape as percentDecode } from 'node:querystring';

/** Stands for text that is known only at run time. No route's literal holds it. */
export const HOLE = '\u{E000}';

const ORIGIN = /^(?:[a-z][a-z\d+.-]*:)?\/\/(?:[^/?#@]*@)?([^/?#]*)/i;
const PARAMETER = /\$?\{[^{}]*\}|<[^<>]*>|\[\[?[^[\]]*\]\]?|(?<=\/):[a-z_]\w*/gi;

export interface Target {
  method: string;
  /** In lower case, without a port. Missing for a bare path. */
  host?: string;
  /** Decoded, without a final slash: the root is empty. */
  path: string;
  endsInSlash: boolean;
}

/** Reads a full URL or a path; nothing when the path is longer than `longest`. */
export function parseTarget(method: string, url: string, longest: number): Target | undefined {
  const [origin = '', authority] = ORIGIN.exec(url) ?? [];
  const [written = ''] = url
    .slice(origin.length, origin.length + longest + 1)
    .replace(PARAMETER, HOLE)
    .split(/[?#]/, 1);
  if (written.length > longest) return undefined;
  // An encoded slash stays encoded, so that it remains inside its segment.
  const segments = written.split('/').filter(Boolean);
  return {
    method: method.toUpperCase(),
    host: authority?.slice(0, longest).replace(PARAMETER, HOLE).replace(/:\d*$/, '').toLowerCase(),
    path: segments.map((segment) => `/${percentDecode(segment).replaceAll('/', '%2F')}`).join(''),
    endsInSlash: written.endsWith('/') || written === '',
  };
}
