import { RELATION } from '../models/relations.ts';
import { emptyData } from '../tracer/data.ts';
import { exactText, FOREIGN, type Instance, type Shape, textsIn } from '../tracer/shapes.ts';
import { runCallbacks, type Site } from '../tracer/site.ts';
import { noteChange, noteRecordChange, notify } from './changes.ts';
import { writeColumns } from './columns.ts';
import { readProperty, tablesOfRecord, writeProperty } from './properties.ts';
import { callQuery } from './queries.ts';
import { loadRelations, relationQuery } from './relations.ts';
import { ASKS_ABILITY, noteAbility } from './requests.ts';
import { queryOf } from './types.ts';

const READS_ATTRIBUTES =
  /^(only|get(Raw)?Original|getAttribute(Value)?|isDirty|isClean|wasChanged|originalIsEquivalent)$/;
const RETURNS_ITSELF = /^(fresh|refresh|make(Visible|Hidden)|append|set\w+|unset\w+|without\w+|toArray|getAttributes)$/;
const STARTS_QUERY =
  /^(new[A-Z]\w*|query|get|first\w*|all|count|exists|latest|oldest|distinct|\w*paginate|\w+Trashed)$/i;
const PACKAGE_WRITE =
  /^(sync|assign|attach|detach|add|give|revoke|remove|clear|mark|create|update|delete)(?!Or[A-Z]|Many|Quietly|Select|Global)[A-Z]/;
/** Sanctum's and Spatie's, believed only where a migration makes the table. */
const PACKAGE_TABLES: [RegExp, string[]][] = [
  [/^createToken$/, ['personal_access_tokens']],
  [/^(assignRole|removeRole|syncRoles)$/, ['model_has_roles']],
  [/^(addMedia\w*|clearMediaCollection\w*)$/, ['media']],
  [/^(attach|detach|sync)Tags?(WithType)?$/, ['tags', 'taggables']],
];
const EVENT = /^((creat|updat|sav|delet|restor|replicat|forceDelet)(ing|ed)|retrieved|trashed)$/;

/** Eloquent's methods on one record. What it lacks goes to a query, as in Eloquent. */
export function callRecord(site: Site, record: Instance): Shape {
  const { tracer, scope, name, args, at } = site;
  const { knowledge } = tracer;
  const [first, second] = args;
  const query = queryOf(knowledge, record.class);
  if (RELATION.test(name)) return declareRelation(site, record);
  if (ASKS_ABILITY.test(name)) noteAbility(site);
  if (/^notify(Now)?$/.test(name)) return notify(site, first);
  if (name === 'replicate') return { ...record, isNew: true };
  if (RETURNS_ITSELF.test(name) && name !== 'setAttribute') return record;
  if (READS_ATTRIBUTES.test(name)) {
    const data = emptyData();
    for (const named of textsIn(...args)) {
      for (const key of named.values)
        data.entries.set(key, { shape: readProperty(tracer, scope, record, key, named.at ?? at), at });
    }
    return name === 'only' ? data : undefined;
  }
  if (/^(getKey|getMorphClass|is|isNot|can|canAny|cant|cannot|relationLoaded)$/.test(name)) return FOREIGN;
  if (name === 'getTable') return query.tables.length > 0 ? { kind: 'text', values: query.tables } : undefined;
  if (name === 'setAttribute') {
    writeProperty(tracer, scope, record, exactText(first) ?? '', second, at);
    return record;
  }
  scope.trace.models.push(record.class);
  const isChange = noteRecordChange(site, tablesOfRecord(knowledge, record), record);
  if (/^((force)?[fF]ill|update(Quietly|OrFail)?|newInstance)$/.test(name)) {
    if (args.length > 0) writeColumns(site, { ...query, guarded: name !== 'forceFill' }, first);
    return record;
  }
  if (name.startsWith('load')) {
    loadRelations(site, query);
    return record;
  }
  if (isChange && !name.includes('crement')) return FOREIGN;
  if (PACKAGE_WRITE.test(name) && hasPackageMethods(site, record)) {
    const tables = PACKAGE_TABLES.find(([method]) => method.test(name))?.[1] ?? [];
    if (tables.length > 0 && tables.every((table) => knowledge.columnsOf(table))) noteChange(site, { tables }, 'save');
    else scope.trace.unread.push({ ...at, what: `what a package's ${name}() writes` });
    return undefined;
  }
  return mayComeFromPackage(site, record) ? undefined : callQuery(site, query);
}

/** `$post->tags()`, from a package's trait, is a relation to some other table, and no query of this one. */
const mayComeFromPackage = (site: Site, record: Instance): boolean =>
  site.args.length === 0 && !STARTS_QUERY.test(site.name) && hasPackageMethods(site, record);

function hasPackageMethods({ tracer, name }: Site, record: Instance): boolean {
  const { codebase } = tracer.knowledge;
  const model = codebase.find(record.class);
  if (!model || codebase.method(model, `scope${name}`)) return false;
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
  return { ...query, owner: { kind: 'instance', class: owner.class, isNew: owner.isNew } };
}
