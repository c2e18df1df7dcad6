import { Closure, textOf } from '../evaluate/values.ts';
import { writeColumn, writeColumns } from '../framework/columns.ts';
import type { Action } from '../livewire/actions.ts';
import { callsIn } from '../php/walk.ts';
import { FOREIGN, type Input, type Shape } from '../tracer/shapes.ts';
import { applyRules, saveRelations, submit } from './forms.ts';
import { modelAround, modelsIn } from './models.ts';
import { SAVES, savePage } from './pages.ts';
import type { Part } from './parts.ts';
import { changeRecord, changeTable, type Place, recordOf, runClosure } from './place.ts';
import type { Surface } from './surfaces.ts';

const EDITS_IN_PLACE = /^(Toggle|TextInput|Select|Checkbox)Column$/;
const MAY_WRITE = /^(save|update|create|delete|sync|attach|detach|\w+OrCreate)/;
const BUILT_IN =
  /^(Create|Edit|Delete|ForceDelete|Restore|Replicate|Attach|Detach|Associate|Dissociate|Import|Export)(Bulk)?Action$/;
const MUTATORS = ['mutateFormDataUsing', 'mutateDataUsing'];

const lowerFirst = (text: string): string => text.replace(/^./, (letter) => letter.toLowerCase());

/** What can be pressed on a surface and reaches the server, each as an action of its component. */
export function actionsOn(surface: Surface): Action[] {
  const actions: Action[] = [];
  const add = (wanted: string, part: Pick<Part, 'at'>, run: (place: Place) => void) => {
    let name = wanted;
    for (let count = 2; actions.some((each) => each.name === name); count++) name = `${wanted}#${count}`;
    const { file, line } = part.at;
    const at = { file, line };
    actions.push({
      name,
      ...at,
      events: [],
      offered: at,
      run: (tracer, scope) =>
        run({ tracer, scope, at, model: modelsIn(tracer, surface).get(part as Part) ?? modelAround(tracer, surface) }),
    });
  };

  const save = SAVES.get(surface.kind);
  if (save) add(save, { at: surface.saveAt }, (place) => savePage(place, surface));
  const hasOwnForm = !surface.table || !surface.resource;
  const offersForm = (part: Part) =>
    part.type !== 'ViewAction' && /^(Create|Edit)Action$/.test(part.type) && !isLink(surface, part);
  const roots = [surface.rest, ...(surface.table ? [surface.table] : [])];
  const showsForms = hasOwnForm || roots.some((root) => root.all().some(offersForm));
  for (const part of [...roots, ...(showsForms && surface.kind !== 'ViewRecord' ? surface.forms.values() : [])].flatMap(
    (root) => root.all(),
  )) {
    const { role, type, name } = part;
    if (role === 'action' && !isLink(surface, part)) {
      const verb = BUILT_IN.exec(type);
      const method = textOf(part.value('action', 'submit'));
      const isPlugins = !part.className.startsWith('Filament\\');
      const label = name || lowerFirst(type.replace(/Action$/, ''));
      if (method) actions.push({ name: method.replace(/\(.*/s, ''), ...part.at, events: [], offered: part.at });
      else if (verb || isPlugins || part.last('action', 'using'))
        add(label, part, (place) => runAction(place, surface, part));
    } else if (EDITS_IN_PLACE.test(type) && part.is('disabled') !== true)
      add(`column.${name}`, part, (place) => editColumn(place, part));
    else if (type === 'Table' && part.last('reorderable'))
      add('reorder', part, (place) => {
        const tables = place.tracer.knowledge.tablesOf(place.model ?? '');
        const at = part.last('reorderable')?.at ?? place.at;
        writeColumn({ ...place, at }, { tables }, textOf(part.value('reorderable')) ?? '', FOREIGN);
        changeTable(place, tables[0]);
      });
    for (const [call, form] of part.optionForms)
      if (call !== 'blocks')
        add(`${name}.${call.replace(/Form$/, '')}`, part, (place) => saveOption(place, surface, part, call, form));
    const hook = role === 'field' ? part.value('afterStateUpdated') : undefined;
    if (hook instanceof Closure && callsIn(hook.fn.body).some((call) => MAY_WRITE.test(call.name)))
      add(`${name}.updated`, part, (place) => runClosure(place, hook, { state: { kind: 'input', path: name } }));
  }
  return actions;
}

function isLink({ pages, kind }: Surface, action: Part): boolean {
  if (action.last('url') && action.value('url') !== null) return true;
  const page = /^(Create|Edit)Action$/.exec(action.type)?.[1]?.toLowerCase();
  return page !== undefined && pages.includes(page) && kind !== 'ManageRecords' && !action.last('url', 'model');
}

function runAction(place: Place, surface: Surface, action: Part): void {
  const { knowledge } = place.tracer;
  const verb = BUILT_IN.exec(action.type)?.[1] ?? '';
  const operation = verb.toLowerCase() || action.name;
  const own = action.children.filter(({ role }) => role !== 'action');
  const main = surface.forms.get('form');
  const form = own.length > 0 || !main || !/^(Create|Edit)$/.test(verb) ? own : [main];
  for (const at of action.unknown) place.scope.trace.unread.push({ ...at, what: `computed fields in ${at.file}` });
  let data: Shape = submit(place, form, operation);
  if (action.last(...MUTATORS)) data = runClosure(place, action.value(...MUTATORS), { data });
  for (const hook of ['before', 'after', 'beforeReplicaSaved', 'afterFormValidated'])
    runClosure(place, action.value(hook), { data });
  saveRelations(place, form, operation);

  const custom = action.value('action', 'using');
  const relation = knowledge.relation(surface.model, surface.relation ?? '');
  const pivot = relation?.kind.includes('Through') ? undefined : relation?.through;
  const fillPivot = () => {
    changeTable(place, pivot);
    if (pivot) writeColumns(place, { tables: [pivot] }, data);
  };
  if (custom instanceof Closure)
    runClosure(place, custom, { data, ownerRecord: recordOf({ ...place, model: surface.model }) });
  else if (custom !== undefined || !verb)
    place.scope.trace.unread.push({ ...action.at, what: `what ${action.type} does` });
  else if (verb === 'Create' || verb === 'Edit') {
    changeRecord(place, verb === 'Create' ? 'create' : 'update', data);
    const keys = data?.kind === 'data' ? [...data.entries.keys()] : [];
    if (pivot && (verb === 'Create' || keys.some((key) => knowledge.columnsOf(pivot)?.has(String(key))))) fillPivot();
  } else if (verb === 'Attach' || verb === 'Detach') fillPivot();
  else if (verb === 'Export') changeTable(place, 'exports');
  else if (verb === 'Import') {
    for (const table of ['imports', 'failed_import_rows']) changeTable(place, table);
    changeRecord(place, 'save');
  } else if (verb === 'Replicate') changeRecord(place, 'create', data);
  else
    changeRecord(
      place,
      verb === 'Delete' ? 'delete' : verb === 'ForceDelete' ? 'forceDelete' : verb === 'Restore' ? 'restore' : 'update',
    );
}

function editColumn(place: Place, column: Part): void {
  const { knowledge } = place.tracer;
  const state: Input = { kind: 'input', path: column.name };
  for (const hook of ['beforeStateUpdated', 'afterStateUpdated', 'updateStateUsing'])
    runClosure(place, column.value(hook), { state });
  if (column.last('updateStateUsing')) return;
  const steps = column.name.split('.');
  const model = steps.slice(0, -1).reduce((owner, step) => knowledge.relation(owner, step)?.model, place.model);
  if (column.type === 'TextInputColumn') applyRules({ ...place, model }, column, state);
  writeColumn(place, { tables: knowledge.tablesOf(model ?? ''), model }, steps.at(-1) ?? '', state);
  changeRecord({ ...place, model }, 'update');
}

/** The form that a select opens to make or change one of its options. */
function saveOption(outer: Place, surface: Surface, select: Part, call: string, form: Part[]): void {
  const place = { ...outer, model: form[0] && modelsIn(outer.tracer, surface).get(form[0]) };
  const isNew = call !== 'editOptionForm';
  const data = submit(place, form, isNew ? 'createOption' : 'editOption');
  const custom = select.value(isNew ? 'createOptionUsing' : 'updateOptionUsing');
  if (custom) runClosure(outer, custom, { data });
  else changeRecord(place, isNew ? 'create' : 'update', data);
  saveRelations(place, form, 'createOption');
}
