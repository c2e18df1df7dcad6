import type { Column, ValueType } from 'webscope/plugin';
import { numberOf, type Value } from '../resolve/values.ts';

export type ColumnType = Pick<
  Column,
  'type' | 'declaredType' | 'length' | 'isSizeUnknown' | 'precision' | 'scale' | 'min' | 'max' | 'choices'
>;

export const plain = (type: ValueType, declaredType: string = type): ColumnType => ({ type, declaredType });

/** An argument that is given, and is no number or `None`. */
export const isComputed = (size?: Value): boolean => size !== undefined && size.kind !== 'constant';

export function varchar(given?: Value, byDefault?: number): ColumnType {
  if (isComputed(given)) return { ...plain('string', 'varchar'), isSizeUnknown: true };
  const length = numberOf(given) ?? byDefault;
  return { type: 'string', declaredType: length ? `varchar(${length})` : 'varchar', length };
}

export function decimal(digits?: Value, places?: Value): ColumnType {
  if (isComputed(digits) || isComputed(places)) return { ...plain('decimal'), isSizeUnknown: true };
  const [precision, scale] = [numberOf(digits), numberOf(places)];
  return {
    type: 'decimal',
    declaredType: precision ? `decimal(${precision},${scale ?? 0})` : 'decimal',
    precision,
    scale,
  };
}

/** An integer type as wide as the field class's name says. */
export function integer(className: string): ColumnType {
  const [declaredType, bits] = /small/i.test(className)
    ? ['smallint', 16]
    : /big/i.test(className)
      ? ['bigint', 64]
      : ['integer', 32];
  // A 64-bit bound is not exact as a number, and no form comes near it.
  const max = bits < 64 ? 2 ** (bits - 1) - 1 : undefined;
  return { type: 'integer', declaredType, min: /positive/i.test(className) ? 0 : max && -max - 1, max };
}

const PYTHON_TYPES: [RegExp, ValueType][] = [
  [/^(str|constr|StrictStr|EmailStr|SecretStr|\w*Url)$/, 'string'],
  [/^(int|conint|\w+Int)$/, 'integer'],
  [/^(float|confloat|\w+Float)$/, 'float'],
  [/^(Decimal|condecimal)$/, 'decimal'],
  [/^(bool|StrictBool)$/, 'boolean'],
  [/^(datetime|\w+Datetime)$/, 'datetime'],
  [/^(date|PastDate|FutureDate)$/, 'date'],
  [/^time$/, 'time'],
  [/^UUID\d?$/, 'uuid'],
  [/^bytes$/, 'binary'],
  [/^([Dd]ict|[Ll]ist|Json)$/, 'json'],
];

export const typeOfHint = (name: string): ValueType | undefined =>
  PYTHON_TYPES.find(([pattern]) => pattern.test(name))?.[1];

const CLASS_WORDS: [RegExp, ValueType][] = [
  [/DateTime|TIMESTAMP/i, 'datetime'],
  [/^Date/i, 'date'],
  [/^Time(Field)?$/i, 'time'],
  [/Bool/i, 'boolean'],
  [/Decimal|Numeric/i, 'decimal'],
  [/Float|Double|^REAL$/i, 'float'],
  [/Integer|AutoField|^(SMALL|BIG)?INT$/i, 'integer'],
  [/UUID/i, 'uuid'],
  [/JSON|^(Dict|List)Field$/i, 'json'],
  [/Binary|BLOB|BYTEA/i, 'binary'],
  [/Char|Text|String|Unicode|Email|Slug|URL|Regex|Password|IPAddress|Tel|Search(Field)?$|Hidden/i, 'string'],
];

/** The kind of value that a column or form field class holds, by the words in its name. */
export const typeOfClass = (name: string): ValueType | undefined =>
  CLASS_WORDS.find(([pattern]) => pattern.test(name))?.[1];
