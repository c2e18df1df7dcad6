import { showKey } from '../changes/lookup.ts';
import type { TableRow } from '../changes/watch.ts';

export interface Finding {
  /** A defect makes the verdict `FAIL`, and a doubt `UNSURE`. */
  level: 'defect' | 'doubt' | 'note';
  /** What it is about. Only the first finding of each level on a subject is reported. */
  subject: string;
  text: string;
  /** `absent` is a value that is in no column, which a later save may yet store. */
  kind?: 'absent' | 'overreach';
  /** If the reopened form shows this field as it was entered, the value is only encoded, and this note stands instead. */
  ifShown?: { label: string; note: string };
}

export const defect = (subject: string, text: string): Finding => ({ level: 'defect', subject, text });
export const doubt = (subject: string, text: string): Finding => ({ level: 'doubt', subject, text });

/** `orders #17` */
export const nameRow = ({ table, before, after }: TableRow): string =>
  `${table.name} ${showKey(table, after ?? before ?? new Map())}`.trim();
