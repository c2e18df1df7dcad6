import type { Location, Relation } from 'webscope/plugin';
import type { Fn, Node } from '../php/ast.ts';
import type { Scope } from './scope.ts';

/** What is known of a value at run time. Undefined when nothing is. */
export type Shape = Known | undefined;

export type Known =
  | Text
  | Instance
  | Query
  | Data
  | Input
  | View
  | Callback
  | { kind: 'null' }
  /** Known not to be a record or a query: a number, a date, a package's object. */
  | { kind: 'foreign'; class?: string; flag?: boolean }
  | { kind: 'class'; name: string }
  /** A result of the query builder, without a model. */
  | { kind: 'row'; tables: string[] }
  | { kind: 'list'; of: Shape; cases?: Case[] }
  | { kind: 'link'; routes: string[]; cases?: Case[] }
  | { kind: 'guard'; name: string };

/** One of a few strings, in which HOLE stands for a part that is not known. */
export interface Text {
  kind: 'text';
  values: string[];
  at?: Location;
  /** An enum's case, which goes by its value. */
  isCase?: boolean;
}

/** A model's record, a request, a service. */
export interface Instance {
  kind: 'instance';
  class: string;
  /** A record that may not be stored yet, so that saving it may create it. */
  isNew?: boolean;
  /** Other classes that it may be. */
  others?: string[];
  /** The name for which the container may give a class that is not known. */
  variesFor?: string;
  /** Properties that were assigned. */
  state?: Map<string, Shape>;
  /** The model behind an API resource, the query behind a builder, the pivot row beside a record. */
  wraps?: Shape;
}

export interface Query {
  kind: 'query';
  /** Several for an abstract model; none when the table is computed. */
  tables: string[];
  model?: string;
  /** Joined tables and aliases, by the name that qualifies their columns. */
  joined: Map<string, string>;
  relation?: Relation;
  /** The record whose relation it is. */
  owner?: Instance;
  connection?: string;
}

/** An array with known keys, perhaps on top of the request's fields. A list's keys are numbers. */
export interface Data {
  kind: 'data';
  entries: Map<string | number, DataEntry>;
  rest?: Input;
  /** Something unknown was merged into it. */
  open?: boolean;
  cases?: Case[];
}

/** What a value is when a variable or a property equals a text. */
export interface Case {
  subject: string;
  value: string;
  shape: Shape;
}

export interface DataEntry {
  shape: Shape;
  at: Location;
  /** What the key holds on other paths. */
  others?: DataEntry[];
  /** What the key holds when another field of the array has this value. */
  variants?: { field: string; value: string; shape: Shape }[];
}

/** The request's fields, or one of them: `items.*.name`. */
export interface Input {
  kind: 'input';
  path: string;
  /** Holds only the fields that have rules. */
  validated?: boolean;
  only?: string[];
  except?: string[];
  /** A null was replaced or ruled out on the way; `maybe` after a test that was not understood. */
  defaulted?: boolean | 'maybe';
}

export interface View {
  kind: 'view';
  renders: { names: string[]; variables: Map<string, Shape>; at: Location }[];
}

export interface Callback {
  kind: 'callback';
  fn: Fn;
  scope: Scope;
  wasRun?: boolean;
}

export const HOLE = '\0';
/** In a link, the route that is being served. */
export const SAME_ROUTE = '\0same';

export const FOREIGN: Known = { kind: 'foreign' };
export const MOST_TEXTS = 6;

export const text = (...values: string[]): Shape => (values.length > MOST_TEXTS ? FOREIGN : { kind: 'text', values });

export const listOf = (of: Shape): Known => ({ kind: 'list', of });

export function exactText(shape: Shape): string | undefined {
  const [value, other] = shape?.kind === 'text' ? shape.values : [];
  return other === undefined && !value?.includes(HOLE) ? value : undefined;
}

/** The strings among values and lists of values. */
export const textsIn = (...shapes: Shape[]): Text[] =>
  shapes.flatMap((shape) => {
    if (shape?.kind === 'data')
      return textsIn(...[...shape.entries].flatMap(([key, entry]) => (typeof key === 'number' ? [entry.shape] : [])));
    return shape?.kind === 'text' ? [shape] : [];
  });

export const namesIn = (...shapes: Shape[]): string[] =>
  textsIn(...shapes).flatMap(({ values }) => values.filter((value) => !value.includes(HOLE)));

export function concatenate(parts: Shape[]): Shape {
  let values = [''];
  for (const part of parts) {
    if (part?.kind === 'link' && values.join('') === '') return part;
    const options = part?.kind === 'text' ? part.values : [part?.kind === 'null' ? '' : HOLE];
    values = values.flatMap((start) => options.map((option) => start + option));
    if (values.length > MOST_TEXTS) return FOREIGN;
  }
  const at = parts.find((part) => part?.kind === 'text')?.at;
  return { kind: 'text', values: [...new Set(values)], at };
}

export const mayHoldLinks = (shape: Shape): shape is Known & { kind: 'data' | 'list' | 'link' } =>
  shape?.kind === 'data' || shape?.kind === 'list' || shape?.kind === 'link';

export const casesOf = (shape: Shape): Case[] => (mayHoldLinks(shape) && shape.cases) || [];

export function rowOf({ model, tables, joined, relation }: Query): Shape {
  if (!model)
    return tables.length > 0 ? { kind: 'row', tables: [...new Set([...tables, ...joined.values()])] } : undefined;
  return {
    kind: 'instance',
    class: model,
    wraps: relation?.through ? { kind: 'row', tables: [relation.through] } : undefined,
  };
}

/** A literal argument, such as the `true` in `sync(true)`, decides the branches that test its parameter. */
export const flagOf = (shape: Shape): boolean | undefined => (shape?.kind === 'foreign' ? shape.flag : undefined);

export const asArgument = (node: Node | undefined, shape: Shape): Shape => {
  const value = node?.kind === 'named' ? node.value : node;
  return value?.kind === 'literal' && typeof value.value === 'boolean' ? { kind: 'foreign', flag: value.value } : shape;
};
