import { attribute } from './attributes.ts';
import { projectLineage } from './classes.ts';
import type { Frame } from './frame.ts';
import { concatenate, interpolate, joinPaths } from './operators.ts';
import { setEntry } from './rivals.ts';
import {
  type Arguments,
  assume,
  assumptionOf,
  type Constant,
  constant,
  type Dict,
  itemsOf,
  type List,
  list,
  type Member,
  NONE,
  numberOf,
  scalarOf,
  textOf,
  UNKNOWN,
  type Value,
} from './values.ts';

/** Methods of text, lists and dicts. */
export function callMethod({ of, name }: Member, given: Arguments, line: number, frame: Frame): Value | undefined {
  if (of.kind === 'constant') return textMethod(of, name, given);
  if (of.kind === 'list') return listMethod(of, name, given.args);
  if (of.kind !== 'dict') return undefined;
  const [source] = given.args;
  if (loadsFromOutside(name, source, frame)) {
    const load = { ...given, method: name, file: frame.scope.file, line, over: new Map(of.entries) };
    of.loads = [...(of.loads ?? []), { ...load, isConditional: frame.condition !== undefined }];
  }
  return dictMethod(of, name, given, line, frame);
}

function loadsFromOutside(method: string, source: Value | undefined, frame: Frame): boolean {
  if (/^from_(pyfile|envvar|file|json|prefixed_env)$/.test(method)) return true;
  if (!source || !/^(update|from_mapping|from_object)$/.test(method)) return false;
  if (source.kind === 'dict') return source.open === true;
  if (source.kind === 'constant' && source.value === null) return source.assumed !== undefined;
  return source.kind !== 'class' && source.kind !== 'module' && [...settingsIn(source, frame)].length === 0;
}

function textMethod(receiver: Constant, name: string, { args, kwargs }: Arguments): Value {
  if (name === 'format') return interpolate(receiver, /\{(\w*)\}/, args, kwargs);
  if (name === 'joinpath') return joinPaths([receiver, ...args]);
  const text = String(receiver.value);
  if (name === 'join') return args[0]?.kind === 'list' ? concatenate(args[0].items, text) : UNKNOWN;
  if (args.some((value) => value.kind !== 'constant')) return UNKNOWN;
  const [first, second = ''] = args.map(textOf);
  const assumed = assumptionOf(receiver, ...args);
  if (name === 'split') return first ? list(text.split(first).map((part) => constant(part, assumed))) : UNKNOWN;
  const result = transform(text, name, first, second);
  return result === undefined ? UNKNOWN : constant(result, assumed);
}

function transform(text: string, method: string, first = ' \t\n', second = ''): string | boolean | undefined {
  switch (method) {
    case 'strip':
    case 'lstrip':
    case 'rstrip': {
      const letters = [...text];
      const isKept = (letter: string) => !first.includes(letter);
      const start = method === 'rstrip' ? 0 : letters.findIndex(isKept);
      return start === -1
        ? ''
        : letters.slice(start, method === 'lstrip' ? undefined : letters.findLastIndex(isKept) + 1).join('');
    }
    case 'lower':
      return text.toLowerCase();
    case 'upper':
      return text.toUpperCase();
    case 'isupper':
      return text === text.toUpperCase() && text !== text.toLowerCase();
    case 'replace':
      return text.split(first).join(second);
    case 'startswith':
      return text.startsWith(first);
    case 'endswith':
      return text.endsWith(first);
    case 'removeprefix':
      return text.startsWith(first) ? text.slice(first.length) : text;
    case 'removesuffix':
      return text.endsWith(first) ? text.slice(0, text.length - first.length) : text;
    case 'resolve':
    case 'absolute':
    case 'as_posix':
      return text;
    default:
      return undefined;
  }
}

function listMethod({ items }: List, name: string, [first = UNKNOWN, second = UNKNOWN]: Value[]): Value {
  if (name === 'copy') return list([...items]);
  if (name === 'append' || name === 'add') items.push(first);
  else if (name === 'extend') items.push(...(first.kind === 'list' ? itemsOf(first) : [first]));
  else if (name === 'insert') items.splice(numberOf(first) ?? items.length, 0, second);
  else return UNKNOWN;
  return NONE;
}

function dictMethod(receiver: Dict, name: string, { args, kwargs }: Arguments, line: number, frame: Frame): Value {
  const { entries } = receiver;
  const [first, fallback = NONE] = args;
  const key = scalarOf(first);
  switch (name) {
    case 'get':
    case 'pop':
    case 'setdefault': {
      if (key === undefined) return UNKNOWN;
      const value = entries.get(String(key)) ?? (receiver.open ? UNKNOWN : fallback);
      if (name === 'pop') entries.delete(String(key));
      if (name === 'setdefault') {
        // What was loaded earlier wins over a default.
        for (const { over } of entries.has(String(key)) ? [] : (receiver.loads ?? [])) over.set(String(key), value);
        entries.set(String(key), value);
      }
      return assume(value, assumptionOf(first));
    }
    case 'copy':
      return { ...receiver, entries: new Map(entries), rivals: receiver.rivals?.slice() };
    case 'keys':
      return list([...entries.keys()].map((entry) => constant(entry)));
    case 'values':
      return list([...entries.values()]);
    case 'items':
      return list([...entries].map(([entry, value]) => list([constant(entry), value])));
    // The last two belong to Flask's config.
    case 'update':
    case 'from_mapping':
    case 'from_object':
      receiver.open ||= first?.kind === 'unknown' && !frame.unlikely;
      for (const pair of [...(first ? settingsIn(first, frame) : []), ...kwargs])
        setEntry(receiver, ...pair, line, frame);
      return NONE;
    default:
      return UNKNOWN;
  }
}

function settingsIn(value: Value, frame: Frame): Iterable<[string, Value]> {
  if (value.kind === 'dict') return value.entries;
  const { resolver } = frame.scope;
  const dotted = textOf(value);
  const source = dotted ? resolver.importDotted(dotted) : value;
  const type = source.kind === 'made' ? source.by : source;
  const holders = type.kind === 'class' ? projectLineage(type) : type.kind === 'module' ? [type] : [];
  return holders
    .flatMap(({ scope }) => [...scope.names.keys()])
    .filter((name) => name === name.toUpperCase())
    .map((name) => [name, attribute(source, name, resolver, frame)]);
}
