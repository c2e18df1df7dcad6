import { RELATION } from '../models/relations.ts';
import { emptyData } from '../tracer/data.ts';
import { readProperty, writeProperty } from '../tracer/properties.ts';
import { exactText, FOREIGN, type Instance, type Shape, textsIn } from '../tracer/shapes.ts';
import { runCallbacks, type Site } from '../tracer/site.ts';
import { queryOf } from '../tracer/types.ts';
import { writeColumns } from './columns.ts';
import { callQuery } from './queries.ts';
import { loadRelations, relationQuery } from './relations.ts';

const READS_ATTRIBUTES =
  /^(only|get(Raw)?Original|getAttribute(Value)?|isDirty|isClean|wasChanged|originalIsEquivalent)$/;
const RETURNS_ITSELF =
  /^(fresh|refresh|replicate|make(Visible|Hidden)|append|set\w+|unset\w+|without\w+|toArray|getAttributes)$/;
const STARTS_QUERY =
  /^(new[A-Z]\w*|query|get|first\w*|all|count|exists|latest|oldest|distinct|\w*paginate|\w+Trashed)$/i;
const EVENT = /^((creat|updat|sav|delet|restor|replicat|forceDelet)(ing|ed)|retrieved|trashed)$/;

/** Eloquent's methods on one record. What it lacks goes to a query, as in Eloquent. */
export function callRecord(site: Site, record: Instance): Shape {
  const { tracer, scope, name, args, at } = site;
  const { knowledge } = tracer;
  const [first, second] = args;
  const query = queryOf(knowledge, record.class);
  if (RELATION.test(name)) return declareRelation(site, record);
  if (RETURNS_ITSELF.test(name) && name !== 'setAttribute') return record;
  if (READS_ATTRIBUTES.test(name)) {
    const data = emptyData();
    for (const named of textsIn(...args)) {
      for (const key of named.values)
        data.entries.set(key, { shape: readProperty(tracer, scope, record, key, named.at ?? at), at });
    }
    return name === 'only' ? data : undefined;
  }
  if (/^(getKey|getMorphClass|is|isNot|can|cannot|relationLoaded)$/.test(name)) return FOREIGN;
  if (name === 'getTable') return query.tables.length > 0 ? { kind: 'text', values: query.tables } : undefined;
  if (name === 'setAttribute') {
    writeProperty(tracer, scope, record, exactText(first) ?? '', second, at);
    return record;
  }
  scope.trace.models.push(record.class);
  if (/^((force)?[fF]ill|update(Quietly|OrFail)?|newInstance)$/.test(name)) {
    if (args.length > 0) writeColumns(site, { ...query, guarded: name !== 'forceFill' }, first);
    return record;
  }
  if (name.startsWith('load')) {
    loadRelations(site, query);
    return record;
  }
  if (/^(save|push|touch|delete|forceDelete|restore)(Quietly|OrFail)?$/.test(name)) return FOREIGN;
  return mayComeFromPackage(site, record) ? undefined : callQuery(site, query);
}

/** `$post->tags()`, from a package's trait, is a relation to some other table, and no query of this one. */
function mayComeFromPackage({ tracer, name, args }: Site, record: Instance): boolean {
  const { codebase } = tracer.knowledge;
  const model = codebase.find(record.class);
  if (!model || args.length > 0 || STARTS_QUERY.test(name) || codebase.method(model, `scope${name}`)) return false;
  return codebase
    .lineage(model)
    .flatMap(({ declaration: { parent, traits } }) => (parent ? [parent, ...traits] : traits))
    .some((base) => !codebase.find(base) && !base.startsWith('Illuminate\\'));
}

/** A static call on a model that the project does not define. */
export function callModel(site: Site, model: string): Shape {
  const { tracer, scope, name } = site;
  const record: Instance = { kind: 'instance', class: model };
  if (EVENT.test(name)) return runCallbacks(site, [record]);
  if (/^without(Events|Timestamps)|^unguarded$/.test(name)) return runCallbacks(site, []);
  scope.trace.models.push(model);
  return callQuery(site, queryOf(tracer.knowledge, model));
}

/** `$this->hasMany(Item::class, 'order_id')`, whose key is a column of one of the two tables. */
function declareRelation(site: Site, owner: Instance): Shape {
  const { tracer, scope, name, args, at } = site;
  const { knowledge, log } = tracer;
  const declared = knowledge.relation(owner.class, scope.trace.fn?.name ?? '');
  const relation = declared ?? {
    name: '',
    kind: name,
    model: args[0]?.kind === 'class' ? args[0].name : undefined,
    ...at,
  };
  const query = relationQuery(site, relation);
  const holders =
    name === 'belongsTo' || name === 'morphTo'
      ? knowledge.tablesOf(owner.class)
      : relation.through
        ? [relation.through]
        : query.tables;
  if (relation.foreignKey) log.use(scope, at, holders, relation.foreignKey, 'read');
  return query;
}
