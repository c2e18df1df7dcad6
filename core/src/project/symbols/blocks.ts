/** Lines `from` up to `to`, counted from 0. */
export interface Block {
  from: number;
  to: number;
}

const OPENER = /^(?!end\b)[\w@#/[]/;
const PRELUDE = /^[@#/*[]/;

/** Splits lines into the statements at one indentation, each with the comments and decorators above it. */
export function blocksAt(indentation: string, lines: string[], within: Block): Block[] {
  const starts: number[] = [];
  for (let index = within.from; index < within.to; index++) {
    const line = lines[index] ?? '';
    const opens = line.startsWith(indentation) && OPENER.test(line.slice(indentation.length));
    if (opens && (starts.length === 0 || !PRELUDE.test(lines[index - 1]?.trimStart() ?? ''))) starts.push(index);
  }
  return starts.map((from, index) => ({ from, to: starts[index + 1] ?? within.to }));
}

/** The statements one level inside a block, such as a class's methods. */
export function membersOf(block: Block, lines: string[]): Block[] {
  const indentations = lines.slice(block.from, block.to).map((line) => /^\s+(?=[^\s*])/.exec(line)?.[0]);
  const indentation = indentations.find(Boolean);
  return indentation ? blocksAt(indentation, lines, block) : [];
}
