// A generated file ends in a digest of itself, which tells whether someone has edited it since.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { decode } from '../../project/text.ts';
import { writeWhole } from '../../project/write-whole.ts';

const STAMP = '// webscope export replaces this file only while it is unedited: ';

/** Git and editors change line ends unasked. */
const plain = (text: string) => text.replaceAll('\r\n', '\n').trimEnd();

const stamped = (text: string) =>
  `${plain(text)}\n${STAMP}${createHash('sha256').update(plain(text)).digest('hex').slice(0, 16)}`;

export const writeGenerated = (path: string, text: string): void => writeWhole(path, `${stamped(text)}\n`);

/** Whether writing `text` there would lose something that no export wrote. */
export function isEdited(path: string, text: string): boolean {
  const saved = existsSync(path) ? plain(decode(readFileSync(path))) : '';
  return !['', plain(text), stamped(saved.slice(0, saved.lastIndexOf('\n')))].includes(saved);
}
