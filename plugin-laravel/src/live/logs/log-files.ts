import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join, posix, sep } from 'node:path';
import type { Context } from 'webscope/plugin';

export const BYTES_READ = 2_000_000;

export interface LogFile {
  /** From the project's root. */
  file: string;
  size: number;
  modified: number;
}

export const logFolder = ({ dir }: Context): string => posix.join(dir, 'storage/logs');

/** Oldest first. Ignore files hide them from the project's file list. */
export function listLogFiles(context: Context): LogFile[] {
  const root = realpathSync(context.root);
  const folder = logFolder(context);
  if (!existsSync(join(root, folder))) return [];
  const files = readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const file = posix.join(folder, entry.name);
    if (!entry.isFile() || !file.endsWith('.log') || !realpathSync(join(root, file)).startsWith(root + sep)) return [];
    const { size, mtimeMs } = statSync(join(root, file));
    return { file, size, modified: mtimeMs };
  });
  return files.sort((a, b) => a.modified - b.modified);
}

/** The text from byte `from` on; of a long stretch, its end. */
export async function readLog(
  { root }: Context,
  { file, size }: LogFile,
  from = 0,
): Promise<{ text: string; isCut: boolean }> {
  const start = Math.max(from, size - BYTES_READ);
  const handle = await open(join(root, file));
  const { buffer, bytesRead } = await handle
    .read({ buffer: Buffer.alloc(size - start), position: start })
    .finally(() => handle.close());
  return { text: new TextDecoder().decode(buffer.subarray(0, bytesRead)), isCut: start > from };
}
