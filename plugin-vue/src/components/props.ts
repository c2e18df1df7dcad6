import type { Machine } from '../machine/machine.ts';
import { entriesOf, member } from '../machine/members.ts';
import { exactly } from '../machine/text.ts';
import { itemsOf, NOTHING, type Thing, thing, type Value } from '../machine/values.ts';

/** What a parent passes for a prop; undefined when it passes nothing. */
export type PropReader = (name: string) => Value | undefined;

/** A component's props: what its parent passes, or else their defaults. */
export class Props {
  readonly names = new Set<string>();
  readonly values: Thing;
  isTyped = false;
  readonly #defaults = new Map<string, Value>();

  constructor(
    private readonly machine: Machine,
    read: PropReader,
  ) {
    this.values = thing(undefined, {
      open: true,
      fallback: (name) => read(name) ?? this.#defaults.get(name) ?? NOTHING,
    });
  }

  /** Takes a list of names, an object of options, or nothing when a type declares them. */
  declare(declaration: Value | undefined): Thing {
    if (!declaration) this.isTyped = true;
    for (const name of itemsOf(declaration ?? NOTHING)) this.names.add(exactly(name) ?? '');
    for (const [name, options] of entriesOf(this.machine, declaration ?? NOTHING)) {
      this.names.add(name);
      const fallback = member(this.machine, options, 'default');
      if (fallback.kind === 'text') this.#defaults.set(name, fallback);
    }
    return this.values;
  }

  withDefaults(defaults: Value): Thing {
    for (const [name, value] of entriesOf(this.machine, defaults)) this.#defaults.set(name, value);
    return this.values;
  }
}
