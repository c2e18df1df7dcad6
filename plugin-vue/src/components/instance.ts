import {
  asState,
  bound,
  call,
  callBack,
  declared,
  entriesOf,
  exactly,
  inert,
  innerScope,
  isFunction,
  itemsOf,
  lazy,
  loadModule,
  type Machine,
  member,
  NOTHING,
  native,
  ownMember,
  type PropReader,
  partial,
  runBody,
  type Scope,
  type Source,
  setMember,
  type Thing,
  thing,
  UNKNOWN,
  unknown,
  unref,
  type Value,
  writtenExport,
} from 'webscope/script';
import { inject, provide } from '../libraries/vue.ts';
import type { VueProject } from '../project/load.ts';
import { Props } from './props.ts';

/** A component once it is set up. */
export interface Instance {
  source: Source;
  /** The names that its template sees. */
  scope: Scope;
  /** Its options: its own, and those of its mixins. */
  options: Value[];
  props: Props;
  /** The functions that it declares for its template. */
  methods: Map<string, Value>;
}

const HOOKS =
  'beforeCreate created beforeMount mounted activated beforeRouteEnter beforeRouteUpdate serverPrefetch'.split(' ');
const DEEPEST_MIXIN = 5;

/** Runs a component's set-up, hooks and watchers. */
export function instantiate(project: VueProject, source: Source, readProp: PropReader): Instance {
  const { machine, registry } = project;
  const at = { file: source.file, line: 1 };
  const options = withMixins(machine, writtenExport(machine, source, 'default') ?? NOTHING);
  const section = (name: string) => options.flatMap((part) => entriesOf(machine, member(machine, part, name)));
  const props = new Props(machine, readProp);
  for (const part of options) props.declare(member(machine, part, 'props'));

  const emit = native(([name]) => {
    const event = exactly(name);
    if (event && !event.startsWith('update:')) machine.effects.notes.push(`emits ${event}`);
    return NOTHING;
  });
  const exposed: Value[] = [];
  const self = thing({ $emit: emit, $props: props.values }, { isState: true, parent: registry.properties });
  self.fallback = (name) => {
    if (props.names.has(name)) return member(machine, props.values, name);
    return exposed.map((part) => (part.kind === 'thing' ? ownMember(machine, part, name) : undefined)).find(Boolean);
  };

  const methods = new Map<string, Value>(section('methods'));
  for (const [name, method] of methods)
    self.slots.set(name, isFunction(method) && method.closure ? bound(machine, method, self) : method);
  for (const [name, source] of section('computed')) {
    const getter = isFunction(source) ? source : member(machine, source, 'get');
    self.slots.set(
      name,
      lazy(() => call(machine, getter, { args: [self], self, at })),
    );
  }
  const run = (name: string, args: Value[]) =>
    options
      .map((part) => member(machine, part, name))
      .flatMap((hook) => (isFunction(hook) ? [call(machine, hook, { args, self, at })] : []));
  for (const part of options)
    for (const key of itemsOf(member(machine, part, 'inject')).flatMap((name) => exactly(name) ?? []))
      self.slots.set(key, inject(registry, key) ?? unknown(key));
  exposed.push(...run('setup', [props.values, partial({ emit, root: registry.properties })]));
  exposed.push(
    ...run('data', [self])
      .reverse()
      .map((data) => asState(data, '')),
  );
  for (const [key, value] of [...section('provide'), ...run('provide', []).flatMap((made) => entriesOf(machine, made))])
    provide(registry, key, value);

  const setup = setupScope(project, source, { props, emit, options });
  runBody(machine, source.script.setup, setup);
  for (const [name, slot] of setup.variables.slots) if (slot.kind === 'thing' && slot.closure) methods.set(name, slot);

  for (const hook of ['asyncData', 'fetch']) run(hook, [registry.properties]);
  for (const part of options) for (const hook of HOOKS) callBack(machine, member(machine, part, hook), at, self);
  for (const [, watcher] of section('watch')) {
    const handler = watcher.kind === 'thing' && !watcher.call ? member(machine, watcher, 'handler') : watcher;
    callBack(machine, handler.kind === 'text' ? member(machine, self, handler.text) : handler, at, self);
  }

  const variables = thing({ this: self });
  variables.fallback = (name) => {
    const local =
      source.script.setup.length > 0 || !source.script.exports.has('default') ? declared(name, setup) : undefined;
    if (local) return unref(machine, local);
    const own = ownMember(machine, self, name);
    // Props declared by a type have no names at run time, so any name that is left may be one.
    return (
      own ??
      (props.isTyped && !machine.world.global(name, source.file) ? member(machine, props.values, name) : undefined)
    );
  };
  // `@click="chosen = row"` sets a ref or a field of `data`.
  const store = (name: string, value: Value) => {
    const local = declared(name, setup);
    if (local?.kind === 'thing' && local.isRef) setMember(machine, local, 'value', value);
    else if (!local && !props.names.has(name)) setMember(machine, self, name, value);
  };
  return { source, scope: { variables, source, store }, options, props, methods };
}

function withMixins(machine: Machine, component: Value, depth = 0): Value[] {
  if (component.kind !== 'thing' || depth > DEEPEST_MIXIN) return [];
  const source = component.slots.size === 0 && machine.world.sources.get(component.component ?? '');
  if (source) return withMixins(machine, writtenExport(machine, source, 'default') ?? NOTHING, depth + 1);
  const bases = [member(machine, component, 'extends'), ...itemsOf(member(machine, component, 'mixins'))];
  return [...bases.flatMap((base) => withMixins(machine, base, depth + 1)), component];
}

/** The scope of `<script setup>`, under the compiler's macros. */
function setupScope(
  { machine }: VueProject,
  source: Source,
  { props, emit, options }: { props: Props; emit: Thing; options: Value[] },
): Scope {
  const addOptions = native(([more = UNKNOWN]) => {
    options.push(more);
    return NOTHING;
  });
  const macros = innerScope(loadModule(machine, source));
  macros.variables = thing({
    defineProps: native(([declaration]) => props.declare(declaration)),
    withDefaults: native(([, defaults = UNKNOWN]) => props.withDefaults(defaults)),
    defineEmits: native(() => emit),
    defineOptions: addOptions,
    definePageMeta: addOptions,
    defineExpose: inert(),
  });
  return innerScope(macros);
}
