import type { Gap } from 'webscope/plugin';

/**
 * Scripts, Astro templates and JSX in one small form. It keeps what decides a value, a request or a
 * rendered element, and folds all other syntax into `other`.
 */
export type Expr =
  | { kind: 'literal'; value: string | number | boolean | null | undefined; line: number }
  | { kind: 'join'; parts: Expr[] }
  | { kind: 'name'; name: string }
  | { kind: 'argument'; index: number }
  | { kind: 'member'; of: Expr; name: string }
  | { kind: 'list'; items: Expr[] }
  /** `??`, `||` and default values. */
  | { kind: 'fallback'; first: Expr; second: Expr }
  | { kind: 'choice'; test: Expr; ifTrue: Expr; ifFalse: Expr }
  /** `name` is `*` for the whole module, and empty for an import that only runs it. */
  | { kind: 'import'; source: string; name: string; line: number }
  /** Something that a package exports, or with an empty `source` a global: `fetch`, `import.meta.env.X`. */
  | { kind: 'external'; source: string; path: string }
  /** The default export of a file that is a component as a whole. */
  | { kind: 'component' }
  | { kind: 'script'; block: Block; line: number }
  | { kind: 'block'; block: Block }
  | { kind: 'other'; inner: Expr[] }
  | CallExpr
  | ObjectExpr
  | FunctionExpr
  | ElementExpr;

export interface CallExpr {
  kind: 'call';
  callee: Expr;
  args: Expr[];
  line: number;
}

export interface ObjectExpr {
  kind: 'object';
  fields: Field[];
}

export interface Field {
  /** Missing for a spread. */
  name?: string;
  value: Expr;
  line: number;
}

export interface FunctionExpr {
  kind: 'function';
  block: Block;
  /** Set when it has one way to return. */
  result?: Expr;
  line: number;
}

export interface ElementExpr {
  kind: 'element';
  tag: string;
  props: ObjectExpr;
  children: Expr[];
  line: number;
}

export interface Block {
  locals: Map<string, Expr>;
  body: Expr[];
}

export interface Module extends Block {
  file: string;
  exports: Map<string, { value: Expr; line: number }>;
  /** The sources of `export * from`. */
  reexported: string[];
  /** Every module that it imports, with the line that first does. */
  sources: Map<string, number>;
  /** Names that are assigned to or changed in place, whose first value therefore proves nothing. */
  changed: Set<string>;
  gaps: Gap[];
}

export const UNKNOWN: Expr = { kind: 'other', inner: [] };
export const UNDEFINED: Expr = { kind: 'literal', value: undefined, line: 0 };

/** The local that `Astro.props` is read as. */
export const PROPS = 'Astro.props';

export const emptyBlock = (): Block => ({ locals: new Map(), body: [] });

export const emptyModule = (file: string): Module => ({
  ...emptyBlock(),
  file,
  exports: new Map(),
  reexported: [],
  sources: new Map(),
  changed: new Set(),
  gaps: [],
});

/** `Card.Title` as a chain of members. */
export function dotted(path: string): Expr {
  const [name = '', ...members] = path.split('.');
  return members.reduce<Expr>((of, member) => ({ kind: 'member', of, name: member }), { kind: 'name', name });
}
