import type { Location } from '../../api/facts/index.ts';
import type { Entry, FunctionCode } from '../syntax/ir.ts';
import type { Drawn } from './elements.ts';

/** What an expression may be worth, as far as the source shows. */
export type Value = Unknown | Text | Constant | List | Thing | Either;

export interface Unknown {
  kind: 'unknown';
  /** What the code calls it; it names the parameter in a path. */
  name: string;
  /** Its dotted path, when it comes from the component's props. */
  prop?: string;
  /** It is empty text until something sets it. */
  startsEmpty?: boolean;
  /** Calling it hides no request: it is of a package that sends none, or wraps a function that was followed, as `handleSubmit(save)`. */
  isAccounted?: boolean;
}

/** A string. Its unknown parts are holes: see text.ts. */
export interface Text {
  kind: 'text';
  text: string;
  /** The setting that it was taken from. */
  assumed?: string;
  /** A variable that no `.env` file sets. */
  unset?: boolean;
}

export interface Constant {
  kind: 'constant';
  value: number | boolean | null | undefined;
}

export interface List {
  kind: 'list';
  items: Value[];
}

/** An object, a function, a class or a scope's variables. */
export interface Thing {
  kind: 'thing';
  slots: Map<string, Slot>;
  /** Rises with each one made, which tells what existed before a branch began. */
  born: number;
  /** It may have properties that the source does not show. */
  open?: boolean;
  /** Reactive state: it unwraps refs, and its plain values change at run time. */
  isState?: boolean;
  isRef?: boolean;
  parent?: Thing;
  /** Supplies properties that are not in `slots`. */
  fallback?: (key: string) => Value | undefined;
  call?: (invocation: Invocation) => Value;
  /** Runs a class's constructor on `self`. */
  construct?: (invocation: Invocation & { self: Thing }) => void;
  closure?: Closure;
  /** A library's function that runs the project's code, so it counts as a callback too. */
  isHandler?: boolean;
  regex?: { pattern: string; flags: string };
  /** The file of the component that it stands for. */
  component?: string;
  drawn?: Drawn;
  /** Where an object literal is written. */
  at?: Location;
  written?: Entry[];
}

export interface Closure {
  code: FunctionCode;
  file: string;
  /** The object that it is a method of. */
  home?: Value;
}

export interface Either {
  kind: 'either';
  /** The condition that decides; empty when nothing names it. */
  id: string;
  yes: Value;
  no: Value;
  size: number;
}

/** A property or variable that is worked out when it is read: a getter, an import. */
export interface Lazy {
  kind: 'lazy';
  read(self: Value): Value;
}

export type Slot = Value | Lazy;

export interface Invocation {
  args: Value[];
  self?: Value;
  at: Location;
}

export const MOST_ALTERNATIVES = 24;
let births = 0;

export const NOTHING: Constant = { kind: 'constant', value: undefined };
export const UNKNOWN: Unknown = { kind: 'unknown', name: '' };
export const ACCOUNTED: Unknown = { ...UNKNOWN, isAccounted: true };

export const now = (): number => births;
export const unknown = (name: string, prop?: string): Unknown => ({ kind: 'unknown', name, prop });
export const text = (value: string, assumed?: string): Text => ({ kind: 'text', text: value, assumed });
export const constant = (value: Constant['value']): Constant => ({ kind: 'constant', value });
export const list = (items: Value[]): List => ({ kind: 'list', items });
export const lazy = (read: Lazy['read']): Lazy => ({ kind: 'lazy', read });

export function thing(slots?: Record<string, Slot>, traits?: Partial<Thing>): Thing {
  const made: Thing = { kind: 'thing', slots: new Map(), born: ++births };
  for (const key in slots) made.slots.set(key, slots[key] as Slot);
  return traits ? Object.assign(made, traits) : made;
}

/** A library's function. */
export function native(call: (args: Value[], invocation: Invocation) => Value, slots?: Record<string, Slot>): Thing {
  const made = thing(slots);
  made.open = true;
  made.call = (invocation) => call(invocation.args, invocation);
  return made;
}

export const isNullish = (value: Value): boolean => value.kind === 'constant' && (value.value ?? null) === null;

export const isFunction = (value: Value | undefined): value is Thing & Required<Pick<Thing, 'call'>> =>
  value?.kind === 'thing' && Boolean(value.call);

/** A placeholder that says nothing about a URL: null, a flag, a number, empty text. */
export const isBlank = (value: Value): boolean =>
  value.kind === 'constant' || (value.kind === 'text' && value.text === '' && !value.assumed);

const sizeOf = (value: Value): number => (value.kind === 'either' ? value.size : 1);

export const fork = (id: string, yes: Value, no: Value): Value =>
  yes === no ? yes : { kind: 'either', id, yes, no, size: sizeOf(yes) + sizeOf(no) };

/** One of two values, simplified. Too many alternatives become unknown. */
export function either(id: string, yes: Value, no: Value): Value {
  if (yes.kind === 'text' && no.kind === 'text' && yes.text === no.text) return yes;
  if (yes.kind === 'constant' && no.kind === 'constant') return yes.value === no.value ? yes : UNKNOWN;
  if (yes.kind === 'unknown' && no.kind === 'unknown') {
    if (yes.prop === no.prop) return yes;
    // State that a callback fills from a prop stands for that prop. Under a named condition the sides stay apart.
    if (!id && !(yes.prop && no.prop)) return yes.prop ? yes : no;
  }
  if (yes.kind === 'unknown' && isBlank(no)) return yes;
  if (no.kind === 'unknown' && isBlank(yes)) return no;
  return sizeOf(yes) + sizeOf(no) > MOST_ALTERNATIVES ? UNKNOWN : fork(id, yes, no);
}

export const oneOf = ([first = UNKNOWN, ...rest]: Value[]): Value =>
  rest.reduce((merged, value) => either('', merged, value), first);

export const alternatives = (value: Value): Value[] =>
  value.kind === 'either' ? [...alternatives(value.yes), ...alternatives(value.no)] : [value];

/** The items that the source shows, whichever alternative holds. */
export const itemsOf = (value: Value): Value[] =>
  value.kind === 'list' ? value.items : alternatives(value).flatMap((one) => (one.kind === 'list' ? one.items : []));

/** What a loop visits. A list that looks empty is filled at run time. */
export function visitedIn(value: Value): Value[] {
  const items = itemsOf(value);
  const fromProps = alternatives(value).flatMap((one) =>
    one.kind === 'unknown' && one.prop ? [unknown('', `${one.prop}.*`)] : [],
  );
  if (fromProps.length > 0) return [...fromProps, ...items.filter((item) => item.kind !== 'unknown')];
  return items.length > 0 ? items : [UNKNOWN];
}
