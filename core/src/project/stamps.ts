import { type Stats, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';

/** How long a file system may give two writes the same time: most by the kernel's tick, FAT and HFS+ by seconds. */
const TICK_MS = { fine: 20, coarse: 2000 };

/** Node's heavier modules are taken at first use, since a server's start would wait for an import. */
export const digestOf = (text: string): string =>
  process.getBuiltinModule('node:crypto').hash('sha1', text, 'base64url');

export const stampFrom = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => `${ino} ${size} ${mtimeMs} ${ctimeMs}`;

export const sizeIn = (stamp: string): number => Number(stamp.split(' ', 2)[1]);

/** Differs once the file has been written to, unless that was within `unsettledMs`. */
export function stampAt(path: string): { stamp: string; unsettledMs: number } {
  let stats: Stats | undefined;
  try {
    stats = statSync(path, { throwIfNoEntry: false });
  } catch {
    return { stamp: 'unreadable', unsettledMs: 0 };
  }
  if (!stats) return { stamp: 'missing', unsettledMs: 0 };
  const { ctimeMs } = stats;
  const tick = ctimeMs % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine;
  const age = Date.now() - ctimeMs;
  return { stamp: stampFrom(stats), unsettledMs: Math.abs(age) < tick ? tick - age : 0 };
}

/** A stamp that vouches for whatever is read after it. */
export async function settledStamp(root: string, path: string): Promise<string> {
  const { stamp, unsettledMs } = stampAt(resolve(root, path));
  if (unsettledMs > 0) await setTimeout(unsettledMs);
  return stamp;
}
