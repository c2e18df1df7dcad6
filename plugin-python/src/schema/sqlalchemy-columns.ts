import type { Column, Location } from 'webscope/plugin';
import { type Annotation, enumValues } from '../resolve/annotations.ts';
import { inherited, libraryName } from '../resolve/classes.ts';
import {
  type Arguments,
  argument,
  type Made,
  NO_KEYWORDS,
  scalarOf,
  shortName,
  textOf,
  type Value,
} from '../resolve/values.ts';
import { type ColumnType, decimal, integer, plain, typeOfClass, typeOfHint, varchar } from './column-types.ts';

export interface ReadColumn {
  column: Column;
  primary: boolean;
  unique: boolean;
  indexed: boolean;
}

const NOT_A_TYPE = /^(ForeignKey|Sequence|Identity|Computed|\w+Constraint)$/;

export const isColumnCall = (value: Value | undefined): value is Made =>
  value?.kind === 'made' && /^(Column|mapped_column)$/.test(shortName(value));

/** A column from `Column(…)`, `mapped_column(…)` or SQLModel's `Field(…)`, with its type hint if it has one. */
export function readColumn(
  attribute: string,
  call: Arguments | undefined,
  hint: Annotation | undefined,
  location: Location,
): ReadColumn {
  const { args = [], kwargs = NO_KEYWORDS } = call ?? {};
  const flag = (name: string) => scalarOf(kwargs.get(name));
  const primary = flag('primary_key') === true;
  const typeValue =
    kwargs.get('type_') ??
    kwargs.get('sa_type') ??
    args.find((value) => value.kind !== 'constant' && !NOT_A_TYPE.test(shortName(value)));
  const fallback = scalarOf(kwargs.get('server_default') ?? kwargs.get('default'));
  const column: Column = {
    ...location,
    ...(typeValue ? readType(typeValue) : typeFromHint(hint, kwargs)),
    name: textOf(kwargs.get('name') ?? args[0]) ?? attribute,
    nullable: !primary && Boolean(flag('nullable') ?? hint?.nullable ?? true),
    default: fallback === undefined || fallback === null ? undefined : String(fallback),
    references: readForeignKey(args, kwargs),
  };
  return { column, primary, unique: flag('unique') === true, indexed: flag('index') === true };
}

function readForeignKey(args: Value[], kwargs: ReadonlyMap<string, Value>): Column['references'] {
  const key = args.find((value): value is Made => value.kind === 'made' && shortName(value) === 'ForeignKey');
  const [table, column] =
    textOf(key?.args[0] ?? kwargs.get('foreign_key'))
      ?.split('.')
      .slice(-2) ?? [];
  return table && column
    ? { table, column, onDelete: textOf((key?.kwargs ?? kwargs).get('ondelete'))?.toLowerCase() }
    : undefined;
}

function readType(value: Value): ColumnType {
  const call = value.kind === 'made' ? value : undefined;
  if (call?.by.kind === 'member' && call.by.name === 'with_variant') return readType(call.by.of);
  const type = call?.by ?? value;
  // A `TypeDecorator` stores what its `impl` does, unless its own name says more.
  const inner = type.kind === 'class' && !/[UG]UID/i.test(type.name) ? inherited(type, 'impl') : undefined;
  if (inner && inner !== type && (!call || call.args.length === 0)) return readType(inner);
  const name = inner ? shortName(inner) : type.kind === 'class' ? type.name.replace('GUID', 'UUID') : shortName(type);
  const size = (option: string, position: number) => call && argument(call, option, position);
  if (/^enum$/i.test(name) && call)
    return {
      ...plain('string', 'enum'),
      choices: enumValues(call.args[0]) ? undefined : call.args.flatMap((choice) => textOf(choice) ?? []),
    };
  const kind =
    typeOfClass(name) ?? (type.kind === 'class' ? typeOfClass(libraryName(type).split('.').at(-1) ?? '') : undefined);
  if (kind === 'string') return /text/i.test(name) ? plain('string', 'text') : varchar(size('length', 0));
  if (kind === 'integer') return integer(name);
  return kind === 'decimal'
    ? decimal(size('precision', 0), size('scale', 1))
    : plain(kind ?? 'other', kind ?? (name || 'other'));
}

function typeFromHint(hint: Annotation | undefined, kwargs: ReadonlyMap<string, Value>): ColumnType {
  const option = (name: string) => kwargs.get(name);
  if (hint?.choices) return plain('string', 'enum');
  const type = hint?.many ? 'json' : typeOfHint(shortName(hint?.type));
  if (type === 'string') return varchar(option('max_length'));
  if (type === 'integer') return integer('');
  return type === 'decimal' ? decimal(option('max_digits'), option('decimal_places')) : plain(type ?? 'other');
}
