import { Nesting } from 'webscope/plugin';
import type { Fn, Node, PhpClass } from './ast.ts';
import { NameScope } from './names.ts';
import { sharedText } from './shared-text.ts';
import { Tokens } from './tokens.ts';

export const NOTHING: Node = { kind: 'block', body: [] };

/** One file while it is being turned into plain data. */
export class Source extends Tokens {
  readonly names = new NameScope();
  readonly classes: PhpClass[] = [];
  readonly functions: Fn[] = [];
  readonly nesting: Nesting;
  readonly #variables = new Map<string, Node>();

  constructor(
    readonly file: string,
    code: string,
  ) {
    super(code);
    this.nesting = new Nesting(file);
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
}
