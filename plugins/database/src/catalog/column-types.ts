export type ColumnKind = 'text' | 'number' | 'boolean' | 'time' | 'json' | 'binary' | 'other';

const KINDS: [RegExp, ColumnKind][] = [
  [/\[\]$/, 'other'],
  [/^(bool|tinyint\(1\)|bit\(1\))/, 'boolean'],
  [/^((tiny|small|medium|big)?int(eger|\d)?|numeric|decimal|float|double|real)\b/, 'number'],
  [/^(date|time)/, 'time'],
  [/^json/, 'json'],
  [/^((tiny|medium|long)?blob|(var)?binary|bytea)/, 'binary'],
  [/^(n?(var)?char|(tiny|medium|long|ci)?text|clob|string|$)/, 'text'],
];

export const kindOf = (type: string): ColumnKind => KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? 'other';

export const shortType = (type: string): string =>
  type
    .replace('character varying', 'varchar')
    .replace(/^character/, 'char')
    .replace(/^(time(?:stamp)?)(\(\d\))? with time zone/, '$1tz$2')
    .replace(' without time zone', '')
    .replace(/^((?:small|medium|big)?int)\(\d+\)/, '$1');

/** A default as its plain value: `'draft'::character varying` is `draft`. */
export function plainDefault(expression: string | null): string | undefined {
  if (expression === null || /^null(::|$)/i.test(expression)) return undefined;
  return /^'(.*)'(::[\w\s".]+)?$/s.exec(expression)?.[1]?.replaceAll("''", "'") ?? expression;
}
