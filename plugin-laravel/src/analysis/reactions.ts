import type { Route } from 'webscope/plugin';
import { packageTraitsOf } from '../models/package-traits.ts';
import type { Call, Node, PhpClass } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import { type FilesNaming, filesNaming } from '../php/files-naming.ts';
import { shortName } from '../php/names.ts';
import { attributesNamed, callsIn, classNamedBy, itemsOf, stringOf } from '../php/walk.ts';
import { camel } from '../php/words.ts';
import { type Change, listed, type Trace } from '../tracer/scope.ts';
import type { Shape } from '../tracer/shapes.ts';
import type { Tracer } from '../tracer/tracer.ts';
import { byPlace, type Callee, calleesOf, methodOf, partsOfCallable, traceCallee } from './callees.ts';
import { Gates, gateFilesAmong } from './gates.ts';

const BY_CONVENTION = /(^|\/)(Listeners|Policies)\//;
const HANDLES = /^(handle\w*|__invoke|on[A-Z]\w*)$/;

const SAVED = ['saving', 'saved'];
const [CREATED, UPDATED, DELETED] = [
  ['creating', 'created'],
  ['updating', 'updated'],
  ['deleting', 'deleted'],
];
const EVENTS: Record<Change['how'], string[]> = {
  create: [...SAVED, ...CREATED],
  update: [...SAVED, ...UPDATED],
  save: [...SAVED, ...CREATED, ...UPDATED],
  delete: [...DELETED, 'trashed'],
  forceDelete: [...DELETED, 'forceDeleting', 'forceDeleted'],
  restore: [...SAVED, ...UPDATED, 'restoring', 'restored'],
};

/** The files that may register something for a model or an event, and those that may define a gate. */
export type Registrars = Record<'class' | 'gate', FilesNaming>;

export function registrarsOf(codebase: Codebase): Registrars {
  const conventional = codebase.phpFiles.filter((file) => BY_CONVENTION.test(file));
  const paths = [...new Set([...codebase.filesWith('registrars'), ...conventional])];
  return { class: filesNaming(codebase, paths), gate: gateFilesAmong(codebase, paths) };
}

/** What Laravel runs because of a handler: observers, model events, listeners, policies and gates. */
export class Reactions {
  /** The registrars that were read. */
  readonly files = new Set<string>();
  private readonly subjects = new Set<string>();
  /** By event, and by `Model event`. */
  private readonly callees = new Map<string, Callee[]>();
  /** The same keys, where something is registered that is not in the project. */
  private readonly foreign = new Set<string>();
  private readonly gates: Gates;
  private readonly codebase: Codebase;

  constructor(
    private readonly tracer: Tracer,
    private readonly registrars: Registrars,
  ) {
    this.codebase = tracer.knowledge.codebase;
    this.gates = new Gates(tracer);
  }

  /** Adds them to an endpoint's trace, with those that they set off in turn. */
  follow(root: Trace, route: Route): void {
    const done = new Set<string>();
    const miss = (what: string) => root.unread.push({ file: route.file, line: route.line, what });
    const run = (key: string, args: Shape[]) => {
      if (done.has(key)) return;
      done.add(key);
      if (this.foreign.has(key)) miss(`listeners of ${shortName(key)}`);
      root.callees.push(...(this.callees.get(key) ?? []).map((callee) => traceCallee(this.tracer, callee, args)));
    };
    const decide = (ability: string, model: string | undefined) => {
      const key = `can ${ability} ${model}`;
      if (done.has(key)) return;
      done.add(key);
      this.readRegistrars(this.registrars.gate(ability));
      // A parent's policy decides for its heirs.
      const subject = this.codebase.find(model);
      for (const { declaration } of subject ? this.codebase.lineage(subject) : [])
        if (declaration.kind === 'class') this.readRegistrars(this.registrars.class(declaration.name));
      const { traces, unread } = this.gates.decide(ability, model);
      root.callees.push(...traces);
      for (const what of unread) miss(what);
    };
    for (const [name = '', subject = ''] of (route.middleware ?? []).flatMap((each) =>
      each.startsWith('can:') ? [each.slice(4).split(',')] : [],
    )) {
      const named = this.tracer.knowledge.classes.find(
        ({ model }) => shortName(model.name).toLowerCase() === camel(shortName(subject)).toLowerCase(),
      );
      root.abilities.push({ name, model: named?.model.name });
    }
    for (let size = -1; size < done.size; ) {
      size = done.size;
      for (const { lists } of root.closure()) {
        if (!lists) continue;
        const { changes = [], events = [], abilities = [] } = lists;
        for (const { model } of [...changes, ...abilities]) this.readAbout(model);
        for (const event of events) this.readAbout(event);
        for (const { model, how } of changes)
          for (const event of model ? EVENTS[how] : [])
            run(`${model} ${event}`, [{ kind: 'instance', class: model ?? '' }]);
        for (const event of events) run(event, []);
        for (const { name, model } of abilities) decide(name, model);
      }
    }
    this.addPackageTraits(root, route);
  }

  /** A known log is believed only where a migration makes its table. */
  private addPackageTraits(root: Trace, { file, line }: Route): void {
    for (const { model, how } of listed(root.closure(), 'changes')) {
      const declared = this.codebase.find(model);
      for (const { name, events, table } of declared ? packageTraitsOf(this.codebase, declared) : []) {
        if (!events.some((event) => EVENTS[how].includes(event))) continue;
        if (table && this.tracer.knowledge.columnsOf(table)) {
          root.tables.push(table);
          root.changes.push({ table, how: 'create' });
        } else root.unread.push({ file, line, what: `what the trait ${shortName(name)} writes` });
      }
    }
  }

  /** The columns that a model's own events may set before it is saved. */
  setsBeforeSaving(model: string): Set<string> {
    this.readAbout(model);
    const callees = ['saving', 'creating', 'updating'].flatMap((event) => this.callees.get(`${model} ${event}`) ?? []);
    const traces = callees.flatMap((callee) =>
      traceCallee(this.tracer, callee, [{ kind: 'instance', class: model }]).closure(),
    );
    return new Set(traces.flatMap(({ overwritten }) => overwritten.map(({ column }) => column)));
  }

  /** Reads what is registered for a model or an event, when it is first met. */
  private readAbout(subject: string | undefined): void {
    if (!subject || this.subjects.has(subject)) return;
    this.subjects.add(subject);
    this.readRegistrars(this.registrars.class(subject));
    const model = this.tracer.knowledge.model(subject) && this.codebase.find(subject);
    if (model) this.readModel(model);
  }

  private readRegistrars(paths: string[]): void {
    const unread = paths.filter((file) => !this.files.has(file));
    for (const file of unread) this.files.add(file);
    for (const { file, classes, functions, body } of this.codebase.files(unread)) {
      for (const declared of classes) this.readRegistrar(declared);
      for (const code of [body, ...functions.map((fn) => fn.body)])
        for (const call of callsIn(code)) this.readCall(call, file);
    }
  }

  private add(key: string, callees: Callee[]): void {
    this.callees.set(key, [...(this.callees.get(key) ?? []), ...callees].sort(byPlace));
  }

  private addCallable(key: string, node: Node | undefined, within: PhpClass | undefined): void {
    const wrapped = node?.kind === 'call' && node.name === 'queueable' ? node.args[0] : node;
    const found = calleesOf(this.codebase, wrapped, within, 'handle');
    this.add(key, found);
    if (found.length === 0 && !partsOfCallable(wrapped).name?.startsWith('Illuminate\\')) this.foreign.add(key);
  }

  private addObserver(model: string, observers: Node | undefined): void {
    for (const node of itemsOf(observers)) {
      const observer = this.codebase.find(classNamedBy(node));
      if (!observer) this.foreign.add(`${model} saved`).add(`${model} deleted`);
      for (const event of new Set(Object.values(EVENTS).flat()))
        this.add(`${model} ${event}`, methodOf(this.codebase, observer, event));
    }
  }

  private readRegistrar(declared: PhpClass): void {
    const entriesOf = (name: string) => {
      const list = declared.properties.get(name)?.value;
      return (list?.kind === 'array' ? list.items : []).map(
        ({ key, value }) => [classNamedBy(key) ?? stringOf(key) ?? '', value] as const,
      );
    };
    for (const [event, listeners] of entriesOf('listen'))
      for (const each of itemsOf(listeners)) this.addCallable(event, each, declared);
    for (const [model, observers] of entriesOf('observers')) this.addObserver(model, observers);
    for (const [model, policy] of entriesOf('policies')) this.gates.addPolicy(model, policy);
    for (const fn of declared.methods.values()) {
      const event = HANDLES.test(fn.name) ? fn.parameters[0]?.type?.name : undefined;
      if (event && !this.tracer.knowledge.model(event)) this.add(event, [{ owner: declared, fn }]);
      for (const call of callsIn(fn.body)) this.readCall(call, declared.file, declared);
    }
  }

  private readCall(call: Call, file: string, within?: PhpClass): void {
    const { name, receiver, args } = call;
    const [first, second] = args;
    const named = classNamedBy(receiver) ?? '';
    if (name === 'observe' && this.tracer.knowledge.model(named)) this.addObserver(named, first);
    else if (name === 'listen' && first?.kind === 'closure')
      this.addCallable(first.fn.parameters[0]?.type?.name ?? '', first, within);
    else if (name === 'listen')
      for (const event of itemsOf(first)) this.addCallable(classNamedBy(event) ?? '', second, within);
    else this.gates.readCall(call, file, within);
  }

  private readModel(model: PhpClass): void {
    const { name } = model;
    for (const { declaration } of this.codebase.lineage(model)) {
      for (const { args } of attributesNamed(declaration, 'ObservedBy')) this.addObserver(name, args[0]);
      const boots = [...declaration.methods.values()].filter(
        (method) => method.isStatic && method.name.startsWith('boot'),
      );
      for (const call of boots.flatMap(({ body }) => callsIn(body))) {
        if (call.receiver?.kind !== 'class' || !['self', 'static', name].includes(call.receiver.name)) continue;
        if (call.name === 'observe') this.addObserver(name, call.args[0]);
        else if (/(ing|ed)$/.test(call.name)) this.addCallable(`${name} ${call.name}`, call.args[0], model);
      }
    }
    const mapped = this.codebase.property(model, 'dispatchesEvents')?.declaration.value;
    for (const { key, value } of mapped?.kind === 'array' ? mapped.items : []) {
      const event = classNamedBy(value) ?? '';
      this.readAbout(event);
      this.add(`${name} ${stringOf(key)}`, this.callees.get(event) ?? []);
    }
  }
}
