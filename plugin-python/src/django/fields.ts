import type { Column, Location } from 'webscope/plugin';
import { enumValues } from '../resolve/annotations.ts';
import { isA, libraryBases, libraryName } from '../resolve/classes.ts';
import { argument, itemsOf, type Made, scalarOf, shortName, textOf, type Value } from '../resolve/values.ts';
import { type ColumnType, decimal, integer, plain, typeOfClass, varchar } from '../schema/column-types.ts';

const DEFAULT_LENGTHS: Record<string, number> = {
  EmailField: 254,
  SlugField: 50,
  URLField: 200,
  FileField: 100,
  ImageField: 100,
  FilePathField: 100,
  GenericIPAddressField: 39,
};
const FIELD = /(Field|ForeignKey)$/;

/** The library field class behind a declaration, through the project's own subclasses; missing for anything else. */
export function fieldClassOf(value: Value | undefined): string | undefined {
  if (value?.kind !== 'made' || !isA(value, FIELD)) return undefined;
  const name = value.by.kind === 'class' ? libraryBases(value.by).find((base) => FIELD.test(base)) : libraryName(value);
  return name?.slice(name.lastIndexOf('.') + 1);
}

export const isSet = (call: Made, option: string): boolean => scalarOf(call.kwargs.get(option)) === true;

function columnTypeOf(kind: string, call?: Made): ColumnType {
  const option = (name: string) => call?.kwargs.get(name);
  const type = kind in DEFAULT_LENGTHS ? 'string' : typeOfClass(kind);
  if (kind === 'TextField') return plain('string', 'text');
  if (type === 'string') return varchar(option('max_length'), DEFAULT_LENGTHS[kind]);
  if (type === 'integer') return integer(kind);
  if (type === 'decimal') return decimal(option('max_digits'), option('decimal_places'));
  return plain(type ?? 'other', type ?? kind.replace(/Field$/, '').toLowerCase());
}

export function columnOf(name: string, kind: string, call: Made, location: Location): Column {
  const fallback = call.kwargs.get('default') ?? call.kwargs.get('db_default');
  const shown = fallback?.kind === 'constant' ? fallback.value : shortName(fallback) || undefined;
  return {
    ...location,
    ...columnTypeOf(kind, call),
    name: textOf(call.kwargs.get('db_column')) ?? name,
    nullable: isSet(call, 'null') || kind === 'NullBooleanField',
    default: shown === undefined || shown === null ? undefined : String(shown),
  };
}

/** The stored values of a `choices` option. */
export function choicesOf(call: Made): string[] | undefined {
  const given = argument(call, 'choices');
  if (given?.kind === 'dict') return [...given.entries.keys()];
  if (given?.kind !== 'list') return enumValues(given?.kind === 'member' ? given.of : given);
  const values = given.items.map((item) =>
    itemsOf(item)[1]?.kind === 'list' ? undefined : scalarOf(itemsOf(item)[0] ?? item),
  );
  return values.length === 0 || values.includes(undefined) ? undefined : values.map(String);
}
