import type { Location } from 'webscope/plugin';
import { type Block, type CallExpr, type Expr, type Module, UNDEFINED, UNKNOWN } from './expr.ts';

const DEEPEST = 60;
/** Calls that hand back what they were given, as far as a URL or a setting goes. */
const PASSES_ARGUMENT = /^(defineConfig|Object\.freeze|String|URL|Request|encodeURI)$/;
const ENVIRONMENT = /^(?:import\.meta|process)\.env\.(\w+)$/;

export interface Scope {
  block: Block;
  module: Module;
  parent?: Scope;
  /** Missing when the caller is not known. */
  args?: Value[];
  known: Map<string, Value>;
}

/** An expression and the scope that gives its names their meaning. */
export interface Value {
  expr: Expr;
  scope: Scope;
  /** The environment variable whose default this is. */
  assumed?: string;
}

export interface NamedValue extends Location {
  name: string;
  value: Value;
}

export interface Surroundings {
  imported(from: Module, source: string): Module | undefined;
  /** The environment variables whose values are known. */
  env?: Record<string, string>;
}

export const scopeOf = (block: Block, parent: Scope, args?: Value[]): Scope => ({
  block,
  module: parent.module,
  parent,
  args,
  known: new Map(),
});

export const moduleScope = (module: Module, args?: Value[]): Scope => ({
  block: module,
  module,
  args,
  known: new Map(),
});

export const literalOf = ({ expr }: Value) => (expr.kind === 'literal' ? expr.value : undefined);

export const isAbsent = ({ expr }: Value): boolean =>
  expr.kind === 'literal' && (expr.value ?? undefined) === undefined;

/** Works out what an expression stands for, across modules, without running anything. */
export class Evaluator {
  readonly #surroundings: Surroundings;
  readonly #scopes = new Map<Module, Scope>();
  #depth = 0;

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  /** Follows names, members, imports and simple calls until it reaches a literal, a structure or something unknown. */
  evaluate(value: Value): Value {
    if (this.#depth >= DEEPEST) return { ...value, expr: UNKNOWN };
    this.#depth++;
    const result = this.#step(value);
    this.#depth--;
    return value.assumed ? { ...result, assumed: value.assumed } : result;
  }

  exported(module: Module, name: string, seen = new Set<Module>()): Value | undefined {
    const own = module.exports.get(name);
    if (own) return this.evaluate({ expr: own.value, scope: this.scopeOfModule(module) });
    seen.add(module);
    return this.reexportsOf(module)
      .map((other) => (seen.has(other) ? undefined : this.exported(other, name, seen)))
      .find(Boolean);
  }

  reexportsOf(module: Module): Module[] {
    return module.reexported.flatMap((source) => this.imported(module, source) ?? []);
  }

  imported(from: Module, source: string): Module | undefined {
    return this.#surroundings.imported(from, source);
  }

  scopeOfModule(module: Module): Scope {
    const scope = this.#scopes.get(module) ?? moduleScope(module);
    this.#scopes.set(module, scope);
    return scope;
  }

  member(owner: Value, name: string): Value {
    return this.evaluate({ expr: { kind: 'member', of: owner.expr, name }, scope: owner.scope });
  }

  /** An object's fields, spreads included, not yet evaluated. `complete` is false when some cannot be known. */
  fields(owner: Value, depth = 0): { fields: NamedValue[]; complete: boolean } {
    const { expr, scope } = this.evaluate(owner);
    if (expr.kind !== 'object' || depth > 8) return { fields: [], complete: expr.kind === 'literal' };
    const parts = expr.fields.map(({ name, value, line }) =>
      name === undefined
        ? this.fields({ expr: value, scope }, depth + 1)
        : { fields: [{ name, value: { expr: value, scope }, file: scope.module.file, line }], complete: true },
    );
    const byName = new Map(parts.flatMap(({ fields }) => fields.map((field) => [field.name, field])));
    return { fields: [...byName.values()], complete: parts.every(({ complete }) => complete) };
  }

  /** `source path` of a package's export or a global, such as `astro:content getCollection`. */
  externalName(value: Value): string | undefined {
    const { expr } = this.evaluate(value);
    return expr.kind === 'external'
      ? `${expr.source} ${expr.path.replace(/^(window|globalThis)\./, '')}`.trim()
      : undefined;
  }

  /** Nothing when it depends on what happens at run time. */
  truthOf(value: Value): boolean | undefined {
    const { expr, assumed } = this.evaluate(value);
    if (assumed) return undefined;
    return expr.kind === 'literal'
      ? Boolean(expr.value)
      : ['object', 'list', 'function'].includes(expr.kind) || undefined;
  }

  #step(value: Value): Value {
    const { expr, scope } = value;
    const here = (inner: Expr) => this.evaluate({ expr: inner, scope });
    switch (expr.kind) {
      case 'name':
        return this.#lookUp(expr.name, scope);
      case 'argument':
        return scope.args ? this.evaluate(scope.args[expr.index] ?? { expr: UNDEFINED, scope }) : here(UNKNOWN);
      case 'import': {
        const module = this.imported(scope.module, expr.source);
        const path = expr.name === '*' || expr.name === 'default' ? '' : expr.name;
        if (!module) return { expr: { kind: 'external', source: expr.source, path }, scope };
        return expr.name === '*' ? value : (this.exported(module, expr.name) ?? here(UNKNOWN));
      }
      case 'member':
        return this.#member(here(expr.of), expr.name);
      case 'choice': {
        const truth = this.truthOf({ expr: expr.test, scope });
        return truth === undefined ? value : here(truth ? expr.ifTrue : expr.ifFalse);
      }
      case 'fallback': {
        const first = here(expr.first);
        const variable = first.expr.kind === 'external' ? ENVIRONMENT.exec(first.expr.path)?.[1] : undefined;
        if (variable) return { ...here(expr.second), assumed: variable };
        return isAbsent(first) ? here(expr.second) : first;
      }
      case 'call':
        return this.#result(expr, scope);
      default:
        return value;
    }
  }

  #lookUp(name: string, start: Scope): Value {
    let scope = start;
    while (!scope.block.locals.has(name) && scope.parent) scope = scope.parent;
    const local = scope.block.locals.get(name);
    if (!local) return { expr: { kind: 'external', source: '', path: name }, scope };
    if (!scope.known.has(name)) {
      // Stands while the name is worked out, so that a cycle ends.
      scope.known.set(name, { expr: UNKNOWN, scope });
      const isStable = !scope.module.changed.has(name) || local.kind === 'function' || local.kind === 'import';
      if (isStable) scope.known.set(name, this.evaluate({ expr: local, scope }));
    }
    return scope.known.get(name) ?? { expr: UNKNOWN, scope };
  }

  #member(owner: Value, name: string): Value {
    const { expr, scope } = owner;
    if (expr.kind === 'import') return this.evaluate({ expr: { ...expr, name }, scope });
    if (expr.kind === 'external') {
      const path = [expr.path, name].filter(Boolean).join('.');
      const variable = ENVIRONMENT.exec(path)?.[1] ?? '';
      const { env = {} } = this.#surroundings;
      if (!Object.hasOwn(env, variable)) return { expr: { ...expr, path }, scope };
      return {
        expr: { kind: 'literal', value: env[variable], line: 0 },
        scope,
        assumed: variable === 'BASE_URL' ? undefined : variable,
      };
    }
    if (isAbsent(owner)) return owner;
    if (expr.kind !== 'object') return { expr: UNKNOWN, scope };
    const { fields, complete } = this.fields(owner);
    const field = fields.find((each) => each.name === name);
    return field ? this.evaluate(field.value) : { expr: complete ? UNDEFINED : UNKNOWN, scope };
  }

  #result(call: CallExpr, scope: Scope): Value {
    const args = call.args.map((expr) => ({ expr, scope }));
    const callee = this.evaluate({ expr: call.callee, scope });
    if (callee.expr.kind === 'function' && callee.expr.result) {
      // A function that calls itself twice would otherwise take exponential time to reach the depth limit.
      this.#depth += 4;
      const result = this.evaluate({ expr: callee.expr.result, scope: scopeOf(callee.expr.block, callee.scope, args) });
      this.#depth -= 4;
      return result;
    }
    const passesArgument =
      callee.expr.kind === 'external' && PASSES_ARGUMENT.test(callee.expr.path) && args.length === 1;
    return passesArgument && args[0] ? this.evaluate(args[0]) : { expr: call, scope };
  }
}
