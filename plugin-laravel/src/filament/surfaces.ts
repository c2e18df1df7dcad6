import type { Context, Location } from 'webscope/plugin';
import {
  Closure,
  Either,
  Instance,
  type Invocation,
  Opaque,
  PhpArray,
  textOf,
  type Value,
} from '../evaluate/values.ts';
import { type Component, componentsOf, isFilament } from '../livewire/components.ts';
import { RELATION } from '../models/relations.ts';
import type { PhpClass } from '../php/ast.ts';
import { shortName } from '../php/names.ts';
import { callsIn, classNamedBy, stringOf } from '../php/walk.ts';
import { type Panel, panelsOf } from './panels.ts';
import { argumentsOf, Part } from './parts.ts';
import type { Reader } from './reader.ts';

/** What Filament draws for one component: a page, a relation manager, a widget, or any that has a form or a table. */
export interface Surface {
  component: Component;
  /** Filament's class that it extends, such as `EditRecord`. */
  kind: string;
  resource?: PhpClass;
  /** Stands for the save that it inherits: the line that names its resource, or that has its form. */
  saveAt: Location;
  /** The keys of the resource's pages. An action that has a page of its own is only a link. */
  pages: string[];
  /** The class of its record, or of the owner of the records that it manages. */
  model?: string;
  /** The owner's relation that it manages. */
  relation?: string;
  /** By the property that gives each. */
  forms: Map<string, Part>;
  table?: Part;
  /** Holds its other actions, and its infolist. */
  rest: Part;
  /** The classes of the relation managers and widgets on it. */
  children: string[];
  /** The class that a `query()` or a `model()` names, for the parts that have one. */
  models: Map<Part, string>;
}

/** What a page is, by the panel's setting that names it, though a plugin's class may stand between. */
const PANEL_PAGES = new Map([
  ['registration', 'Register'],
  ['profile', 'EditProfile'],
  ['tenantRegistration', 'RegisterTenant'],
  ['tenantProfile', 'EditTenantProfile'],
]);
const SHOWS_TABLE = /^(ListRecords|ManageRecords)$/;
const SHOWS_RECORD = /^(EditRecord|ViewRecord)$/;
const TAKES_SCHEMA = /^Filament\\.*\\(Form|Schema|Infolist)$/;

export const surfacesOf = (context: Context) => context.cached(findSurfaces);

async function findSurfaces(context: Context): Promise<Map<Component, Surface>> {
  const [components, { panels, reader }] = await Promise.all([componentsOf(context), panelsOf(context)]);
  const { codebase } = reader;
  const usesFilament = ({ class: declared }: Component) =>
    codebase
      .lineage(declared)
      .some(({ declaration }) => declaration.traits.some((name) => name.startsWith('Filament\\')));
  const surfaces = new Map<Component, Surface>();
  const extending = components.all.length > 0 ? codebase.filesWith('macros') : [];
  for (const { methods } of codebase.files(extending).flatMap(({ classes }) => classes))
    for (const {
      name,
      receiver,
      args: [called, body],
    } of [...methods.values()].flatMap((method) => callsIn(method.body)))
      if (name === 'macro' && body?.kind === 'closure' && classNamedBy(receiver)?.startsWith('Filament\\'))
        reader.parts.macros.set(stringOf(called) ?? '', body.fn);
  for (const component of components.all.filter(
    (each) => isFilament(each) || usesFilament(each) || /Filament/.test(each.base),
  ))
    surfaces.set(component, describe(reader, panels, component));
  // A relation manager's owner is the record of the page that shows it.
  for (const { model, children } of surfaces.values())
    for (const child of children.flatMap((name) => components.ofClass(name) ?? [])) {
      const surface = surfaces.get(child);
      if (surface?.relation) surface.model ??= model;
    }
  return surfaces;
}

function describe(reader: Reader, panels: Panel[], component: Component): Surface {
  const { codebase, evaluator, parts } = reader;
  const { class: declared } = component;
  const isNamedBy = ({ args }: Invocation) => args.includes(declared.name);
  const panel = panels.find(({ settings }) => settings.calls.some(isNamedBy));
  const kind = PANEL_PAGES.get(panel?.settings.calls.find(isNamedBy)?.name ?? '') ?? shortName(component.base);
  const self = new Instance(declared);
  const at = { file: declared.file, line: declared.line };
  const resource = reader.classAt(declared, 'resource');
  const relation = textOf(reader.setting(declared, 'relationship'));
  const related = reader.classAt(declared, 'relatedResource');
  const source = relation ? related : resource;

  const build = (type: string, method: string, from: PhpClass | false | undefined): Part | undefined => {
    const part = new Part(`Filament\\${type}`, at);
    const isOwn = codebase.method(declared, method) !== undefined;
    // A page's table adds to its resource's; its form stands in for it.
    const inherited = from && (!isOwn || (type === 'Table' && relation)) && evaluator.results(from, method, [part]);
    const results = evaluator.results(self, method, [part]) ?? inherited;
    if (!results) return undefined;
    if (results.every((result) => result instanceof Opaque && !(result instanceof Either))) part.unknown.push(at);
    return parts.expand(part);
  };
  const gather = (type: string, methods: string[]): Part => {
    const part = new Part(`Filament\\${type}`, at);
    for (const method of methods)
      for (const result of evaluator.results(self, method) ?? [])
        part.children.push(...parts.within(result, part, codebase.method(declared, method)?.declaration ?? at));
    return part;
  };

  const methods = codebase.methodsOf(declared).map(({ declaration }) => declaration);
  const named = (pattern: RegExp) =>
    methods.flatMap(({ name, parameters }) => (pattern.test(name) && parameters.length === 0 ? name : []));
  const forms = new Map<string, Part>();
  const listed = gather('Schema', named(/^get(Steps|FormSchema)$/));
  const main = listed.children.length > 0 ? listed : build('Schema', 'form', kind !== 'Page' && source);
  if (main) forms.set('form', main);
  for (const { name, parameters } of methods) {
    const form = name !== 'form' && TAKES_SCHEMA.test(parameters[0]?.type?.name ?? '') && build('Schema', name, false);
    if (form) forms.set(name, form);
  }
  const rest = gather(
    'Page',
    named(/^get(Header|Form|Table\w*|Footer)?Actions$|^getTable(Columns|Filters)$|^(?!get)\w+Action$/),
  );
  const infolist = kind === 'ViewRecord' && !forms.has('infolist') && build('Schema', 'infolist', resource);
  if (infolist) rest.children.push(infolist);
  const table = build('Table', 'table', (SHOWS_TABLE.test(kind) || Boolean(relation)) && source);

  const lists: (Value | undefined)[] = [];
  for (const method of named(/^get(\w*Widgets|RelationManagers)$/))
    lists.push(...(evaluator.results(self, method) ?? []));
  if (resource && SHOWS_RECORD.test(kind) && !codebase.method(declared, 'getRelationManagers'))
    lists.push(...(evaluator.results(resource, 'getRelations') ?? []));
  const showsPanelWidgets = kind === 'Dashboard' && !codebase.method(declared, 'getWidgets');
  const all = [rest, ...forms.values(), ...(table ? [table] : [])].flatMap((part) => part.all());
  const models = new Map<Part, string>();
  for (const part of all) {
    const given =
      part.type === 'Table' ? part.value('query', 'relationship') : part.value('model', 'record', 'importer');
    const model = modelIn(
      reader,
      given ?? (part.type === 'Table' ? evaluator.results(self, 'getTableQuery')?.at(-1) : undefined),
    );
    if (model) models.set(part, model);
  }
  return {
    component,
    kind,
    resource,
    saveAt: { ...at, line: (declared.properties.get('resource') ?? declared.methods.get('form') ?? at).line },
    pages: source ? reader.pagesOf(source).map(({ key }) => key) : [],
    model: resource
      ? reader.modelOf(resource)
      : kind.includes('Tenant')
        ? textOf(panel?.settings.value('tenant'))
        : undefined,
    relation,
    forms,
    table,
    rest,
    children: [
      ...[...lists, ...all.filter(({ type }) => type === 'Livewire')].flatMap(classesIn),
      ...panels.flatMap(({ pages, widgets }) => (showsPanelWidgets && pages.includes(declared.name) ? widgets : [])),
    ],
    models,
  };
}

/** `Manager::class`, `Manager::make([…])` and groups of them. */
function classesIn(value: Value | undefined): string[] {
  if (value instanceof PhpArray) return value.values.flatMap(classesIn);
  if (value instanceof Either) return value.options.flatMap(classesIn);
  if (value instanceof Part) return value.calls.flatMap(argumentsOf).flatMap(classesIn);
  const name = value instanceof Opaque ? value.origin : textOf(value);
  return name?.includes('\\') ? [name] : [];
}

/** The class behind a name, a record, a query, an importer, or a closure that gives one of them. */
function modelIn(reader: Reader, value: Value | undefined): string | undefined {
  if (value instanceof Closure) return modelIn(reader, reader.evaluator.callClosure(value, []));
  if (value instanceof Either) return modelIn(reader, value.options[0]);
  const [first] = value instanceof Opaque ? value.calls : [];
  if (first && RELATION.test(first.name)) return textOf(first.args[0]);
  const name = value instanceof Instance ? value.of.name : value instanceof Opaque ? value.origin : textOf(value);
  const found = name ? reader.codebase.find(name) : undefined;
  return found && reader.codebase.foreignParent(found)?.endsWith('\\Importer')
    ? textOf(reader.setting(found, 'model'))
    : found?.name;
}
