/** PHP as plain data, with every class name resolved. Statements and expressions share one union. */
export type Node =
  | Literal
  | Call
  | Property
  | ArrayLiteral
  | Assignment
  | Branch
  | Foreach
  | { kind: 'variable'; name: string }
  | { kind: 'concat'; parts: Node[] }
  /** A class, or `self`, `static` or `parent`. */
  | { kind: 'class'; name: string }
  | { kind: 'constant'; name: string }
  | { kind: 'classConstant'; owner: Node; name: string }
  | { kind: 'index'; object: Node; index?: Node; line: number }
  | { kind: 'new'; class: Node; args: Node[]; line: number }
  | { kind: 'closure'; fn: Fn }
  | { kind: 'named'; name: string; value: Node }
  | { kind: 'spread'; value: Node }
  | { kind: 'binary'; operator: string; left: Node; right: Node }
  | { kind: 'not'; value: Node }
  | { kind: 'include'; path: Node; line: number }
  | { kind: 'return'; value?: Node }
  /** `continue` or `throw`: the rest of the block does not run. */
  | { kind: 'leave'; value?: Node }
  | { kind: 'try'; body: Node; catches: { types: string[]; body: Node }[] }
  /** A `@var` comment. */
  | { kind: 'hint'; variable: string; type: TypeName }
  /** A sequence, and any construct that matters only for what it contains. */
  | { kind: 'block'; body: Node[] };

export interface Literal {
  kind: 'literal';
  value: string | number | boolean | null;
  line: number;
}

/** A function call has no receiver; a static call's receiver is a class. A computed name is empty. */
export interface Call {
  kind: 'call';
  receiver?: Node;
  name: string;
  /** The code in `$a->{…}()`. */
  nameFrom?: Node;
  args: Node[];
  line: number;
}

export interface Property {
  kind: 'property';
  object: Node;
  name: string;
  nameFrom?: Node;
  line: number;
}

export interface ArrayLiteral {
  kind: 'array';
  items: { key?: Node; value: Node; line: number }[];
}

export interface Assignment {
  kind: 'assign';
  operator: string;
  target: Node;
  value: Node;
}

/** `if`, `switch`, `match` and `? :`. */
export interface Branch {
  kind: 'branch';
  test: Node;
  /** The source of a statement's test, for messages. An expression has none. */
  testText?: string;
  whenTrue?: Node;
  whenFalse?: Node;
}

export interface Foreach {
  kind: 'foreach';
  source: Node;
  key?: Node;
  value: Node;
  body: Node;
}

/** A class or a built-in type. `Collection<int, User>` and `User[]` have `of: User`. */
export interface TypeName {
  name: string;
  of?: string;
}

export interface Parameter {
  name: string;
  type?: TypeName;
  default?: Node;
  variadic?: boolean;
  promoted?: boolean;
}

export interface Fn {
  /** Empty for a closure. */
  name: string;
  file: string;
  line: number;
  parameters: Parameter[];
  returns?: TypeName;
  /** Missing when it is abstract. */
  body?: Node;
  isStatic?: boolean;
  /** Protected or private. */
  isHidden?: boolean;
  attributes?: Attribute[];
}

export interface Attribute {
  name: string;
  args: Node[];
  line: number;
}

export interface PropertyDeclaration {
  type?: TypeName;
  value?: Node;
  line: number;
  /** Static, protected or private. */
  isHidden?: boolean;
  /** Its declared type rules out a null. */
  refusesNull?: boolean;
  attributes?: Attribute[];
}

export interface PhpClass {
  name: string;
  kind: 'class' | 'trait' | 'interface' | 'enum';
  file: string;
  line: number;
  isAbstract: boolean;
  parent?: string;
  /** `User` in `@extends Repository<User>`. */
  typeArgument?: string;
  interfaces: string[];
  traits: string[];
  /** `use Trait { original as alias; }`, by lower-case alias. */
  traitAliases: Map<string, string>;
  /** By lower-case name, as PHP compares them. */
  methods: Map<string, Fn>;
  properties: Map<string, PropertyDeclaration>;
  /** From `@property` and `@mixin` comments; the mixin is under the empty name. */
  documented: Map<string, TypeName>;
  /** Enum cases too. */
  constants: Map<string, Node>;
  attributes: Attribute[];
}

export interface PhpFile {
  file: string;
  classes: PhpClass[];
  functions: Fn[];
  /** What runs when the file is included. */
  body: Node;
  /** The classes that it names. */
  references: string[];
  errorLine?: number;
}
