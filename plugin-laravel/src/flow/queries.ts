import type { Relation } from 'webscope/plugin';
import { inMethodName, snake } from '../php/words.ts';
import { nameColumn, nameColumnsInSql, type Target, writeColumns, writeRows } from './columns.ts';
import { emptyData } from './data.ts';
import { exactText, FOREIGN, listOf, namesIn, type Query, type Shape, type Text, textsIn } from './shapes.ts';
import { runCallbacks, type Site } from './site.ts';
import { queryOf } from './types.ts';

const FIRST_IS_COLUMN =
  /^((or)?(where|having)(not)?(in|null|between|date|time|day|month|year|like|fulltext|json\w+|integer(not)?inraw|any|all|none|past|future|today)?|firstwhere|orderby(desc)?|reorder|latest|oldest|(sole)?value(orfail)?|sum|avg|average|min|max|count|(latest|oldest|)ofmany)$/;
const ALL_ARE_COLUMNS = /^(select|addselect|groupby|distinct|pluck|get|all|first|firstorfail|sole)$/;
const ON_RELATION =
  /^((or|with)?where(has|doesnthave|relation)(morph)?|(or)?(has|doesnthave)|(with|load)(count|sum|avg|min|max|exists|only|missing)?)$/;
const GIVES_ONE =
  /^(first|firstor\w*|firstwhere|find|findor\w*|sole|make|newmodelinstance|getmodel|getrelated|\w*create(quietly)?|createorfirst)$/;
const GIVES_MANY = /^(get|all|findmany|cursor|lazy\w*|\w*paginate|\w*createmany\w*|savemany|hydrate|getresults)$/;
const GIVES_VALUE =
  /^(count|sum|avg|average|min|max|(sole)?value\w*|exists|doesntexist|\w*delete|destroy|update\w*|insert\w*|upsert|(in|de)crement\w*|tosql|truncate|attach|detach|sync\w*|toggle)$/;

export function rowOf({ model, tables, joined, relation }: Query): Shape {
  if (!model)
    return tables.length > 0 ? { kind: 'row', tables: [...new Set([...tables, ...joined.values()])] } : undefined;
  return {
    kind: 'instance',
    class: model,
    wraps: relation?.through ? { kind: 'row', tables: [relation.through] } : undefined,
  };
}

export function relationQuery({ tracer, scope }: Pick<Site, 'tracer' | 'scope'>, relation: Relation): Query {
  const query = { ...queryOf(tracer.knowledge, tracer.knowledge.model(relation.model)?.name), relation };
  if (query.model) scope.trace.models.push(query.model);
  if (relation.through) query.joined.set(relation.through, relation.through);
  return query;
}

/** `DB::table('invoices as i')` and `->from(…)`. */
export function fromTable({ tracer, scope, args, at }: Site, query: Query): Query {
  const [table, , alias] = exactText(args[0])?.split(/\s+/) ?? [];
  if (!table) return query.model ? query : { ...query, tables: [] };
  scope.trace.tables.push(table);
  tracer.queries.push({ ...at, table, connection: query.connection });
  return { ...query, tables: [table], joined: new Map(query.joined).set(alias ?? exactText(args[1]) ?? table, table) };
}

/** A method of the query builder or of a relation. An unknown one is taken to return the query. */
export function callQuery(site: Site, query: Query, isInherited = false): Shape {
  const { tracer, scope, args } = site;
  const name = site.name.toLowerCase();
  const model = tracer.knowledge.codebase.find(query.model);
  const local =
    model &&
    (tracer.knowledge.codebase.method(model, `scope${inMethodName(site.name)}`) ?? attributeScope(site, query));
  if (local) {
    const result = tracer.call(scope, local, { kind: 'instance', class: model.name }, [query, ...args]);
    return result?.kind === 'list' || result?.kind === 'instance' ? result : query;
  }
  const builder = isInherited ? undefined : tracer.knowledge.builderOf(query.model);
  const custom = builder && tracer.knowledge.codebase.method(builder, name);
  if (custom) {
    const result = tracer.call(scope, custom, { kind: 'instance', class: builder.name, wraps: query }, args);
    return result?.kind === 'query' || (result?.kind === 'instance' && result.class === builder.name) ? query : result;
  }
  if (name === 'table') return fromTable(site, query);
  if (name === 'from') return Object.assign(query, fromTable(site, query));
  if (name === 'on' && args.length === 1) return { ...query, connection: exactText(args[0]) };
  if (name === 'tobase') return { ...query, model: undefined };
  if (ON_RELATION.test(name)) loadRelations(site, query);
  else if (/join(sub|where)?$/.test(name)) join(site, query);
  else if (!write(site, query, name)) read(site, query, name);

  if (/^(chunk|each)/.test(name)) runCallbacks(site, [name.startsWith('each') ? rowOf(query) : listOf(rowOf(query))]);
  else if (name === 'when' || name === 'unless') runCallbacks(site, [query, args[0]]);
  else if (!ON_RELATION.test(name) && !name.includes('join'))
    runCallbacks(site, [
      isSubquery(site, name) ? { ...query, model: undefined, tables: [], joined: new Map(query.joined) } : query,
    ]);
  if (GIVES_ONE.test(name) || name === 'save') return rowOf(query);
  if (GIVES_MANY.test(name)) return listOf(rowOf(query));
  if (name === 'pluck') return listOf(FOREIGN);
  return GIVES_VALUE.test(name) ? FOREIGN : query;
}

const isSubquery = ({ args }: Site, name: string): boolean =>
  /exists$|sub$|^union/.test(name) || (name.includes('where') && args[0]?.kind !== 'callback');

function attributeScope({ tracer: { knowledge }, name }: Site, query: Query) {
  const model = knowledge.codebase.find(query.model);
  const method = model && knowledge.codebase.method(model, name);
  return method?.declaration.attributes?.some((each) => each.name.endsWith('\\Scope')) ? method : undefined;
}

function read(site: Site, query: Query, name: string): void {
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
function write(site: Site, query: Query, name: string): boolean {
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
  } else if (!/^(save(many)?|(as|dis)sociate)$/.test(name)) return false;
  const { kind = '', foreignKey } = query.relation ?? {};
  if (foreignKey && /^(has|morph)(One|Many)$/.test(kind) && /create|save/.test(name))
    tracer.log.use(scope, at, query.tables, foreignKey, 'write');
  return true;
}

function join(site: Site, query: Query): void {
  const [first, ...rest] = site.args;
  const [table, , alias] = exactText(first)?.split(/\s+/) ?? [];
  if (table) {
    query.joined.set(alias ?? table, table);
    site.scope.trace.tables.push(table);
  }
  for (const column of textsIn(...rest)) nameColumn(site, query, column);
  runCallbacks(site, [first?.kind === 'callback' ? queryOf(site.tracer.knowledge, undefined) : query]);
}

/** `with('customer:id,name')`, `whereHas('items.product', fn)`, `withSum('items', 'total')`. */
export function loadRelations(site: Site, query: Query): void {
  const { tracer, args } = site;
  const [first, second] = args;
  const follow = (written: string, at = site.at): Query => {
    const [path = '', columns = ''] = written.replace(/ as .*/, '').split(':');
    const related = path.split('.').reduce<Query>((from, step) => {
      const relation = tracer.knowledge.relation(from.model, step);
      return relation ? relationQuery(site, relation) : queryOf(tracer.knowledge, undefined);
    }, query);
    if (columns)
      nameColumn(site, related, { kind: 'text', values: columns.split(',').map((column) => column.trim()), at });
    return related;
  };
  if (/^(with|load)(Only|Missing|Count|Exists)?$/.test(site.name) && second?.kind !== 'callback') {
    for (const { values, at } of textsIn(...args)) for (const value of values) follow(value, at);
    for (const [key, { shape, at }] of first?.kind === 'data' ? first.entries : []) {
      const related = typeof key === 'string' ? follow(key, at) : undefined;
      if (related && shape?.kind === 'callback') tracer.runCallback(shape, [related]);
    }
    return;
  }
  const related = follow(namesIn(first)[0] ?? '');
  if (second?.kind === 'text' && !site.name.endsWith('Morph')) nameColumn(site, related, second);
  runCallbacks(site, [related]);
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
