import { call } from '../machine/calls.ts';
import type { Machine } from '../machine/machine.ts';
import { dig, unref } from '../machine/members.ts';
import { type Invocation, native, type Slot, type Thing, thing, UNKNOWN, type Value } from '../machine/values.ts';

/** A wrapper that changes nothing that matters here. */
export const identity = (): Thing => native(([value = UNKNOWN]) => value);

/** A function that neither calls its arguments nor returns anything known. */
export const inert = (): Thing => native(() => UNKNOWN);

/** A library's function that sends a request or runs the project's code, so whoever is handed it may call it. */
export const handler = (run: Parameters<typeof native>[0]): Thing => Object.assign(native(run), { isHandler: true });

/** A library's module or object: what is not listed is unknown. */
export const partial = (slots: Record<string, Slot> = {}): Thing => thing(slots, { open: true });

export function sameFor(names: string[], make: (name: string) => Value): Record<string, Value> {
  const made: Record<string, Value> = {};
  for (const name of names) made[name] = make(name);
  return made;
}

/** A library's model, or a part of it: `modelOf(machine, 'axios', 'defaults')`. */
export const modelOf = (machine: Machine, specifier: string, ...keys: string[]): Value =>
  dig(machine, machine.world.library(specifier) ?? UNKNOWN, ...keys);

/** What a ref, a getter or a plain value holds. */
export function toValue(machine: Machine, value: Value, { at }: Pick<Invocation, 'at'>): Value {
  return value.kind === 'thing' && value.closure ? call(machine, value, { args: [], at }) : unref(machine, value);
}
