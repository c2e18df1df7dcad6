import { textOf } from '../evaluate/values.ts';
import { writeColumn } from '../framework/columns.ts';
import type { Node } from '../php/ast.ts';
import { emptyData } from '../tracer/data.ts';
import { type Data, FOREIGN, type Input, type Shape } from '../tracer/shapes.ts';
import { isSubmitted, neverNull, rulesOfField } from './field-rules.ts';
import type { Part } from './parts.ts';
import { changeRecord, changeTable, type Place, runClosure } from './place.ts';

/** The tables that the fields of Spatie's plugins write. */
const PLUGIN_TABLES = new Map([
  ['SpatieMediaLibraryFileUpload', ['media']],
  ['SpatieTagsInput', ['tags', 'taggables']],
]);

/** The relation that a part shows or saves. `relationship()` with no name takes the part's own. */
export function relationNamedBy(part: Part): string | undefined {
  const call = part.last('relationship');
  return call && (textOf(call.named.get('name') ?? call.args[0]) ?? part.name);
}

/** The fields, and the layouts that stand for a related record or for one column. */
function fieldsIn(place: Place, parts: Part[], operation: string): Part[] {
  return parts.flatMap((part) => {
    if (part.role !== 'field' && part.role !== 'layout') return [];
    for (const at of part.unknown) place.scope.trace.unread.push({ ...at, what: `computed fields in ${at.file}` });
    if (
      part.role === 'field' ||
      part.last('relationship') ||
      (part.last('statePath') && !/^(Form|Schema)$/.test(part.type))
    )
      return part;
    return isSubmitted(part, operation) ? fieldsIn(place, part.children, operation) : [];
  });
}

/** `getState()`: applies the fields' rules, and gives their values. */
export function submit(place: Place, parts: Part[], operation: string, path = ''): Data {
  const data = emptyData();
  for (const field of fieldsIn(place, parts, operation)) {
    const name = field.role === 'field' ? field.name : (textOf(field.value('statePath')) ?? '');
    const isSavedApart =
      PLUGIN_TABLES.has(field.type) ||
      (field.last('relationship') && (field.type !== 'Select' || field.is('multiple')));
    if (!name || isSavedApart || field.type === 'MorphToSelect' || !isSubmitted(field, operation)) continue;
    const input: Input = { kind: 'input', path: path + name };
    const isEntered =
      field.role === 'field' &&
      !/^(Hidden|ViewField)$/.test(field.type) &&
      !field.is('disabled') &&
      !field.is('readOnly');
    if (isEntered) applyRules(place, field, input);
    const converter = field.value('dehydrateStateUsing', 'mutateDehydratedStateUsing');
    runClosure(place, converter, { state: input });
    const [key = name, inner] = name.split('.');
    data.entries.set(key, { shape: converter || inner || !isEntered ? FOREIGN : input, at: field.at });
  }
  return data;
}

export function applyRules({ tracer: { knowledge }, scope, model }: Place, field: Part, input: Input): void {
  const { file, line } = field.at;
  const literal = (value: string): Node => ({ kind: 'literal', value, line });
  const items = rulesOfField(knowledge.codebase, field, knowledge.model(model)?.table).map((rule) => ({
    value: literal(rule),
    line,
  }));
  const filled = neverNull(field);
  scope.trace.validations.push({
    file,
    line,
    data: { kind: 'input', path: input.path.slice(0, -field.name.length).replace(/\.$/, '') },
    rules: { kind: 'array', items: [{ key: literal(field.name), value: { kind: 'array', items }, line }] },
    scope: { file, variables: new Map() },
    neverNull: filled && new Map([[input.path, filled]]),
  });
}

/** `saveRelationships()`: what the fields store outside the record's own values. */
export function saveRelations(outer: Place, parts: Part[], operation: string, path = ''): void {
  const { knowledge } = outer.tracer;
  for (const field of fieldsIn(outer, parts, operation)) {
    const place = { ...outer, at: field.at };
    const name = relationNamedBy(field);
    const relation = name === undefined ? undefined : knowledge.relation(place.model, name);
    const custom = field.value('saveRelationshipsUsing');
    const input: Shape = { kind: 'input', path: path + field.name };
    if (field.is('disabled') === true || field.is('hidden') === true) continue;
    if (custom !== undefined) runClosure(place, custom, { state: input });
    else if (field.own && knowledge.codebase.method(field.own.of, 'saveRelationships'))
      place.scope.trace.unread.push({ ...field.at, what: `what ${field.own.of.name} saves` });
    else if (PLUGIN_TABLES.has(field.type))
      for (const table of PLUGIN_TABLES.get(field.type) ?? []) changeTable(place, table);
    else if (name !== undefined && !relation)
      place.scope.trace.unread.push({ ...field.at, what: `the table behind relation ${name}` });
    else if (relation && (field.role === 'layout' || field.children.some(({ role }) => role !== 'action'))) {
      const related = { ...place, model: relation.model };
      const inner = `${path}${name}.`;
      const data = submit(related, field.children, operation, inner);
      const mutator = field.value('mutateRelationshipDataBeforeCreateUsing', 'mutateRelationshipDataBeforeSaveUsing');
      changeRecord(related, 'save', mutator ? runClosure(related, mutator, { data }) : data);
      if (relation.through) changeTable(place, relation.through);
      saveRelations(related, field.children, operation, inner);
    } else if (relation?.through) changeTable(place, relation.through);
    else if (relation?.kind === 'belongsTo' && relation.foreignKey)
      writeColumn(
        place,
        { tables: knowledge.tablesOf(place.model ?? ''), model: place.model },
        relation.foreignKey,
        input,
      );
    else if (relation) changeTable(place, knowledge.model(relation.model)?.table);
  }
}
