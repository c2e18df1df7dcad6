import type { Location } from 'webscope/plugin';
import { inMethodName } from '../php/words.ts';
import type { Access } from '../tracer/column-log.ts';
import { elementOf } from '../tracer/data.ts';
import type { Scope } from '../tracer/scope.ts';
import { asTested, symbolOf } from '../tracer/scope.ts';
import { concatenate, HOLE, type Input, type Query, type Shape, type Text } from '../tracer/shapes.ts';
import type { Site } from '../tracer/site.ts';
import type { Tracer } from '../tracer/tracer.ts';
import { queryOf } from './types.ts';

type Place = Pick<Site, 'tracer' | 'scope' | 'at'>;

export interface Target {
  tables: string[];
  model?: string;
  /** The model's `$fillable` or `$guarded` applies. */
  guarded?: boolean;
  tolerant?: boolean;
}

export function writeColumn({ tracer, scope, at }: Place, target: Target, name: string, value: Shape): void {
  const { knowledge, log } = tracer;
  const column = name.replace(/^\w+\.|->.*/g, '');
  log.use(scope, at, target.tables, column, 'write');
  for (const table of target.tables) scope.trace.written.push(table);
  const model = knowledge.codebase.find(target.model);
  if (model) scope.trace.models.push(model.name);
  const isMutated = model && knowledge.codebase.method(model, `set${inMethodName(column)}Attribute`);
  if (value?.kind !== 'input' || isMutated || name.includes('->')) return;
  noteWrite({ tracer, scope, at }, target, asTested(scope, value), column);
}

/** Writes an array of values, or a list of them. */
export function writeColumns(place: Place, target: Target, values: Shape): void {
  for (const table of target.tables) place.scope.trace.written.push(table);
  if (values?.kind === 'input') noteWrite(place, target, values);
  else if (values?.kind === 'list') writeColumns(place, target, values.of);
  else if (values?.kind === 'data') {
    for (const [key, entry] of values.entries) {
      for (const { shape, at } of [entry, ...(entry.others ?? [])]) {
        if (typeof key === 'string') writeColumn({ ...place, at }, target, key, shape);
        else if (shape?.kind === 'data') writeColumns(place, target, shape);
      }
    }
    const overridden = [...values.entries.keys()].map(String);
    if (values.rest)
      noteWrite(place, target, { ...values.rest, except: [...(values.rest.except ?? []), ...overridden] });
  }
  if (values === undefined || (values.kind === 'data' && values.open)) suspectAssignable(place, target);
}

export const writeRows = (place: Place, target: Target, rows: Shape): void =>
  writeColumns(place, target, rows?.kind === 'input' ? elementOf(rows) : rows);

/** An array that could not be followed may hold any column. */
function suspectAssignable({ tracer: { knowledge, log }, scope, at }: Place, { tables, model, guarded }: Target): void {
  for (const table of tables) {
    for (const column of knowledge.columnsOf(table) ?? []) {
      if (!guarded || knowledge.isAssignable(model, column))
        log.suspectIn({ ...at, symbol: symbolOf(scope) }, table, column);
    }
  }
}

function noteWrite(
  { scope, at }: Place,
  { tables, model, guarded, tolerant }: Target,
  input: Input,
  column?: string,
): void {
  for (const table of tables) {
    scope.trace.writes.push({
      ...at,
      table,
      column,
      input,
      model,
      guardedBy: guarded ? model : undefined,
      tolerant,
      symbol: symbolOf(scope),
    });
  }
}

/** Notes a column that a query names: `status`, `i.status as state`, `meta->color`. */
export function nameColumn({ tracer, scope, at }: Place, query: Query, named: Text, access: Access = 'read'): void {
  for (const value of named.values) {
    const [, qualifier, column] = /^(?:([\w\0]+)\.)?(\w+)(?:$|->|\s)/.exec(value) ?? [];
    if (column)
      tracer.log.use(scope, named.at ?? at, tablesFor(tracer.knowledge, query, qualifier, column), column, access);
  }
}

function tablesFor(
  knowledge: Place['tracer']['knowledge'],
  query: Query,
  qualifier: string | undefined,
  column: string,
): string[] {
  if (qualifier?.includes(HOLE)) return [];
  if (qualifier) {
    const table = query.joined.get(qualifier) ?? qualifier;
    return knowledge.columnsOf(table) || query.joined.has(qualifier) || query.tables.includes(table) ? [table] : [];
  }
  const { tables, joined } = query;
  if (tables.length === 0 || joined.size === 0 || tables.some((one) => knowledge.mayHave(one, column))) return tables;
  return [...tables, ...joined.values()];
}

/** Notes the columns in raw SQL, word by word. It takes a table's name or alias from the word before it. */
export function nameColumnsInSql(place: Place, outer: Query, sql: Text): Query {
  const { tracer, scope } = place;
  let query = outer;
  for (const value of sql.values) {
    const code = value.replaceAll(/'[^']*'|\bas\s+\w+(?=\s*(,|$|from\b))|[`"]/gi, (match) =>
      match.replaceAll(/[^\n]/g, ''),
    );
    query = { ...outer, joined: new Map(outer.joined) };
    for (const [, table = '', alias] of code.matchAll(
      /\b(?:from|join|update|into)\s+\0?(\w+)(?=(?:\s+as)?\s+(\w+)|)/gi,
    )) {
      if (!tracer.knowledge.columnsOf(table)) continue;
      query.joined.set(table, table).set(alias ?? table, table);
      scope.trace.tables.push(table);
      if (table === /^\s*(?:update|(?:insert|replace)\b.*?\binto|delete\s+from)\s+\0?(\w+)/is.exec(code)?.[1])
        scope.trace.changes.push({ table, how: 'save' });
      tracer.queries.push({ ...place.at, table, connection: outer.connection });
      if (query.tables.length === 0) query.tables = [table];
    }
    const writtenUntil = /^\s*(update|insert)\b/i.test(code) ? code.search(/\b(where|values|select)\b|$/i) : 0;
    const { file, line }: Location = sql.at ?? place.at;
    for (const { 0: word, index } of code.matchAll(/(?<![\w:.])(\w+\.)?[a-z_]\w*(?![\w.(])/gi)) {
      const at = { file, line: line + code.slice(0, index).split('\n').length - 1 };
      nameColumn(place, query, { kind: 'text', values: [word], at }, index < writtenUntil ? 'write' : 'read');
    }
  }
  return query;
}

const SELECT = /^\s*(select|with)\b.*\bfrom\s+\S/is;

/** A query's optional clauses multiply past what a text can hold, so each is read where it is written. */
export function append(tracer: Tracer, scope: Scope, start: Shape, added: Shape): Shape {
  if (start?.kind !== 'text' || !start.at || !start.values.every((value) => SELECT.test(value)))
    return concatenate([start, added]);
  const place = { tracer, scope, at: start.at };
  const query = nameColumnsInSql(place, queryOf(tracer.knowledge, undefined), start);
  if (added?.kind === 'text') nameColumnsInSql(place, query, added);
  else scope.trace.runsUnknownSql = true;
  return start;
}
