import { metaOption } from '../django/apps.ts';
import { addTo } from '../index-by.ts';
import { inputFields } from '../inputs/fields.ts';
import { inputKindOf } from '../inputs/input.ts';
import { chosenLinks } from '../inputs/model-forms.ts';
import { memoize } from '../memoize.ts';
import { isA, methodOf } from '../resolve/classes.ts';
import { type Class, textsOf, type Value } from '../resolve/values.ts';
import type { Entity, Link, Schema } from '../schema/entity.ts';
import { subjectOf } from './conventions.ts';
import { runFieldHooks } from './library-hooks.ts';
import { unknownBaseOf } from './packages.ts';
import { mapping, rowOf, type Shape } from './shapes.ts';
import { fire, notify, type Receiver } from './signals.ts';
import type { Walk } from './walk.ts';

/** A statement that passes by the model's own methods and signals. */
export function writeRows(entity: Entity, { trace }: Walk): void {
  trace.entities.add(entity);
  for (const table of tablesOf(entity)) trace.writes.add(table);
}

const tablesOf = (entity?: Entity): string[] =>
  entity ? [entity.table, ...tablesOf(entity.parent), ...tablesOf(entity.history)] : [];

export function saveRow(entity: Entity, walk: Walk): void {
  writeRows(entity, walk);
  if (entity.label) runMethod(entity.source, 'save', rowOf(entity), walk);
  if (entity.label) runFieldHooks(entity, walk);
  fire('save', entity, walk);
  if (entity.source?.kind === 'class') doubtBase(entity.source, walk);
}

function doubtBase(cls: Class, walk: Walk): void {
  const base = unknownBaseOf(cls);
  if (base) walk.doubt('likely', { what: `the base class ${base}`, site: { file: cls.file, node: cls } });
}

/** With the rows that go with it, and those that lose their key to it. */
export function deleteRows(entity: Entity, walk: Walk): void {
  const referring = referringTo(walk.tracer.schema);
  walk.trace.entities.add(entity);
  const deleted = new Set([entity]);
  for (const gone of deleted) {
    for (const table of tablesOf(gone)) walk.trace.writes.add(table);
    fire('delete', gone, walk);
    for (const link of gone.links.values()) {
      if (link.through) writeTable(link.through, walk);
      if (link.cascades && link.target) deleted.add(link.target);
      // SQLAlchemy clears the key of the children that it does not delete.
      else if (!gone.label && link.many && !link.through && link.target) walk.trace.writes.add(link.target.table);
    }
    for (const { other, onDelete } of referring.get(gone.table) ?? []) {
      if (onDelete === 'cascade') deleted.add(other);
      else if (onDelete.startsWith('set')) walk.trace.writes.add(other.table);
    }
  }
}

/** By table, the entities that have a key to it. */
const referringTo = memoize(({ entities }: Schema) => {
  const referring = new Map<string, { other: Entity; onDelete: string }[]>();
  for (const other of entities.filter(({ sharesTable }) => !sharesTable)) {
    for (const { column } of other.fields.values()) {
      const { table, onDelete } = column.references ?? {};
      if (table && onDelete) addTo(referring, table, { other, onDelete });
    }
  }
  return referring;
});

export function writeTable(name: string, walk: Walk): void {
  const entity = walk.tracer.schema.first.table.get(name);
  for (const table of [name, ...tablesOf(entity)]) walk.trace.writes.add(table);
}

/** Adding to a relation or taking from it changes its link table, or else the key in the other side's rows. */
export function writeLink(link: Link, walk: Walk): void {
  if (link.through) writeTable(link.through, walk);
  if (link.isThroughUnknown) walk.doubt('sure');
  // Tags are given by name, and the new ones are created.
  if (link.target && (!(link.through || link.isThroughUnknown) || link.kind === 'TaggableManager'))
    writeRows(link.target, walk);
  // Its sender is spelled `Model.field.through`.
  const isHeard = ({ signal, sender }: Receiver) =>
    signal === 'm2m_changed' &&
    (sender?.kind !== 'member' ||
      sender.of.kind !== 'made' ||
      (sender.of.file === link.file && sender.of.line === link.line));
  if (link.through) notify(isHeard, { args: [], keywords: mapping() }, walk);
}

export function runMethod(owner: Value | undefined, name: string, self: Shape, { tracer, trace }: Walk): boolean {
  const func = owner?.kind === 'class' ? methodOf(owner, name) : undefined;
  if (func) trace.calls.add(tracer.trace(func, self));
  return func !== undefined;
}

/** What the library's `save()` of a model form or a serializer does. `step` is the method or action that asked for it. */
export function saveInput(cls: Class, step: string, walk: Walk): void {
  const entity = subjectOf(cls, walk.tracer);
  const steps = /post|create/i.test(step)
    ? ['create']
    : /put|patch|update/i.test(step)
      ? ['update']
      : ['create', 'update'];
  const isSerializer = inputKindOf(cls) === 'serializer';
  const ran = steps.filter((name) => isSerializer && runMethod(cls, name, walk.tracer.instantiate(cls), walk));
  if (entity) saveRow(entity, walk);
  if (entity) saveLinks(cls, entity, walk);
  else if (ran.length === 0 && (!methodOf(cls, 'save') || metaOption(cls, 'model'))) walk.doubt('sure');
  doubtBase(cls, walk);
  for (const { nested } of isA(cls, /^drf_writable_nested\./) ? inputFields(cls, walk.tracer.schema) : [])
    if (nested && nested.cls !== cls) saveInput(nested.cls, '', walk);
}

export function saveLinks(cls: Class, entity: Entity, walk: Walk): void {
  const option = (name: string) => metaOption(cls, name);
  if (!option('fields') && !option('exclude')) return;
  const isSerializer = inputKindOf(cls) === 'serializer';
  const accepted = inputFields(cls, walk.tracer.schema).map(({ attribute }) => attribute);
  const isDeclared = (name: string) => cls.lineage.some((base) => base.kind === 'class' && base.scope.own(name));
  const isReadOnly = (name: string) =>
    isSerializer &&
    (textsOf(option('read_only_fields')).includes(name) || (isDeclared(name) && !accepted.includes(name)));
  for (const link of chosenLinks(entity, option)) if (!isReadOnly(link.name)) writeLink(link, walk);
  if (textsOf(option('fields')).some((name) => isLibraryRelation(entity, name))) walk.doubt('sure');
}

/** A manager that a library adds to each row, such as one for tags or translations, writes tables of its own. */
export function isLibraryRelation({ source, fields, links }: Entity, name: string): boolean {
  if (source?.kind !== 'class' || fields.has(name) || links.has(name)) return false;
  return source.lineage.some((base) => base.kind === 'class' && base.scope.own(name)?.kind === 'made');
}
