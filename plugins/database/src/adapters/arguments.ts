import type { Choice } from '../connection/choose.ts';

const MOST = { limit: 10_000, timeout: 300 };

export interface Arguments extends Choice {
  /** What is left once the flags are taken out. A shell may have split it into words. */
  text: string;
  limit?: number;
  timeout?: number;
}

/** Only these exact flags count, since a statement may start with a `--` comment. */
export function readArguments(args: string[]): Arguments {
  const words = [...args];
  const rest: string[] = [];
  const flags: Record<string, string> = {};
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, flag, attached] = /^--(connection|tenant|limit|timeout)(?:=(.*))?$/.exec(word) ?? [];
    if (!flag) {
      rest.push(word);
      continue;
    }
    const value = attached ?? words.shift();
    if (!value) throw new Error(`--${flag} needs a value.`);
    flags[flag] = value;
  }
  const amount = (flag: keyof typeof MOST) => {
    if (flags[flag] === undefined) return undefined;
    const value = Number(flags[flag]);
    if (value > 0 && value <= MOST[flag]) return flag === 'limit' ? Math.ceil(value) : value;
    throw new Error(`--${flag} takes a number above 0 and up to ${MOST[flag]}.`);
  };
  const { connection, tenant } = flags;
  return { text: rest.join(' ').trim(), connection, tenant, limit: amount('limit'), timeout: amount('timeout') };
}
