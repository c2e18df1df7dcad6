import { snake } from '../php/words.ts';
import { emptyData } from '../tracer/data.ts';
import { type Query, type Shape, type Text, textsIn } from '../tracer/shapes.ts';
import type { Site } from '../tracer/site.ts';
import { nameColumn, nameColumnsInSql, type Target, writeColumns, writeRows } from './columns.ts';

const FIRST_IS_COLUMN =
  /^((or)?(where|having)(not)?(in|null|between|date|time|day|month|year|like|fulltext|json\w+|integer(not)?inraw|any|all|none|past|future|today)?|firstwhere|orderby(desc)?|reorder|latest|oldest|(sole)?value(orfail)?|sum|avg|average|min|max|count|(latest|oldest|)ofmany)$/;
const ALL_ARE_COLUMNS = /^(select|addselect|groupby|distinct|pluck|get|all|first|firstorfail|sole)$/;

export function readColumns(site: Site, query: Query, name: string): void {
  const { tracer, scope, args, at } = site;
  const [first] = args;
  const note = (texts: Text[], on = query) => {
    for (const named of texts) nameColumn(site, on, named);
  };
  const dynamic = /^(?:orW|w)here([A-Z]\w*)$/.exec(site.name)?.[1];
  if (/raw$/.test(name) && !name.includes('integer')) {
    if (first?.kind === 'text') nameColumnsInSql(site, query, first);
  } else if (name.includes('pivot'))
    note(textsIn(...(name === 'withpivot' ? args : [first])), { ...query, tables: pivotOf(query) });
  else if (ALL_ARE_COLUMNS.test(name) || /^(or)?(wherecolumn|on)$/.test(name)) note(textsIn(...args));
  else if (FIRST_IS_COLUMN.test(name)) {
    const conditions = conditionsOf(site, first, args.at(-1));
    note(conditions.map(({ column }) => column));
    for (const { column, value } of conditions) {
      if (value?.kind === 'input')
        for (const table of query.tables) scope.trace.lookups.push(`${table}.${column.values[0]?.split('.').at(-1)}`);
    }
  } else if (/^find|paginate$/.test(name)) note(textsIn(args[1]));
  else if (dynamic)
    for (const part of dynamic.split(/(?:And|Or)(?=[A-Z])/))
      tracer.log.use(scope, at, query.tables, snake(part), 'read');
  else suspectNames(site);
  // `DB::raw('…')` as an argument.
  for (const arg of args.flatMap((each) =>
    each?.kind === 'data' ? [...each.entries.values()].map(({ shape }) => shape) : [each],
  )) {
    if (arg?.kind === 'instance' && arg.wraps?.kind === 'text') nameColumnsInSql(site, query, arg.wraps);
  }
}

/** `('a', $v)`, `(['a' => $v])` and `([['a', '>', $v]])`. */
function conditionsOf(site: Site, first: Shape, value: Shape): { column: Text; value: Shape }[] {
  if (first?.kind === 'text') return [{ column: first, value }];
  return [...(first?.kind === 'data' ? first.entries : [])].flatMap(([key, { shape, at }]) => {
    if (typeof key === 'string') return [{ column: { kind: 'text' as const, values: [key], at }, value: shape }];
    if (shape?.kind !== 'data') return conditionsOf(site, shape, undefined);
    return conditionsOf(site, shape.entries.get(0)?.shape, shape.entries.get(shape.entries.size - 1)?.shape);
  });
}

const pivotOf = ({ relation }: Query): string[] => (relation?.through ? [relation.through] : []);

/** False when the method writes nothing. */
export function writeValues(site: Site, query: Query, name: string): boolean {
  const { args, scope, tracer, at } = site;
  const [first, second] = args;
  const target: Target = {
    tables: query.tables,
    model: query.model,
    guarded: /create|make|new$/.test(name) && !name.startsWith('force'),
  };
  const pivot = pivotOf(query);
  if (/^(firstor(create|new)|createorfirst|updateor(create|insert))$/.test(name)) {
    for (const { column } of conditionsOf(site, first, undefined)) nameColumn(site, query, column);
    for (const values of args) writeColumns(site, { ...target, tolerant: true }, values);
  } else if (/^((force)?create(quietly)?|make|update(quietly)?)$/.test(name))
    writeColumns(site, target, args.length > 0 ? first : emptyData());
  else if (/^(\w*createmany\w*|upsert)$/.test(name)) writeRows(site, { ...target, tolerant: name === 'upsert' }, first);
  else if (/^insert(getid|orignore)?$/.test(name))
    writeColumns(site, { ...target, tolerant: name.endsWith('ignore') }, first);
  else if (/^(in|de)crement$/.test(name)) for (const column of textsIn(first)) nameColumn(site, query, column, 'write');
  else if (/^(attach|detach|sync\w*|toggle|updateexistingpivot)$/.test(name)) {
    for (const table of pivot) scope.trace.tables.push(table);
    const extras =
      name.startsWith('sync') && first?.kind === 'data'
        ? [...first.entries.values()].map(({ shape }) => shape)
        : [second];
    for (const values of extras) if (values?.kind === 'data') writeColumns(site, { tables: pivot }, values);
  } else if (!/^save(many)?$/.test(name)) return false;
  const { kind = '', foreignKey } = query.relation ?? {};
  if (foreignKey && /^(has|morph)(One|Many)$/.test(kind) && /create|save/.test(name))
    tracer.log.use(scope, at, query.tables, foreignKey, 'write');
  return true;
}

/** Strings given to a method that is not understood may name columns. */
export function suspectNames({ tracer, scope, args, at }: Site): void {
  for (const named of textsIn(...args))
    for (const value of named.values) tracer.log.suspect(scope, named.at ?? at, value);
}

/** Whether a call on an unknown receiver looks like one on a query. */
export const looksLikeQuery = (name: string): boolean =>
  FIRST_IS_COLUMN.test(name.toLowerCase()) ||
  /^(select|addSelect|groupBy|pluck|update|create|insert|\w+OrCreate|\w+Raw|(in|de)crement|\w*[jJ]oin)$/.test(name);
