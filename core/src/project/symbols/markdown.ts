import MarkdownIt from 'markdown-it';
import { linesOf } from '../text.ts';
import type { CodeSymbol } from './symbol.ts';

const blocks = new MarkdownIt('commonmark').disable('inline');

/** Each heading, with its section as its extent. */
export function markdownSymbols(text: string): CodeSymbol[] {
  const lines = linesOf(text);
  // Front matter's closing fence would make a heading of the line above it.
  const frontMatterEnd = lines[0] === '---' ? lines.indexOf('---', 1) : -1;
  const tokens = blocks.parse(lines.map((line, index) => (index <= frontMatterEnd ? '' : line)).join('\n'), {});
  const symbols: CodeSymbol[] = [];
  const open: { symbol: CodeSymbol; tag: string }[] = [];
  const close = (tag: string, end: number) => {
    let last = end;
    while (last > 1 && lines[last - 1]?.trim() === '') last--;
    for (let top = open.at(-1); top && top.tag >= tag; top = open.at(-1)) {
      top.symbol.last = last;
      open.pop();
    }
  };
  for (const [index, { type, tag, map }] of tokens.entries()) {
    const name = tokens[index + 1]?.content.replace(/\s+/g, ' ').replaceAll('`', '');
    if (type !== 'heading_open' || !map || !name) continue;
    close(tag, map[0]);
    const line = map[0] + 1;
    const symbol = { name, kind: 'heading', line, first: line, last: line, parent: open.at(-1)?.symbol };
    symbols.push(symbol);
    open.push({ symbol, tag });
  }
  close('h1', lines.length);
  return symbols;
}
