// Adds lines to a file of the user's, and takes the same bytes out again.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Probe, writeWhole } from 'webscope/plugin';
import type { Edit } from './receipt.ts';

/** One character for each byte, so that a file in any encoding comes back as it was. */
const BYTES = 'latin1';

const withEnding = (text: string, like: string) => text.replace(/\r?\n/g, like.includes('\r\n') ? '\r\n' : '\n');

/** What adding the lines would do. Lines that are there already are taken over as they are. */
export function planEdit(root: string, loader: Probe['loader']): { edit: Edit; apply(): void } {
  const { file, isNew = false, before } = loader;
  const path = resolve(root, file);
  const existed = existsSync(path);
  const content = existed ? readFileSync(path, BYTES) : '';
  const lines = withEnding(Buffer.from(loader.text).toString(BYTES), content);
  const edit = { file, text: lines, isNew: isNew || !existed, hasNewFolder: !existsSync(dirname(path)) };
  if (content.includes(lines)) return { edit, apply() {} };
  if (isNew && existed) throw new Error(`${file} exists and is not the probe's. Nothing was changed.`);
  const position = before?.exec(content)?.index ?? content.length;
  const [head, tail] = [content.slice(0, position), content.slice(position)];
  if (head && !head.endsWith('\n')) edit.text = withEnding('\n', content) + lines;
  return {
    edit,
    apply() {
      mkdirSync(dirname(path), { recursive: true });
      writeWhole(path, Buffer.from(head + edit.text + tail, BYTES));
    },
  };
}

/** False when the lines have been changed since, and so are left. */
export function undoEdit(root: string, { file, text, isNew, hasNewFolder }: Edit): boolean {
  const path = resolve(root, file);
  if (!existsSync(path)) return true;
  const content = readFileSync(path, BYTES);
  const lines = withEnding(text, content);
  const start = content.indexOf(lines);
  if (start < 0) return !content.includes('webscope probe');
  const tail = content.slice(start + lines.length);
  // The line break that the file lacked is needed once something follows.
  const joint = tail ? (/^\r?\n/.exec(lines)?.[0] ?? '') : '';
  const rest = content.slice(0, start) + joint + tail;
  if (rest || !isNew) writeWhole(path, Buffer.from(rest, BYTES));
  else rmSync(path);
  if (hasNewFolder) removeIfEmpty(dirname(path));
  return true;
}

export function removeIfEmpty(folder: string): void {
  if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
}
