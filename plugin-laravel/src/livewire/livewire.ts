import { DIRECTIVE } from '../blade/compile.ts';
import { addRender, give } from '../framework/templates.ts';
import { refine, shapeOfType } from '../framework/types.ts';
import type { Fn } from '../php/ast.ts';
import type { Member } from '../php/codebase.ts';
import { inMethodName } from '../php/words.ts';
import { emptyData, fieldOf, pick } from '../tracer/data.ts';
import type { Library } from '../tracer/framework.ts';
import { type Scope, Trace } from '../tracer/scope.ts';
import { exactText, FOREIGN, type Instance, listOf, namesIn, type Shape, text } from '../tracer/shapes.ts';
import { signatureOf } from '../tracer/signature.ts';
import type { Site } from '../tracer/site.ts';
import { newScope, remember, type Tracer } from '../tracer/tracer.ts';
import { type Action, isComputed, isHookOf, STARTS } from './actions.ts';
import { type Component, type Components, hasUnreadBase, isFilament } from './components.ts';
import { fieldsOf, hydrated, isFormObject, newComponent, publicProperties } from './state.ts';
import { validateProperties } from './validation.ts';

type Props = Map<string, Shape>;

/** Each different set of properties that a component is mounted with. */
export type Given = Map<Component, Props[]>;

/** Plays Livewire: mounts components, renders them, and runs their actions on what mounting left. */
export class Livewire implements Library {
  /** What else happens when a component is mounted. */
  onMount?: (component: Component, scope: Scope) => void;
  private readonly mountings = new Map<string, Trace>();
  /** The component as each mounting left it. */
  private readonly instances = new Map<Trace, Instance>();
  readonly given: Given = new Map();

  constructor(
    private readonly tracer: Tracer,
    readonly components: Components,
  ) {}

  mount(component: Component, props: Props = new Map()): Trace {
    const { tracer } = this;
    const { knowledge } = tracer;
    const { class: declared } = component;
    const given = [...props].filter(([, shape]) => shape && /^(instance|list|query|class)$/.test(shape.kind));
    const key = `${declared.name} ${given.map(([name, shape]) => `${name}|${signatureOf(shape)}`)}`;
    const known = this.mountings.get(key);
    if (known) return known;
    const trace = new Trace(declared.file, undefined, declared);
    this.mountings.set(key, trace);
    this.given.set(component, [...(this.given.get(component) ?? []), copyOf(props)]);

    const self = newComponent(knowledge, declared);
    const scope = newScope(trace, declared, self);
    for (const [name, { type }] of publicProperties(knowledge, declared)) {
      const typed = shapeOfType(knowledge, type, declared);
      if (props.has(name)) remember(self, name, refine(knowledge, new Map(given).get(name), typed), typed);
      if (type && knowledge.model(type.name)) trace.models.push(type.name);
    }
    const methods = knowledge.codebase.methodsOf(declared);
    for (const method of methods.filter(({ declaration }) => STARTS.test(declaration.name))) {
      const { parameters } = method.declaration;
      trace.models.push(...parameters.flatMap(({ type }) => knowledge.model(type?.name)?.name ?? []));
      tracer.call(
        scope,
        method,
        self,
        parameters.map(({ name }) => new Map(given).get(name)),
      );
    }
    for (const method of methods) if (isComputed(method.declaration)) tracer.call(scope, method, self, []);
    this.render(component, scope, self);
    this.onMount?.(component, scope);
    this.instances.set(trace, self);
    return trace;
  }

  /** Among the traces of what a page shows, the component that one is the mounting of. Any analysis may have made it. */
  mountedBy({ owner }: Trace): Component | undefined {
    return this.components.ofClass(owner?.name);
  }

  /** Traces an action on a component that may have been given any of these. */
  perform(component: Component, action: Action, given: Props[] = [new Map()]): Trace {
    const { tracer } = this;
    const traces = given.map((props) => this.mount(component, copyOf(props)));
    // Where mountings differ, the first counts.
    const state = new Map(traces.toReversed().flatMap((trace) => [...(this.instances.get(trace)?.state ?? [])]));
    const instance: Instance = { kind: 'instance', class: component.class.name, state };
    const bound = traces
      .flatMap((trace) => trace.closure('templates'))
      .flatMap(({ file }) => tracer.templates.at(file)?.wires ?? [])
      .flatMap(({ kind, name }) =>
        kind === 'property' ? name.split('.').map((_, index, steps) => steps.slice(0, index + 1).join('.')) : [],
      );
    const self = hydrated(tracer.knowledge, instance, new Set(bound));
    const trace = new Trace(action.file, undefined, component.class);
    const scope = newScope(trace, component.class, self);
    const method = action.method && tracer.knowledge.codebase.method(component.class, action.method.name);
    const changed = action.name.length > 'updating'.length ? bound.find((path) => isHookOf(action, path)) : undefined;
    const args = action.method?.parameters.map(
      (_, position): Shape => (position === 0 && changed ? { kind: 'input', path: changed } : undefined),
    );
    if (method) return tracer.trace(method, self, args ?? []);
    action.run?.(tracer, scope);
    return trace;
  }

  call(site: Site, instance: Instance): { result: Shape } | undefined {
    if (!this.holdsFields(instance)) return undefined;
    const { scope, name, args, at } = site;
    const [first, second] = args;
    switch (name) {
      case 'validate':
        return { result: validateProperties(site, instance) };
      case 'validateOnly':
        return { result: FOREIGN };
      case 'all':
      case 'toArray':
      case 'only':
      case 'except':
      case 'pull': {
        const all = emptyData();
        for (const [key, shape] of this.variables(instance) ?? [])
          if (key !== 'this') all.entries.set(key, { shape, at });
        if (name === 'pull' && first?.kind === 'text')
          return { result: fieldOf(fieldsOf(instance), exactText(first) ?? '') };
        return { result: args.length === 0 ? all : pick(all, name === 'except' ? name : 'only', args) };
      }
      case 'fill':
        for (const [key, { shape }] of first?.kind === 'data' ? first.entries : [])
          if (shape?.kind === 'instance') remember(instance, String(key), shape, undefined);
        return { result: FOREIGN };
      case 'dispatch':
      case 'emit':
      case 'emitUp':
      case 'emitSelf':
      case 'emitTo':
        for (const event of namesIn(name === 'emitTo' ? second : first)) {
          const target = second?.kind === 'class' ? second.name : exactText(second);
          scope.trace.signals.push({
            ...at,
            name: event,
            opens: /^open(Modal|Panel)$/.test(event) ? target : undefined,
          });
        }
        return { result: FOREIGN };
      case 'view':
        return { result: addRender(site, text(this.components.ofClass(instance.class)?.view ?? ''), first) };
      default:
        return undefined;
    }
  }

  read({ tracer, scope, name }: Site, instance: Instance): { result: Shape } | undefined {
    const { codebase } = tracer.knowledge;
    const declared = this.components.ofClass(instance.class)?.class;
    if (!declared) return undefined;
    const named = codebase.method(declared, name) ?? codebase.method(declared, inMethodName(name));
    const getter: Member<Fn> | undefined =
      named && isComputed(named.declaration) ? named : codebase.method(declared, `get${inMethodName(name)}Property`);
    return getter && { result: tracer.call(scope, getter, instance, []) };
  }

  directive({ scope, name, args: [first, second], at }: Site): boolean {
    if (name !== `${DIRECTIVE}livewire`) return false;
    const props = new Map<string, Shape>();
    give(props, second);
    const named = /^(dynamic-component|is)$/.test(exactText(first) ?? '')
      ? (props.get('is') ?? props.get('component'))
      : first;
    const written = named?.kind === 'class' ? named.name : exactText(named);
    const component = written === undefined ? undefined : this.components.find(written);
    if (component) scope.trace.templates.push(this.mount(component, props));
    else if (
      !/^(notifications|wire-elements-modal|livewire-ui-modal|slide-over-panel|Filament\\.*)$/.test(written ?? '')
    )
      scope.trace.unread.push({ ...at, what: `the Livewire component ${written ?? 'whose name is computed'}` });
    return true;
  }

  variables(instance: Instance): Map<string, Shape> | undefined {
    const { knowledge } = this.tracer;
    const declared = this.holdsFields(instance) ? knowledge.codebase.find(instance.class) : undefined;
    if (!declared) return undefined;
    const variables = new Map<string, Shape>([['this', instance]]);
    for (const [name, { type }] of publicProperties(knowledge, declared))
      variables.set(name, instance.state?.get(name) ?? shapeOfType(knowledge, type, declared));
    return variables;
  }

  private holdsFields({ class: name }: Instance): boolean {
    return this.components.ofClass(name) !== undefined || isFormObject(this.tracer.knowledge, name);
  }

  private render(component: Component, scope: Scope, self: Instance): void {
    const { tracer } = this;
    const { codebase } = tracer.knowledge;
    const { class: declared, base } = component;
    const { trace } = scope;
    const at = { file: declared.file, line: declared.line };
    const [render, extra] = ['render', 'with'].map((name) => codebase.method(declared, name));
    if (render) {
      tracer.call(scope, render, self, []);
      trace.templates.push(...(trace.callees.at(-1)?.closure() ?? []).flatMap(({ templates }) => templates));
    } else {
      const named = codebase.property(declared, 'view')?.declaration.value;
      const view = isFilament(component) ? named?.kind === 'literal' && String(named.value) : component.view;
      if (view) addRender({ tracer, scope, at }, text(view), extra && tracer.call(scope, extra, self, []));
      tracer.templates.render(tracer, trace);
    }
    if (hasUnreadBase(component)) trace.unread.push({ ...at, what: `what ${base} adds` });
    else if (trace.templates.length === 0 && !isFilament(component))
      trace.unread.push({ ...at, what: `the template of ${component.label}` });
  }
}

const copyOf = (props: Props): Props => new Map([...props].map(([name, shape]) => [name, unshared(shape)]));

/** Tracing changes an object's state and a query's joins, and what is given serves other analyses too. */
function unshared(shape: Shape): Shape {
  if (shape?.kind === 'instance') return { ...shape, state: undefined };
  if (shape?.kind === 'query') return { ...shape, joined: new Map(shape.joined) };
  return shape?.kind === 'list' ? listOf(unshared(shape.of)) : shape?.kind === 'class' ? shape : undefined;
}
