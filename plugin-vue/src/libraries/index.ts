import {
  identity,
  type Models,
  makeClient,
  member,
  modelOf,
  native,
  ownMember,
  partial,
  type Runtime,
  sameFor,
  setMember,
  thing,
  type Value,
} from 'webscope/script';
import { piniaLibrary } from './pinia.ts';
import { makeRouter, type RouteTable } from './router.ts';
import { type Registry, vueLibrary } from './vue.ts';
import { makeVuex, type Vuex } from './vuex.ts';

/** What the app has registered with Vue and its libraries. */
export interface VueModels extends Models {
  registry: Registry;
  routeTables: RouteTable[];
  vuex: Vuex;
  /** Names that the build imports by itself. */
  autoImports: Map<string, { file: string; read(): Value | undefined }>;
}

const DEFINERS = ['defineConfig', 'defineNuxtConfig', 'defineNuxtPlugin', 'defineBoot', 'boot', 'configure'];
const FRAMEWORKS = [
  '#app',
  '#imports',
  'nuxt/app',
  'nuxt/config',
  '@vue/cli-service',
  'quasar/wrappers',
  '#q-app/wrappers',
];

export function vueLibraries({ machine, window, env }: Runtime): VueModels {
  const autoImports: VueModels['autoImports'] = new Map();
  const registry: Registry = {
    properties: partial(),
    components: new Map(),
    automatic: partial(),
    roots: [],
    provided: new Map(),
    injected: new Set(),
  };
  const routeTables: RouteTable[] = [];
  const axios = modelOf(machine, 'axios');
  const vue = vueLibrary(machine, registry);
  // What vue-axios and vue-resource add.
  for (const name of ['axios', 'http']) setMember(machine, member(machine, vue, 'default'), name, axios);
  const pinia = piniaLibrary(machine, member(machine, vue, 'toRefs'));
  const vuex = makeVuex(machine, registry.properties);
  const routing = makeRouter(machine, routeTables);

  const defaults = partial({
    $router: routing.router,
    $store: vuex.store,
    store: vuex.store,
    $inertia: modelOf(machine, '@inertiajs/core', 'router'),
    route: member(machine, window, 'route'),
  });
  defaults.slots.set('$axios', axios).set('$http', axios).set('axios', axios).set('app', registry.properties);
  registry.properties.parent = defaults;

  window.slots.set('Vue', member(machine, vue, 'default'));

  // What Nuxt and the auto-import plugins make global. A name that a file declares or imports comes first.
  const framework = partial({
    ...sameFor(DEFINERS, identity),
    ...sameFor(['useNuxtApp', 'useContext'], () => native(() => registry.properties)),
    ...sameFor(['$fetch', 'useFetch', 'useLazyFetch'], () => makeClient(machine)),
    useRequestFetch: native(() => makeClient(machine)),
    useRuntimeConfig: native(() => member(machine, registry.properties, '$config')),
    navigateTo: member(machine, routing.router, 'push'),
    useStore: member(machine, vuex.library, 'useStore'),
    loadEnv: native(() => env),
  });
  framework.fallback = (name) =>
    name === 'default'
      ? undefined
      : [vue, pinia, routing.library, modelOf(machine, '@pinia/colada')]
          .map((library) => (library.kind === 'thing' ? ownMember(machine, library, name) : undefined))
          .find(Boolean);
  // Nuxt 2's `useFetch` takes a callback, not a URL.
  const bridge = thing({ useFetch: { kind: 'unknown', name: 'useFetch' } }, { parent: framework, open: true });

  return {
    modules: {
      ...sameFor(FRAMEWORKS, () => framework),
      ...sameFor(['vue', 'vue/dist/*', 'vue-demi', '@vue/composition-api'], () => vue),
      ...sameFor(['vue-router', 'vue-router/auto'], () => routing.library),
      '@nuxtjs/composition-api': bridge,
      '#components': registry.automatic,
      pinia,
      vuex: vuex.library,
    },
    global: (name) =>
      autoImports.get(name)?.read() ?? ownMember(machine, window, name) ?? ownMember(machine, framework, name),
    registry,
    routeTables,
    vuex,
    autoImports,
  };
}
