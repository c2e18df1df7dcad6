import { posix } from 'node:path';
import type { Location } from '../../api/facts/index.ts';
import { call, callBack, construct } from '../machine/calls.ts';
import type { Machine } from '../machine/machine.ts';
import { copyInto, entriesOf, member } from '../machine/members.ts';
import { importModule } from '../machine/modules.ts';
import { noteRequest } from '../machine/requests.ts';
import { exactly, spell } from '../machine/text.ts';
import { concat, printed } from '../machine/text-methods.ts';
import {
  isFunction,
  list,
  NOTHING,
  native,
  oneOf,
  type Thing,
  text,
  thing,
  UNKNOWN,
  unknown,
  type Value,
} from '../machine/values.ts';
import { identity, inert, partial, sameFor } from './helpers.ts';

const CONVERSIONS = ['String', 'Number', 'parseInt', 'encodeURI', 'decodeURI', 'encodeURIComponent', 'structuredClone'];

/** The parts of JavaScript and the browser that URLs are built with. */
export function platformGlobals(machine: Machine): Thing {
  const load = native(([specifier = UNKNOWN], { at }) =>
    machine.paths.each(specifier, (one) => {
      const name = exactly(one);
      return name === undefined ? UNKNOWN : importModule(machine, name, at);
    }),
  );
  const listing = (pick: (key: string, value: Value) => Value) =>
    native(([owner = UNKNOWN]) => {
      if (owner.kind === 'unknown') return owner;
      return list(entriesOf(machine, owner).map(([key, value]) => pick(key, value)));
    });
  const send = (method: Value, url: Value, at: Location) => {
    noteRequest(machine, { method, url, at });
    return UNKNOWN;
  };
  // Astro starts a machine for each page, and a page meets few of these.
  const makers: Record<string, () => Thing> = {
    console: () => thing(undefined, { fallback: inert }),
    Symbol: () => native(([description = UNKNOWN]) => text(`symbol ${spell(description)}`)),
    URL: () => native(([path = UNKNOWN, base]) => makeUrl(machine, printed(path), base && printed(base))),
    Set: () => native(() => unknown('collection')),
    Map: () => native(() => unknown('collection')),
    URLSearchParams: () => native(() => unknown('query')),
    Request: () =>
      native(([href = UNKNOWN, options = NOTHING]) => partial({ href, method: member(machine, options, 'method') })),
    FormData: () => native(formData),
    XMLHttpRequest: () =>
      native(() => partial({ open: native(([method = UNKNOWN, url = UNKNOWN], { at }) => send(method, url, at)) })),
    customElements: () =>
      partial({
        define: native(([, element = UNKNOWN], { at }) => {
          const self = construct(machine, element, { args: [], at });
          if (self.kind === 'thing') callBack(machine, member(machine, self, 'connectedCallback'), at, self);
          return NOTHING;
        }),
      }),
    EventSource: () => native(([url = UNKNOWN], { at }) => send(NOTHING, url, at)),
    navigator: () => partial({ sendBeacon: native(([url = UNKNOWN], { at }) => send(text('POST'), url, at)) }),
    Promise: () =>
      native(
        ([executor = UNKNOWN], { at }) => {
          const results: Value[] = [];
          const resolve = native(([result = UNKNOWN]) => {
            results.push(result);
            return NOTHING;
          });
          if (isFunction(executor)) call(machine, executor, { args: [resolve, inert()], at });
          else callBack(machine, executor, at);
          return oneOf(results);
        },
        sameFor(['resolve', 'all'], identity),
      ),
    Object: () =>
      partial({
        freeze: identity(),
        keys: listing((key) => text(key)),
        values: listing((_, value) => value),
        entries: listing((key, value) => list([text(key), value])),
        assign: native(([target = UNKNOWN, ...sources]) => {
          if (target.kind === 'thing') for (const source of sources) copyInto(machine, target, source);
          return target;
        }),
      }),
  };
  const location = partial({ origin: text(''), pathname: unknown('pathname') });
  const globals = partial({ import: load, require: load, location });
  globals.fallback = (name) => {
    const made = Object.hasOwn(makers, name) ? makers[name]?.() : CONVERSIONS.includes(name) ? identity() : undefined;
    // As old as the window, so that what a branch assigns to it is undone.
    if (made) globals.slots.set(name, Object.assign(made, { born: globals.born }));
    return made;
  };
  return globals;
}

/** Keeps only `_method`, which overrides the request's own. */
function formData(): Thing {
  const data = partial();
  const append = native(([name, value = UNKNOWN]) => {
    if (exactly(name) === '_method') data.slots.set('_method', value);
    return NOTHING;
  });
  data.slots.set('append', append).set('set', append);
  return data;
}

function makeUrl(machine: Machine, path: Value, base: Value | undefined): Value {
  return machine.paths.each(path, (one) => {
    const href = base?.kind === 'text' ? against(machine, one, base.text, base.assumed) : one;
    const pathname = href.kind === 'text' ? { ...href, text: href.text.replace(/^https?:\/\/[^/]*/, '') } : href;
    return partial({ href, pathname, search: unknown('query'), hash: text(''), toString: native(() => href) });
  });
}

function against(machine: Machine, path: Value, base: string, assumed?: string): Value {
  const written = spell(path);
  if (path.kind !== 'text' || /^https?:\/\//.test(written)) return path;
  const origin = /^https?:\/\/[^/]*/.exec(base)?.[0] ?? '';
  if (written.startsWith('/')) return concat(machine, [text(origin, origin && assumed), path]);
  const folder = base.slice(origin.length).replace(/[^/]*$/, '');
  return text(origin + posix.join('/', folder, written), assumed ?? path.assumed);
}

/** Node's modules, for build configurations. An absolute path there starts at the project's root. */
export function nodeLibraries(dir: string): Record<string, Value> {
  const joining = (combine: (parts: string[]) => string) =>
    native((args) => {
      const parts = args.map(exactly).filter((part) => part !== undefined);
      return parts.length === args.length ? text(combine(parts)) : UNKNOWN;
    });
  const path = partial({
    resolve: joining((parts) => posix.resolve('/', dir, ...parts)),
    join: joining((parts) => posix.join(...parts)),
    dirname: joining(([file = '']) => posix.dirname(file)),
  });
  const url = thing({ fileURLToPath: native(([value = UNKNOWN]) => printed(value)) }, { open: true });
  return { path, 'node:path': path, pathe: path, url, 'node:url': url };
}
