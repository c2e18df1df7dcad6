import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Target } from './parameters.ts';
import type { Variables } from './variables.ts';

/** host:port:database:user:password, where `\` escapes. */
const ENTRY = new RegExp(`^(?!#)${Array(5).fill(String.raw`((?:\\.|[^:\\])*)`).join(':')}`);

/** The password of the first matching line in libpq's password file. `host` is the name to look for. */
export function passwordInFile(host: string, target: Target, variables: Variables): string | undefined {
  const isWindows = process.platform === 'win32';
  const usual = isWindows ? join(variables.APPDATA ?? '', 'postgresql', 'pgpass.conf') : join(homedir(), '.pgpass');
  const file = variables.PGPASSFILE || usual;
  const wanted = [host, String(target.port ?? 5432), target.database, target.user];
  const unescaped = (field = '') => field.replace(/\\(.)/g, '$1');
  const entry = linesOf(file, isWindows)
    .map((line) => ENTRY.exec(line)?.slice(1))
    .find((fields) => fields && wanted.every((value, at) => fields[at] === '*' || unescaped(fields[at]) === value));
  return entry && unescaped(entry[4]);
}

/** libpq passes over a file that it cannot read, and one that others can. */
function linesOf(file: string, isWindows: boolean): string[] {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || (!isWindows && stats.mode & 0o077)) return [];
    return new TextDecoder().decode(readFileSync(file)).split(/\r?\n/);
  } catch {
    return [];
  }
}
