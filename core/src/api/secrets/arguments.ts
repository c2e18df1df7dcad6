// Finds secrets that have no name, by the command or the call that they are given to.
import type { Span } from './shapes.ts';
import { isPlaceholder, looksMadeUp } from './values.ts';

const COMMANDS = [
  /\b(?:IDENTIFIED (?:WITH \w{1,40} )?BY|(?:WITH|LOGIN|ENCRYPTED) PASSWORD) '([^\n']+)/gi,
  /\b(?:mysql|mariadb)\w{0,6} [^\n]{0,200}?(?<= )-p["']?([^\s"']+)/g,
  /\b(?:requirepass|masterauth) ["']?([^\s"']{6,})/g,
  / (?:-u|--user) ["']?[\w.@-]{1,80}:(?!\d+\b)([^\s"']+)/g,
  /\b(?:(?:docker|podman|registry|az|oc) login|mongo(?:sh|dump|restore)?)(?: [^\n&|;]{0,200}?)? -p ["']?([^\s"']+)/g,
  /\b(?:sshpass -p|redis-cli(?: [^\n&|;]{0,200}?)? -a) ["']?([^\s"']+)/g,
];
/** What is hashed, or given to a new account, is a password even if it reads like words. */
const TAKES_A_PASSWORD =
  /\b(?:(?:Hash::make|bcrypt|(?:bcrypt(?:js)?|argon2)\.hash(?:Sync|pw)?|Password\.create|(?:generate_|get_)?password_hash|(?:make|set|hash)_password|hashPassword)\(|create_(?:super)?user\((?:[^\n(),=]{1,80},){2})\s{0,40}b?["']((?<=")[^\n"]{1,200}|(?<=')[^\n']{1,200})/g;
/** The password or the key is the last text that such a call takes: `auth=("admin", "…")`. */
const CALL =
  /(?:\bauth ?[=:] ?[([]|(?:jwt\.(?:sign|verify|encode|decode)|PDO(?:->__construct)?|mysqli(?:_connect)?|[bB]asicAuth|[lL]og[iI]n|getConnection)\(|\bprovider :)[^\n()]{0,200}, ?["']([^\s"']{6,200})["']/g;

/** Each command needs one of these. Most texts have none, and one pass is cheaper than all. */
const MAY_HOLD_A_COMMAND = / BY '|WORD '| -p.| -u |--user|requirepass|masterauth|redis-cli/i;

export function secretsByPlace(text: string): Span[] {
  return [...(MAY_HOLD_A_COMMAND.test(text) ? COMMANDS : []), TAKES_A_PASSWORD, CALL].flatMap((pattern) =>
    [...text.matchAll(pattern)].flatMap(({ 0: found, 1: value = '', index }): Span[] => {
      const start = index + found.lastIndexOf(value);
      const isSecret =
        pattern === CALL ? looksMadeUp(value) && !/@.+\./.test(value) : !isPlaceholder(value.slice(0, 200));
      return isSecret ? [[start, start + value.length]] : [];
    }),
  );
}
