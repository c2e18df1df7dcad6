import type { Fn, Node, PhpClass } from './ast.ts';
import { NameScope } from './names.ts';
import { sharedText } from './shared-text.ts';
import { Tokens } from './tokens.ts';

/** All that reads the nodes recurses, so more would overflow the stack, at a depth that differs from run to run. */
const MOST_LEVELS = 1000;

export const NOTHING: Node = { kind: 'block', body: [] };

/** One file while it is being turned into plain data. */
export class Source extends Tokens {
  readonly names = new NameScope();
  readonly classes: PhpClass[] = [];
  readonly functions: Fn[] = [];
  readonly #variables = new Map<string, Node>();
  #depth = 0;
  /** Within the node that is being read. */
  #deepest = 0;

  constructor(
    readonly file: string,
    code: string,
  ) {
    super(code);
  }

  /** It has no line, so one node serves for every use of a name. */
  variable(name: string): Node {
    let variable = this.#variables.get(name);
    if (!variable) {
      variable = { kind: 'variable', name: sharedText(name) };
      this.#variables.set(name, variable);
    }
    return variable;
  }

  takeVariableName(): string {
    const name = this.code.slice(this.start + 1, this.end);
    this.next();
    return name;
  }

  expectClassName(): string {
    return this.names.resolve(this.expectName());
  }

  /** Begins a node inside the one that is being read. `leave` takes the result. */
  enter(): number {
    const outer = this.#deepest;
    this.#deepest = this.#depth++;
    this.wrap();
    return outer;
  }

  /** What has been read of this node goes a level down, as `$a->b()` does in `$a->b()->c()`. */
  wrap(): void {
    if (++this.#deepest > MOST_LEVELS)
      throw new Error(`${this.file} is nested too deeply to analyse; the limit is ${MOST_LEVELS} levels.`);
  }

  leave(outer: number): void {
    this.#depth--;
    if (outer > this.#deepest) this.#deepest = outer;
  }
}
