import { count } from '../../api/answers.ts';

export interface Range {
  first: number;
  last: number;
}

/** `120-180`, `120` or `120-`. */
export function parseRange(text: string): Range {
  const [, first, dash, last] = /^L?(\d+)(?:([-–:,]|\.\.)L?(\d*))?$/.exec(text.slice(0, 100).replace(/\s/g, '')) ?? [];
  const range = { first: Number(first), last: Number(dash ? last || Number.POSITIVE_INFINITY : first) };
  if (!(range.first >= 1 && range.last >= range.first)) {
    throw new Error(
      `lines: expected a range from line 1 up, such as "120-180", not ${JSON.stringify(text.slice(0, 40))}.`,
    );
  }
  return range;
}

export interface Source {
  file: string;
  lines: string[];
  hasSecrets: boolean;
}

export interface RangeOptions {
  label?: string;
  mostLines?: number;
}

/** Characters kept free for the first and the last line of an answer, the path aside. */
const FRAME = 130;

/** As many of the lines as fit in `room`, under a heading that names those really shown. */
export function showRange(
  { file, lines }: Source,
  wanted: Range,
  room: number,
  { label = '', mostLines = Number.POSITIVE_INFINITY }: RangeOptions = {},
): string {
  const { first } = wanted;
  if (first > lines.length) throw new Error(`${file} has only ${count(lines.length, 'line')}.`);
  const end = Math.min(wanted.last, lines.length);
  const free = Math.max(1, room - FRAME - file.length - label.length);
  let last = first;
  for (let used = lines[first - 1]?.length ?? 0; last < Math.min(end, first + mostLines - 1); last++) {
    used += (lines[last]?.length ?? 0) + 1;
    if (used > free) break;
  }
  const text = lines.slice(first - 1, last).join('\n');
  return [
    `${file}:${first}-${last}${label}`,
    text.slice(0, free),
    ...(text.length > free ? [`[line ${first} has ${text.length - free} more characters: search shows any part]`] : []),
    ...(last < end ? [`[${count(end - last, 'more line')}: lines "${last + 1}-${end}"]`] : []),
  ].join('\n');
}
