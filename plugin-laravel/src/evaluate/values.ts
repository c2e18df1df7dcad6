import type { Location } from 'webscope/plugin';
import type { Fn, PhpClass } from '../php/ast.ts';
import type { Frame } from './frame.ts';

/** What a piece of PHP evaluates to, as far as that can be known without running the app. */
export type Value = Scalar | PhpArray | Assumed | Closure | Instance | Native | Opaque;

export type Scalar = string | number | boolean | null;

export interface Entry {
  value: Value;
  at?: Location;
  /** What it replaced under an unknown condition. */
  otherwise?: Entry;
}

export class PhpArray {
  readonly entries: Map<string | number, Entry>;
  /** Something unknown was merged into it. */
  incomplete: boolean;
  private nextIndex: number;

  constructor(copied?: PhpArray) {
    this.entries = new Map(copied?.entries);
    this.incomplete = copied?.incomplete ?? false;
    this.nextIndex = copied?.nextIndex ?? 0;
  }

  static of(values: Value[]): PhpArray {
    const array = new PhpArray();
    for (const value of values) array.set(undefined, { value });
    return array;
  }

  get values(): Value[] {
    return [...this.entries.values()].map(({ value }) => value);
  }

  get(key: string | number): Value | undefined {
    return this.entries.get(key)?.value;
  }

  set(key: string | number | undefined, entry: Entry): void {
    const index = key ?? this.nextIndex;
    if (typeof index === 'number') this.nextIndex = Math.max(this.nextIndex, index + 1);
    this.entries.set(index, entry);
  }

  /** As `array_merge` and `...` do. */
  merge(other: Value | undefined): this {
    if (!(other instanceof PhpArray) || other.incomplete) this.incomplete = true;
    if (!(other instanceof PhpArray)) return this;
    for (const [key, entry] of other.entries) this.set(typeof key === 'number' ? undefined : key, entry);
    return this;
  }
}

/** A setting's default, or something computed from one. */
export class Assumed {
  constructor(
    readonly value: Scalar,
    readonly setting: string,
  ) {}
}

export class Closure {
  constructor(
    readonly fn: Fn,
    readonly captured: Frame,
  ) {}
}

export class Instance {
  readonly properties = new Map<string, Value>();

  constructor(readonly of: PhpClass) {}
}

export interface Invocation {
  name: string;
  args: Value[];
  named: Map<string, Value>;
  at: Location;
}

/** A framework object that the pack plays itself, such as the router. */
export abstract class Native {
  abstract call(invocation: Invocation): Value;
}

/** Not known, apart from how it was made: `Rule::unique('users')->ignore(…)` is the class and two calls. */
export class Opaque {
  constructor(
    readonly origin = '',
    readonly calls: Invocation[] = [],
  ) {}
}

/** One of several values, chosen by an unknown condition. */
export class Either extends Opaque {
  constructor(readonly options: Value[]) {
    super();
  }
}

export const optionsOf = (value: Value): Value[] =>
  value instanceof Either ? value.options.flatMap(optionsOf) : [value];

export const UNKNOWN = new Opaque();

export const isScalar = (value: Value | undefined): value is Scalar =>
  value === null || (value !== undefined && typeof value !== 'object');

export const plain = (value: Value | undefined): Value | undefined => (value instanceof Assumed ? value.value : value);

export function textOf(value: Value | undefined): string | undefined {
  const known = plain(value);
  return typeof known === 'string' || typeof known === 'number' ? String(known) : undefined;
}

export function numberOf(value: Value | undefined): number | undefined {
  const number = Number(textOf(value) || Number.NaN);
  return Number.isNaN(number) ? undefined : number;
}

/** The known strings among values and arrays of values. */
export const textsOf = (...values: (Value | undefined)[]): string[] =>
  values.flatMap((value) => (value instanceof PhpArray ? textsOf(...value.values) : (textOf(value) ?? [])));

export const textEntries = (value: Value | undefined): [string, string][] =>
  [...(value instanceof PhpArray ? value.entries : [])].flatMap(([key, entry]) => {
    const text = textOf(entry.value);
    return text === undefined ? [] : [[String(key), text]];
  });

export function keyOf(value: Value | undefined): string | number | undefined {
  const known = plain(value);
  return typeof known === 'number' ? known : textOf(known);
}

/** Undefined when it depends on the environment or is not known. */
export function truthOf(value: Value): boolean | undefined {
  if (isScalar(value)) return Boolean(value) && value !== '0';
  if (value instanceof PhpArray) return value.entries.size > 0 || (value.incomplete ? undefined : false);
  return value instanceof Opaque || value instanceof Assumed ? undefined : true;
}

/** Applies `compute` when every input is known; the result is assumed when an input was. */
export function derive(inputs: Value[], compute: (...scalars: Scalar[]) => Scalar | undefined): Value {
  const scalars = inputs.map(plain);
  const result = scalars.every(isScalar) ? compute(...scalars) : undefined;
  if (result === undefined) return UNKNOWN;
  const assumed = inputs.find((input) => input instanceof Assumed);
  return assumed ? new Assumed(result, assumed.setting) : result;
}

export const phpString = (scalar: Scalar | undefined): string =>
  scalar === true ? '1' : String(scalar === false ? '' : (scalar ?? ''));

export const argumentOf = ({ args, named }: Invocation, position: number, name: string): Value | undefined =>
  named.get(name) ?? args[position];
