import type { Location } from 'webscope/plugin';
import { either } from './either.ts';
import type { Scope } from './scope.ts';
import { type Data, exactText, FOREIGN, type Input, namesIn, rowOf, type Shape } from './shapes.ts';
import type { Site } from './site.ts';
import type { Tracer } from './tracer.ts';

export const emptyData = (): Data => ({ kind: 'data', entries: new Map() });

export const fieldOf = ({ path, validated }: Input, name: string): Input => ({
  kind: 'input',
  path: path ? `${path}.${name}` : name,
  validated,
});

function asData(shape: Shape): Data {
  if (shape?.kind === 'data') return { ...shape, entries: new Map(shape.entries), cases: undefined };
  return shape?.kind === 'input' ? { ...emptyData(), rest: shape } : { ...emptyData(), open: true };
}

export function mergeData(first: Shape, second: Shape): Data {
  const [merged, added] = [asData(first), asData(second)];
  for (const [key, entry] of added.entries)
    merged.entries.set(typeof key === 'number' ? merged.entries.size : key, entry);
  return { ...merged, rest: added.rest ?? merged.rest, open: merged.open || added.open };
}

export function withKey(array: Shape, key: string, shape: Shape, at: Location): Data {
  const data = asData(array);
  data.entries.set(key, { shape, at });
  return data;
}

/** `only()` and `except()`. */
export function pick(shape: Shape, how: 'only' | 'except', keys: Shape[]): Shape {
  const names = namesIn(...keys);
  if (shape?.kind === 'input') {
    if (names.length === 0) return undefined;
    if (how === 'except') return { ...shape, except: [...(shape.except ?? []), ...names] };
    return { ...shape, only: names.filter((name) => shape.only?.includes(name) ?? true) };
  }
  if (shape?.kind !== 'data') return shape;
  const entries = new Map([...shape.entries].filter(([key]) => names.includes(String(key)) === (how === 'only')));
  const rest = pick(shape.rest, how, keys);
  return { ...shape, entries, rest: rest?.kind === 'input' ? rest : undefined };
}

/** The value under a dotted key, with no trace of the reading. */
export function valueAt(shape: Shape, path: string): Shape {
  if (shape?.kind === 'input') return fieldOf(shape, path);
  const [key = '', ...rest] = path.split('.');
  if (shape?.kind !== 'data') return undefined;
  const value = shape.entries.has(key) ? shape.entries.get(key)?.shape : shape.rest && fieldOf(shape.rest, key);
  return rest.length > 0 ? valueAt(value, rest.join('.')) : value;
}

export function readKey(tracer: Tracer, scope: Scope, array: Shape, index: Shape, at: Location): Shape {
  const key = exactText(index);
  if (array?.kind === 'list' && (key === undefined || array.of)) return array.of;
  if (key === undefined) {
    if (array?.kind === 'instance')
      for (const name of namesIn(index)) tracer.framework.readProperty(tracer, scope, array, name, at);
    return array?.kind === 'data' ? elementOf(array) : undefined;
  }
  if (array?.kind !== 'data' && array?.kind !== 'input')
    return tracer.framework.readProperty(tracer, scope, array, key, at);
  const value = valueAt(array, key);
  if (value?.kind === 'input') tracer.fieldsRead.push(value.path);
  if (array.kind === 'data' && array.open && !array.entries.has(key) && !value) tracer.log.suspect(scope, at, key);
  else tracer.log.dismiss(at, key);
  return value;
}

export function elementOf(list: Shape): Shape {
  switch (list?.kind) {
    case 'list':
      return list.of;
    case 'input':
      return fieldOf(list, '*');
    case 'query':
      return rowOf(list);
    case 'instance':
      return list.wraps && elementOf(list.wraps);
    case 'data': {
      const shapes = [...list.entries.values()].map(({ shape }) => shape);
      const shape = shapes.length > 0 ? shapes.reduce(either) : undefined;
      // Of several fields, no one stands for all.
      return shape?.kind === 'input' && shapes.length > 1 ? FOREIGN : shape;
    }
    default:
      return undefined;
  }
}

/** `$request->input('key', $default)` and `Arr::get($array, 'key', $default)`. */
export function getWithDefault({ tracer, scope, at }: Site, array: Shape, [key, ...fallback]: Shape[]): Shape {
  const value = readKey(tracer, scope, array, key, at);
  // The default stands in for an absent field, not for a null one.
  return value?.kind === 'input' || fallback.length === 0 ? value : either(value, fallback[0] ?? FOREIGN);
}
