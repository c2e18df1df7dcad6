import { closeSync, constants, fstatSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import type { SandboxPath } from './sandbox.ts';
import { stampFrom } from './stamps.ts';

export const MAX_FILE_MEGABYTES = 20;

const UTF8 = new TextDecoder();

/** UTF-8 without its BOM. */
export const decode = (bytes: Uint8Array): string => UTF8.decode(bytes);

/** PowerShell saves what is piped to a file as UTF-16 with a BOM. */
export function wideEncodingOf(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 255 && bytes[1] === 254) return 'utf-16le';
  return bytes[0] === 254 && bytes[1] === 255 ? 'utf-16be' : undefined;
}

/** `onlyUtf8` is for a file whose own reader, such as a framework's, takes nothing else. */
export function readText({ relative, absolute }: SandboxPath, { onlyUtf8 = false } = {}): string {
  const stats = statSync(absolute, { throwIfNoEntry: false });
  if (!stats) throw new Error(`${relative} does not exist.`);
  if (!stats.isFile()) throw new Error(`${relative} is ${stats.isDirectory() ? 'a folder' : 'not a regular file'}.`);
  if (stats.size > MAX_FILE_MEGABYTES * 2 ** 20) {
    throw new Error(`${relative} is ${Math.ceil(stats.size / 2 ** 20)} MB; the limit is ${MAX_FILE_MEGABYTES} MB.`);
  }
  return textOf(relative, readFileSync(absolute), onlyUtf8);
}

/** A listed file's text, if it is still the very file that was listed. Its path then needs no second check. */
export function readListed(root: string, file: string, stamp: string): string | undefined {
  const bytes = bytesIfStamped(`${root}/${file}`, stamp);
  return bytes && textOf(file, bytes, false);
}

function bytesIfStamped(path: string, stamp: string): Uint8Array | undefined {
  let descriptor: number | undefined;
  try {
    // A pipe may have taken its place.
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    if (stampFrom(stats) !== stamp || stats.size > MAX_FILE_MEGABYTES * 2 ** 20) return undefined;
    const bytes = Buffer.allocUnsafe(stats.size);
    return readSync(descriptor, bytes) === stats.size ? bytes : undefined;
  } catch {
    // `readText` says why.
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function textOf(relative: string, bytes: Uint8Array, onlyUtf8: boolean): string {
  const wide = onlyUtf8 ? undefined : wideEncodingOf(bytes);
  const text = wide ? new TextDecoder(wide).decode(bytes) : decode(bytes);
  if (text.includes('\0')) throw new Error(`${relative} is binary, or saved as UTF-16. Only UTF-8 text can be read.`);
  return text.replaceAll('\r\n', '\n');
}

/** A final line break ends the last line; it does not start another. */
export const linesOf = (text: string): string[] => text.replace(/\n$/, '').split('\n');
