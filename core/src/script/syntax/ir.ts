import type { Element } from './markup.ts';

/** Scripts reduced to what decides a URL or a call: a fraction of a syntax tree's memory, and few cases to run. */
export type Expression =
  | { type: 'literal'; value: string | number | boolean | null | undefined }
  | { type: 'regex'; pattern: string; flags: string }
  | { type: 'name'; name: string }
  | { type: 'concat'; parts: Expression[] }
  | { type: 'member'; object: Expression; key: Key; optional?: boolean }
  | { type: 'call'; callee: Expression; args: Item[]; line: number; isNew: boolean; typeArgument?: TypeKeys }
  | { type: 'object'; entries: Entry[]; line: number }
  | { type: 'array'; items: Item[] }
  | { type: 'choice'; condition: Condition; yes: Expression; no: Expression }
  | { type: 'logical'; operator: '&&' | '||' | '??'; left: Condition; right: Expression }
  | { type: 'not' | 'typeof'; value: Expression }
  | { type: 'equals'; left: Expression; right: Expression; strict: boolean }
  | { type: 'assign'; target: Pattern; value: Expression }
  /** Its value is not modelled, but its parts may make calls. */
  | { type: 'opaque'; parts: Expression[] }
  | ElementCode
  | FunctionCode
  | ClassCode;

/** JSX: a call of its tag with props and children, and the same as markup, for labels and conditions. */
export interface ElementCode {
  type: 'element';
  /** A literal for plain HTML; empty for a fragment. */
  tag: Expression;
  props: Entry[];
  children: Expression[];
  element: Element;
  /** The elements written around it, outermost first. */
  ancestors: Element[];
}

/** The keys of an object type that is written out, or a type's name. */
export type TypeKeys = string[] | string;

export type Key = string | Expression;

export type Item = Expression | { type: 'spread'; value: Expression };

export interface Entry {
  /** Missing for a spread. */
  key?: Key;
  value: Expression;
  isGetter?: boolean;
  line?: number;
}

export interface Condition {
  test: Expression;
  /** Equal for tests that are written alike in one file, which are taken to agree. */
  id: string;
  negated: boolean;
}

export interface FunctionCode {
  type: 'function';
  name: string;
  params: Pattern[];
  body: Statement[];
  isArrow: boolean;
  line: number;
  /** Offsets in its script's text. */
  start: number;
  end: number;
}

export interface ClassCode {
  type: 'class';
  parent?: Expression;
  init?: FunctionCode;
  methods: Entry[];
  fields: Entry[];
  statics: Entry[];
}

export type Pattern =
  | { type: 'name'; name: string }
  | { type: 'member'; object: Expression; key: Key }
  | { type: 'fields'; fields: { key: Key; target: Pattern }[]; rest?: Pattern }
  | { type: 'items'; items: Pattern[] }
  | { type: 'rest'; target: Pattern }
  | { type: 'default'; target: Pattern; fallback: Expression }
  | { type: 'ignored' };

export type Statement =
  | { type: 'run' | 'return'; value: Expression }
  | { type: 'declare'; target: Pattern; value: Expression }
  | { type: 'if'; condition: Condition; yes: Statement[]; no: Statement[] }
  | { type: 'each'; target: Pattern; source: Expression; body: Statement[] }
  /** `maybe` runs at most some of the time: a loop's body, a `catch`. */
  | { type: 'block' | 'maybe'; body: Statement[] }
  | { type: 'try'; attempt: Statement; recovery: Statement; cleanup: Statement }
  | { type: 'throw' };

/** `name` is `*` for a whole module. */
export interface Import {
  from: string;
  name: string;
  line: number;
}

export interface Script {
  body: Statement[];
  /** The statements of `<script setup>`, which run once for each use of the component. */
  setup: Statement[];
  imports: Map<string, Import>;
  /** A local name, or what is passed on from another module. */
  exports: Map<string, string | Import>;
  exportsAllOf: Import[];
  exportLines: Map<string, number>;
  types: Map<string, TypeKeys | undefined>;
  /** `import('x')`, and with an empty `name`, `import 'x'`. */
  loads: Import[];
  /** Variables that inner functions assign, and properties assigned outside constructors. */
  changing: Set<string>;
}

export const UNDEFINED: Expression = { type: 'literal', value: undefined };
export const OPAQUE: Expression = { type: 'opaque', parts: [] };

const DOTTED_NAME = /^[A-Za-z_$][\w$]*(?:\.[A-Za-z_$][\w$]*)*$/;

export const isDottedName = (text: string): boolean => DOTTED_NAME.test(text);

/** `Card.Title` as a chain of members. */
export function dottedName(path: string): Expression {
  const [name = '', ...keys] = path.split('.');
  return keys.reduce<Expression>((object, key) => ({ type: 'member', object, key }), { type: 'name', name });
}

/** What a script takes by name from other modules, or passes on. */
export const importsOf = ({ imports, exports, exportsAllOf }: Script): Import[] =>
  [...imports.values(), ...exports.values(), ...exportsAllOf].filter((link) => typeof link !== 'string');
