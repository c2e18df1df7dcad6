import type { Context } from '../api/context.ts';
import type { FactKind } from '../api/facts/index.ts';
import type { Call } from './call.ts';
import { gatherFacts } from './facts.ts';
import type { LoadedPlugin } from './load-plugins.ts';
import type { Memory } from './memory/memory.ts';
import { recordedReading } from './memory/recorded-reading.ts';
import type { Work } from './memory/work.ts';

const calls = new WeakMap<object, Call>();

/** The call behind a handler's context, for the one plugin that shares the core's Chrome layer. */
export const callOf = (context: Context): Call => calls.get(context) as Call;

export interface Provider {
  owner: LoadedPlugin;
  kind: FactKind;
}

/** Whoever gets a context. */
export interface Asker {
  call: Call;
  owner?: LoadedPlugin;
  /** The providers that are waiting for it, and so cannot be asked by it. */
  asking: Provider[];
  /** Where its result will be kept. A handler has none: it is asked anew in each call. */
  keptIn?: Memory;
  /** A provider's own readings. They are all that its facts rest on, until it uses anything else of `keptIn`. */
  own?: Memory;
  /** The providers and calls of `cached` that led here. */
  computing?: Work[];
}

/** The plugin's shared memory. A provider that takes it may use anything in it, so its facts now rest on all of that. */
export function memoryOf({ call, owner, keptIn, own }: Asker): Memory {
  if (keptIn) own?.sources.add(keptIn);
  return keptIn ?? call.host.memories.of(owner);
}

/** Where a reading goes: to the provider's own memory, while its plugin's inputs can be known. */
const recorderOf = (asker: Asker): Memory => (!asker.keptIn?.isLoose && asker.own) || memoryOf(asker);

/** It has used or done something that no later check of the files would show. */
export function markImpure(asker: Asker): void {
  asker.call.isImpure = true;
  if (asker.keptIn) asker.call.host.memories.loosen(memoryOf(asker));
}

/** Programs, tabs and databases belong to the main thread. Elsewhere this throws, and the work starts again there. */
export function needMainThread(asker: Asker): void {
  markImpure(asker);
  if (!asker.call.host.mainThread) return;
  asker.call.needsMainThread = true;
  if (asker.keptIn) Object.assign(asker.keptIn, { isSpoiled: true, needsMainThread: true });
  throw new Error('This needs the main thread.');
}

export function createContext(asker: Asker): Context {
  const { call, owner, asking } = asker;
  const { host } = call;
  const { settings } = host;
  const dir = owner?.dir ?? '.';

  const context: Context = {
    root: settings.root,
    dir,
    options: owner?.options,
    project: settings.manifest.project,
    testPrefix: settings.manifest.test_prefix,
    storage: settings.storage,
    ...recordedReading(call, () => recorderOf(asker), asker.keptIn !== undefined),
    async cached(compute) {
      call.noteMissingPlugin();
      await call.refreshed();
      const keptIn = memoryOf(asker);
      return call.share(keptIn, compute, {
        computing: asker.computing,
        compute: (computing) => compute(createContext({ ...asker, keptIn, own: undefined, computing })),
        inCircle() {
          throw new Error(`cached(${compute.name}) would wait for itself. Ask for facts outside it.`);
        },
      });
    },
    analyse: async <Result>(name: string, input: unknown) =>
      (await (await import('./analyse.ts')).analyse(asker, name, input)) as Result,
    async exec(command, options) {
      if (!host.trusted) throw new Error('No program is run without a manifest. "webscope --init" writes one.');
      needMainThread(asker);
      const { execForPlugin } = await import('./exec.ts');
      return execForPlugin(call, command, { cwd: dir, ...options });
    },
    facts: (kind, query) => gatherFacts(asker, { kind, query }),
    async matchRoute(method, url) {
      await call.refreshed();
      // Taken first, so that routes from before an edit never enter a memory from after it.
      const keptIn = memoryOf(asker);
      const routes = await gatherFacts(asker, { kind: 'route', factsOnly: true });
      const { createRouteMatcher } = await import('./route-matcher.ts');
      // A route provider that asks sees only the other plugins' routes, and that matcher must not be kept.
      if (asking.some(({ kind }) => kind === 'route')) return createRouteMatcher(routes)(method, url, context.note);
      const match = await keptIn.keep('matcher', () => createRouteMatcher(routes));
      return match(method, url, context.note);
    },
    traffic() {
      needMainThread(asker);
      return host.traffic();
    },
    impure: () => markImpure(asker),
    mask(secret) {
      markImpure(asker);
      call.quotesOutput = true;
      host.secrets.add(secret);
      host.mainThread?.mask(secret);
    },
    masked(text) {
      needMainThread(asker);
      return host.secrets.mask(text);
    },
    note(line) {
      markImpure(asker);
      call.notes.add(line);
    },
    progress: call.progress,
    signal: call.signal,
  };
  calls.set(context, call);
  return context;
}
