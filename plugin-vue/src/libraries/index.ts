import { posix } from 'node:path';
import { Machine } from '../machine/machine.ts';
import { member, ownMember, setMember } from '../machine/members.ts';
import { native, type Thing, text, thing, type Value } from '../machine/values.ts';
import type { Imports } from '../project/imports.ts';
import type { Source } from '../script/source.ts';
import { makeAxios } from './axios.ts';
import { importMeta, makeEnvironment } from './environment.ts';
import { identity, partial, sameFor } from './helpers.ts';
import { httpLibraries, makeClient, makeFetch } from './http.ts';
import { makeInertia, makeZiggy } from './inertia.ts';
import { piniaLibrary } from './pinia.ts';
import { nodeLibraries, platformGlobals } from './platform.ts';
import { makeRouter, type RouteTable } from './router.ts';
import { type Registry, vueLibrary } from './vue.ts';
import { makeVuex, type Vuex } from './vuex.ts';

/** A machine that knows the browser and the common libraries, and what the app has registered with them. */
export interface Runtime {
  machine: Machine;
  registry: Registry;
  routeTables: RouteTable[];
  vuex: Vuex;
  /** Names that the build imports by itself. */
  autoImports: Map<string, () => Value | undefined>;
}

interface Setting {
  dir: string;
  sources: Map<string, Source>;
  imports: Imports;
  variables: Record<string, string>;
}

const WRAPPERS = ['debounce', 'throttle', 'once', 'memoize', 'cloneDeep', 'clone'];
const DEFINERS = ['defineConfig', 'defineNuxtConfig', 'defineNuxtPlugin', 'defineBoot', 'boot', 'configure'];

export function createRuntime({ dir, sources, imports, variables }: Setting): Runtime {
  const autoImports: Runtime['autoImports'] = new Map();
  const machine: Machine = new Machine({
    sources,
    resolve: (specifier, from) => imports.resolve(specifier, from),
    locate: (specifier, from) => imports.locate(specifier, from),
    library: (name) => libraries.get(name) ?? libraryLike(name),
    global(name, file) {
      if (name === 'import.meta') return importMeta(machine, env, file);
      if (name === '__dirname') return text(posix.join('/', posix.dirname(file)));
      return autoImports.get(name)?.() ?? ownMember(machine, window, name) ?? ownMember(machine, framework, name);
    },
  });

  const env = makeEnvironment(variables);
  const registry: Registry = { properties: partial(), components: new Map(), roots: [], provided: new Map() };
  const routeTables: RouteTable[] = [];
  const axios = makeAxios(machine);
  const vue = vueLibrary(machine, registry);
  // What vue-axios and vue-resource add.
  for (const name of ['axios', 'http']) setMember(machine, member(machine, vue, 'default'), name, axios);
  const pinia = piniaLibrary(machine, member(machine, vue, 'toRefs'));
  const vuex = makeVuex(machine, registry.properties);
  const routing = makeRouter(machine, routeTables);
  const inertia = makeInertia(machine);
  const route = makeZiggy(machine);
  const lodash = partial(sameFor(WRAPPERS, identity));

  const defaults = partial({
    $router: routing.router,
    $store: vuex.store,
    store: vuex.store,
    $inertia: inertia.router,
    route,
  });
  defaults.slots.set('$axios', axios).set('$http', axios).set('axios', axios).set('app', registry.properties);
  registry.properties.parent = defaults;

  const window: Thing = partial({
    ...platformGlobals(machine),
    fetch: makeFetch(machine),
    process: partial({ env, cwd: native(() => text(posix.join('/', dir))) }),
    axios,
    route,
    _: lodash,
    Vue: member(machine, vue, 'default'),
  });
  for (const name of ['window', 'globalThis', 'global']) window.slots.set(name, window);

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
      : [vue, pinia, routing.library].map((library) => ownMember(machine, library, name)).find(Boolean);
  // Nuxt 2's `useFetch` takes a callback, not a URL.
  const bridge = thing({ useFetch: { kind: 'unknown', name: 'useFetch' } }, { parent: framework, open: true });

  const libraries = new Map<string, Value>(
    Object.entries({
      ...nodeLibraries(dir),
      ...httpLibraries(machine, axios),
      ...sameFor(
        [
          '#app',
          '#imports',
          'nuxt/app',
          'nuxt/config',
          'vite',
          'vite-plus',
          'rolldown-vite',
          'vitest/config',
          '@vue/cli-service',
          'quasar/wrappers',
          '#q-app/wrappers',
        ],
        () => framework,
      ),
      ...sameFor(['vue', 'vue-demi', '@vue/composition-api'], () => vue),
      ...sameFor(['ziggy', 'ziggy-js'], () => partial({ default: route, route, useRoute: native(() => route) })),
      ...sameFor(['lodash', 'lodash-es', 'es-toolkit', 'perfect-debounce'], () => lodash),
      ...sameFor(['vue-router', 'vue-router/auto'], () => routing.library),
      '@nuxtjs/composition-api': bridge,
      pinia,
      vuex: vuex.library,
    }),
  );
  const libraryLike = (name: string): Value | undefined => {
    if (name.startsWith('@inertiajs/')) return inertia.library;
    if (name.startsWith('vue/dist/')) return vue;
    return /^(?:lodash(?:-es)?[/.])?(?:debounce|throttle|cloneDeep)(?:\.js)?$/.test(name) ? identity() : undefined;
  };
  return { machine, registry, routeTables, vuex, autoImports };
}
