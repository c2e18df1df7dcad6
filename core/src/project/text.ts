import { readFileSync, statSync } from 'node:fs';
import type { SandboxPath } from './sandbox.ts';

export const MAX_FILE_MEGABYTES = 20;

const UTF8 = new TextDecoder();

/** UTF-8 without its BOM. */
export const decode = (bytes: Uint8Array): string => UTF8.decode(bytes);

/** PowerShell saves what is piped to a file as UTF-16 with a BOM. */
export const wideEncodingOf = (bytes: Uint8Array): string | undefined =>
  ({ '255,254': 'utf-16le', '254,255': 'utf-16be' })[[bytes[0], bytes[1]].join()];

/** `onlyUtf8` is for a file whose own reader, such as a framework's, takes nothing else. */
export function readText({ relative, absolute }: SandboxPath, { onlyUtf8 = false } = {}): string {
  const stats = statSync(absolute, { throwIfNoEntry: false });
  if (!stats) throw new Error(`${relative} does not exist.`);
  if (!stats.isFile()) throw new Error(`${relative} is ${stats.isDirectory() ? 'a folder' : 'not a regular file'}.`);
  if (stats.size > MAX_FILE_MEGABYTES * 2 ** 20) {
    throw new Error(`${relative} is ${Math.ceil(stats.size / 2 ** 20)} MB; the limit is ${MAX_FILE_MEGABYTES} MB.`);
  }
  const bytes = readFileSync(absolute);
  const wide = onlyUtf8 ? undefined : wideEncodingOf(bytes);
  const text = wide ? new TextDecoder(wide).decode(bytes) : decode(bytes);
  if (text.includes('\0')) throw new Error(`${relative} is binary, or saved as UTF-16. Only UTF-8 text can be read.`);
  return text.replaceAll('\r\n', '\n');
}

/** A final line break ends the last line; it does not start another. */
export const linesOf = (text: string): string[] => text.replace(/\n$/, '').split('\n');
