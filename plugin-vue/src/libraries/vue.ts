import {
  asState,
  call,
  callBack,
  componentFiles,
  entriesOf,
  exactly,
  identity,
  isFunction,
  lazy,
  type Machine,
  member,
  NOTHING,
  native,
  ownMember,
  partial,
  type Slot,
  sameFor,
  type Thing,
  thing,
  toValue,
  UNKNOWN,
  unref,
  type Value,
} from 'webscope/script';

/** What an app registers for all its components. */
export interface Registry {
  /** `globalProperties`, `Vue.prototype`, and what Nuxt plugins provide. */
  properties: Thing;
  components: Map<string, Value>;
  /** The components that need no import, by name. */
  automatic: Thing;
  /** The components given to `createApp`. */
  roots: Value[];
  provided: Map<string, Value>;
  /** The keys that were asked for. */
  injected: Set<string>;
}

const makeRef = (value: Slot): Thing => thing({ value }, { isRef: true, isState: true });

export function provide({ provided }: Registry, key: string | undefined, value: Value): void {
  // Plain values differ from one provider to the next; a service is the same everywhere.
  if (key && value.kind === 'thing') provided.set(key, value);
}

export function inject(registry: Registry, key: string | undefined): Value | undefined {
  if (key) registry.injected.add(key);
  return registry.provided.get(key ?? '');
}

export function vueLibrary(machine: Machine, registry: Registry): Thing {
  const provider = native(([key, value = UNKNOWN], { self }) => {
    provide(registry, exactly(key), value);
    return self ?? NOTHING;
  });
  const app: Thing = partial({
    config: partial({ globalProperties: registry.properties }),
    provide: provider,
    use: native(([plugin = UNKNOWN, options = NOTHING], { at }) => {
      const install = plugin.kind === 'thing' ? (ownMember(machine, plugin, 'install') ?? plugin) : plugin;
      if (isFunction(install) && install.closure) call(machine, install, { args: [app, options], self: plugin, at });
      return app;
    }),
    component: native(([name, component]) => {
      const tag = exactly(name);
      if (tag && component) registry.components.set(tag, component);
      return app;
    }),
    mixin: native(([mixin = UNKNOWN]) => {
      for (const [name, method] of entriesOf(machine, member(machine, mixin, 'methods')))
        if (method.kind !== 'unknown') registry.properties.slots.set(name, method);
      return app;
    }),
    prototype: registry.properties,
    extend: identity(),
  });
  const createApp = native(([root = UNKNOWN], { at }) => {
    const render = root.kind === 'thing' && !root.component && ownMember(machine, root, 'render');
    registry.roots.push(render ? call(machine, render, { args: [identity()], at }) : root);
    return app;
  });
  app.call = createApp.call;

  const refTo = (owner: Value, key: string) => makeRef(lazy(() => member(machine, owner, key)));
  return partial({
    default: app,
    createApp,
    createSSRApp: createApp,
    ...sameFor(['defineComponent', 'defineNuxtComponent', 'markRaw', 'toRaw', 'readonly', 'h'], identity),
    ...sameFor(['ref', 'shallowRef'], () => native(([value = NOTHING]) => makeRef(asState(unref(machine, value), '')))),
    ...sameFor(['reactive', 'shallowReactive'], () => native(([value = UNKNOWN]) => asState(value, ''))),
    defineAsyncComponent: native(([given = UNKNOWN]) => {
      const loader = isFunction(given) ? given : member(machine, given, 'loader');
      const [component, other] = componentFiles(machine, loader);
      return component && !other ? thing(undefined, { component, open: true }) : loader;
    }),
    resolveComponent: native(([name]) => member(machine, registry.automatic, exactly(name) ?? '')),
    computed: native(([source = UNKNOWN], { at }) => {
      const getter = isFunction(source) ? source : member(machine, source, 'get');
      return makeRef(lazy(() => call(machine, getter, { args: [], at })));
    }),
    unref: native(([value = UNKNOWN]) => unref(machine, value)),
    toValue: native(([value = UNKNOWN], invocation) => toValue(machine, value, invocation)),
    toRef: native(([owner = UNKNOWN, key], invocation) =>
      key ? refTo(owner, exactly(key) ?? '') : makeRef(lazy(() => toValue(machine, owner, invocation))),
    ),
    toRefs: native(([owner = UNKNOWN]) => thing(undefined, { open: true, fallback: (key) => refTo(owner, key) })),
    provide: provider,
    inject: native(([key]) => inject(registry, exactly(key)) ?? UNKNOWN),
    watch: native(([, handler = UNKNOWN], { at }) => {
      callBack(machine, handler, at);
      return UNKNOWN;
    }),
    getCurrentInstance: native(() =>
      partial({ proxy: registry.properties, appContext: partial({ config: member(machine, app, 'config') }) }),
    ),
  });
}
