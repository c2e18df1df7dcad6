import { inputFields } from '../inputs/fields.ts';
import { inputKindOf } from '../inputs/input.ts';
import { declaredIn, inherited } from '../resolve/classes.ts';
import { type Class, locationOf, textOf, textsOf, type Value } from '../resolve/values.ts';
import type { Entity } from '../schema/entity.ts';
import type { Expression } from '../syntax/nodes.ts';
import { readLookup } from './queries.ts';
import type { Site } from './shapes.ts';
import type { Walk } from './walk.ts';

const READING_OPTIONS =
  /^(list_(display(_links)?|filter|select_related)|(search|ordering|filterset|filter|readonly|read_only)_fields|ordering|date_hierarchy|(lookup|slug)_field|get_latest_by|unique_together|indexes|constraints|order_with_respect_to)$/;
const EDITING_OPTIONS = /^(fields|fieldsets|list_editable)$/;

/** The columns that the options of a view, a form, a serializer, an admin class or a model's `Meta` name. */
export function noteOptionUses(cls: Class, entity: Entity, walk: Walk): void {
  const meta = cls.scope.own('Meta');
  const kind = inputKindOf(cls);
  const accepted = inputFields(cls, walk.tracer.schema);
  const readOnly = textsOf(inherited(cls, 'readonly_fields'));
  const isFilter = meta?.kind === 'class' && !kind;
  const listed = new Set<string>();
  for (const { name: option, value, statement, file, line } of declaredIn(
    meta?.kind === 'class' ? [meta, cls] : [cls],
  )) {
    const isEditing = EDITING_OPTIONS.test(option);
    const source =
      value?.kind === 'made' ? textOf(value.kwargs.get('source') ?? value.kwargs.get('field_name')) : undefined;
    if (source) readLookup(entity, source.replaceAll('.', '__'), { file, node: { line } }, walk);
    if (!statement?.value || !(isEditing || READING_OPTIONS.test(option))) continue;
    for (const [name, site] of namesIn(statement.value, value, file)) {
      const isWritten =
        isEditing &&
        (kind ? accepted.some(({ field, table }) => field === name && table) : !isFilter && !readOnly.includes(name));
      // A serializer's own field of that name may take its value from anywhere.
      const own = kind === 'serializer' ? inherited(cls, name) : undefined;
      if (own?.kind === 'made' && (own.kwargs.has('source') || inherited(cls, `get_${name}`))) continue;
      listed.add(name);
      if (isWritten) walk.use(entity, name, 'write', site);
      if (!isWritten || kind === 'serializer') readLookup(entity, name, site, walk);
    }
  }
  // `fields = '__all__'` and `exclude` take columns without naming them.
  const site = { file: cls.file, node: locationOf(meta?.kind === 'class' ? meta : cls) };
  for (const { attribute, table } of meta ? accepted : []) {
    if (!table || listed.has(attribute)) continue;
    walk.use(entity, attribute, 'write', site);
    if (kind === 'serializer') walk.use(entity, attribute, 'read', site);
  }
}

/** The strings in an option, each at its own line where the source spells it out. */
function namesIn(node: Expression, value: Value | undefined, file: string): [string, Site][] {
  const spelled = (part: Expression): [string, Site][] => {
    if (part.kind === 'literal') return [[String(part.value), { file, node: part }]];
    if (part.kind === 'list') return part.items.flatMap(spelled);
    if (part.kind === 'binary') return [part.left, part.right].flatMap(spelled);
    if (part.kind === 'call')
      return part.args.flatMap(({ name, value: inner }) => (name === 'fields' ? spelled(inner) : []));
    if (part.kind !== 'dict') return [];
    return part.entries.flatMap(({ key, value: inner }) =>
      spelled(key?.kind === 'literal' && key.value !== 'fields' ? key : inner),
    );
  };
  const found = spelled(node);
  const elsewhere = textsOf(value).filter((name) => !found.some(([text]) => text === name));
  return [...found, ...elsewhere.map((name): [string, Site] => [name, { file, node }])];
}
