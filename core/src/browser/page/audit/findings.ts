// Node compiles this file too, so it names no DOM type.

export type FlawKind =
  | 'horizontal overflow'
  | 'empty chip'
  | 'untranslated key'
  | 'raw value'
  | 'overlapping text'
  | 'covered control'
  | 'unlabelled field'
  | 'unnamed button';

export interface Flaw {
  kind: FlawKind;
  /** What a person would point at. */
  where: string;
}
