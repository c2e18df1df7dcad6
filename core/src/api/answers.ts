import type { Location } from './facts/index.ts';

/** `FAIL` needs evidence of a defect in the app. What could not be driven or seen is `UNSURE`. */
export type Verdict = 'PASS' | 'FAIL' | 'UNSURE';

/** Plain text, led by a one-line summary. The host cuts it to the token limit. */
export interface Answer {
  text: string;
  isError?: boolean;
  /** A check's result. Any but `PASS` makes the answer an error. */
  verdict?: Verdict;
  images?: { mimeType: string; base64: string }[];
  /** How to get the rest, said only if the answer is cut. */
  more?: string;
  /** The handler has masked secrets by name and shape itself, so the host masks only the values that it knows. */
  isMasked?: boolean;
  digest?: Digest;
}

/** What a summary of many checks, such as a sweep's, tells of one. It is not sent to the client. */
export interface Digest {
  /** Its defects and doubts, a line each, the most useful first. */
  faults: string[];
  /** Its test records that a delete only marked, or may have. */
  softDeleted?: string[];
  /** The older rows that it changed for good. */
  stillChanged?: string;
  /** The optional choices that it left empty. */
  unfilled?: string;
  /** What other callers could do to its record. */
  access?: string;
}

/** What a handler returns: text, an `Answer`, or any other value, which is shown as JSON. Throwing fails the call. */
export type Reply = unknown;

/** A failed answer, such as a check that found defects. */
export const fail = (text: string): Answer => ({ text, isError: true });

/** A check's answer, whose text starts with its verdict. */
export const conclude = (verdict: Verdict, text: string): Answer => ({
  text: `${verdict} ${text}`,
  verdict,
  isError: verdict !== 'PASS',
});

/** A defect outweighs a doubt, and a doubt outweighs any number of passes. */
export const worstOf = (verdicts: (Verdict | undefined)[]): Verdict =>
  (['FAIL', 'UNSURE'] as const).find((verdict) => verdicts.includes(verdict)) ?? 'PASS';

/** The verdict of a search for defects. Finding none is no pass while something is unknown. */
export const auditVerdict = (defects: number, unknowns: number): Verdict | undefined =>
  defects > 0 ? 'FAIL' : unknowns === 0 ? 'PASS' : undefined;

export const at = ({ file, line }: Location): string => (line === 0 ? file : `${file}:${line}`);

/** `count(2, 'route')` is "2 routes". */
export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${amount} ${amount === 1 ? one : many}`;
