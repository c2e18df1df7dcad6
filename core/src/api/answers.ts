import type { Gap, Location } from './facts/index.ts';

/** Plain text, led by a one-line summary. The host cuts it to the token limit. */
export interface Answer {
  text: string;
  isError?: boolean;
  images?: { mimeType: string; base64: string }[];
  /** How to get the rest, said only if the answer is cut. */
  more?: string;
}

/** What a handler returns: text, an `Answer`, or any other value, which is shown as JSON. Throwing fails the call. */
export type Reply = unknown;

/** A failed answer, such as a check that found defects. */
export const fail = (text: string): Answer => ({ text, isError: true });

export const at = ({ file, line }: Location): string => `${file}:${line}`;

/** `count(2, 'route')` is "2 routes". */
export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${amount} ${amount === 1 ? one : many}`;

/** The lines that close an answer whose facts have gaps; none when there are none. */
export function describeGaps(gaps: readonly Gap[], shown = 10): string[] {
  if (gaps.length === 0) return [];
  const lines = gaps.slice(0, shown).map((gap) => `  ${at(gap)} ${gap.reason}`);
  if (gaps.length > shown) lines.push(`  and ${gaps.length - shown} more`);
  return [`unresolved (${gaps.length}):`, ...lines];
}
