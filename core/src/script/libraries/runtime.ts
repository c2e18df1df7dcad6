import { posix } from 'node:path';
import type { Imports } from '../loading/imports.ts';
import { Machine, type World } from '../machine/machine.ts';
import { ownMember } from '../machine/members.ts';
import { ACCOUNTED, lazy, native, type Thing, text, type Value } from '../machine/values.ts';
import { makeAxios } from './axios.ts';
import { importMeta, makeEnvironment } from './environment.ts';
import { identity, partial, sameFor } from './helpers.ts';
import { httpLibraries, makeFetch } from './http.ts';
import { makeInertia, makeZiggy } from './inertia.ts';
import { nodeLibraries, platformGlobals } from './platform.ts';
import { queryLibraries } from './queries.ts';
import { typedClients } from './typed-clients.ts';

/** A machine that knows the browser and the libraries that every framework uses. */
export interface Runtime {
  machine: Machine;
  /** The globals. What a script adds to `window` is here too. */
  window: Thing;
  /** `import.meta.env` and `process.env`. */
  env: Thing;
}

/** What a pack knows beside that. It is asked first. */
export interface Models extends Partial<Pick<World, 'global' | 'draw'>> {
  /** By specifier. One that ends in `*` stands for all that start so. */
  modules: Record<string, Value>;
}

export type Libraries<Known extends Models> = (runtime: Runtime) => Known;

interface Setting {
  dir: string;
  sources: World['sources'];
  imports: Imports;
  variables: Record<string, string>;
}

const WRAPPERS = ['debounce', 'throttle', 'once', 'memoize', 'cloneDeep', 'clone'];
const BUILD_TOOLS = ['vite', 'vite-plus', 'rolldown-vite', 'vitest/config'];
const LODASH_PART = /^(?:lodash(?:-es)?[/.])?(?:debounce|throttle|cloneDeep)(?:\.js)?$/;

function once<Made>(make: () => Made): () => Made {
  let made: Made | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

function bySpecifier(models: Models['modules']): World['library'] {
  const families = Object.keys(models).filter((name) => name.endsWith('*'));
  return (name) => {
    const key = Object.hasOwn(models, name)
      ? name
      : families.findLast((family) => name.startsWith(family.slice(0, -1)));
    return key === undefined ? undefined : models[key];
  };
}

export function createRuntime<Known extends Models>(
  { dir, sources, imports, variables }: Setting,
  libraries: Libraries<Known>,
): Runtime & Known {
  let known: Known | undefined;
  let ofPack = bySpecifier({});
  const machine: Machine = new Machine({
    sources,
    resolve: (specifier, from) => imports.resolve(specifier, from),
    locate: (specifier, from) => imports.locate(specifier, from),
    // Most machines meet few packages, and Astro starts one for each page: the shared models are made on first use.
    library: (name) => (/^[.~/]|^@\//.test(name) ? undefined : (ofPack(name) ?? shared()(name))),
    global(name, file) {
      if (name === 'import.meta') return importMeta(machine, env, file);
      if (name === '__dirname') return text(posix.join('/', posix.dirname(file)));
      return known?.global?.(name, file) ?? ownMember(machine, window, name);
    },
  });

  const env = makeEnvironment(variables);
  const axios = once(() => makeAxios(machine));
  const route = makeZiggy(machine);
  const lodash = partial();
  lodash.fallback = (name) =>
    WRAPPERS.includes(name) ? identity() : name === 'default' ? undefined : { ...ACCOUNTED, name };
  const window = platformGlobals(machine);
  window.slots
    .set('fetch', makeFetch(machine))
    .set('process', partial({ env, cwd: native(() => text(posix.join('/', dir))) }))
    .set('axios', lazy(axios))
    .set('route', route)
    .set('_', lodash);
  for (const name of ['window', 'globalThis', 'global']) window.slots.set(name, window);

  const shared = once((): World['library'] => {
    const inertia = makeInertia(machine);
    const find = bySpecifier({
      ...nodeLibraries(dir),
      ...httpLibraries(machine, axios()),
      ...typedClients(machine),
      ...queryLibraries(machine),
      ...sameFor(BUILD_TOOLS, () => partial({ defineConfig: identity(), loadEnv: native(() => env) })),
      ...sameFor(['ziggy', 'ziggy-js'], () => partial({ default: route, route, useRoute: native(() => route) })),
      ...sameFor(['lodash', 'lodash-es', 'es-toolkit', 'perfect-debounce'], () => lodash),
      ...sameFor(['@inertiajs/*', 'laravel-precognition-*'], () => inertia),
    });
    return (name) => find(name) ?? (LODASH_PART.test(name) ? identity() : undefined);
  });
  const runtime = { machine, window, env };
  known = libraries(runtime);
  ofPack = bySpecifier(known.modules);
  machine.world.draw = known.draw;
  return { ...known, ...runtime };
}
