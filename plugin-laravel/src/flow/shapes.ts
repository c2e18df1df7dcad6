import type { Location, Relation } from 'webscope/plugin';
import type { Fn } from '../php/ast.ts';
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
  | { kind: 'foreign'; class?: string }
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
}

/** A model's record, a request, a service. */
export interface Instance {
  kind: 'instance';
  class: string;
  /** Other classes that it may be. */
  others?: string[];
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
  /** A null was replaced on the way. */
  defaulted?: boolean;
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
export const REQUEST = 'Illuminate\\Http\\Request';
const MOST_TEXTS = 6;
/** How many other values of one key are kept. */
export const MOST_OTHERS = 24;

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

const WORTH: Partial<Record<Known['kind'], number>> = { null: 0, foreign: 1, text: 2, data: 3 };

export const mayHoldLinks = (shape: Shape): shape is Known & { kind: 'data' | 'list' | 'link' } =>
  shape?.kind === 'data' || shape?.kind === 'list' || shape?.kind === 'link';

export const casesOf = (shape: Shape): Case[] => (mayHoldLinks(shape) && shape.cases) || [];

/** What a value is when it may be either. */
export function either(first: Shape, second: Shape): Shape {
  const merged = moreTelling(first, second);
  if (!mayHoldLinks(merged) || first === second) return merged;
  const cases = [...new Set([...casesOf(first), ...casesOf(second)])];
  return cases.length > 0 ? { ...merged, cases } : merged;
}

function moreTelling(first: Shape, second: Shape): Shape {
  if (first?.kind === 'input' && second?.kind !== 'input')
    return second?.kind === 'null' || second?.kind === 'data' ? first : { ...first, defaulted: true };
  if (second?.kind === 'input' && first?.kind !== 'input') return either(second, first);
  if (!first || !second) {
    const known = first ?? second;
    if (known?.kind === 'text') return { ...known, values: [...new Set([...known.values, HOLE])] };
    return known?.kind === 'null' || known?.kind === 'foreign' ? undefined : known;
  }
  if (first.kind === 'text' && second.kind === 'text') {
    const values = [...new Set([...first.values, ...second.values])];
    return values.length > MOST_TEXTS ? FOREIGN : { ...first, values };
  }
  if (first.kind === 'link' && second.kind === 'link')
    return { kind: 'link', routes: [...new Set([...first.routes, ...second.routes])] };
  if (first.kind === 'view' && second.kind === 'view')
    return { kind: 'view', renders: [...new Set([...first.renders, ...second.renders])] };
  if (first.kind === 'list' && second.kind === 'list') return listOf(either(first.of, second.of));
  if (first.kind === 'data' && second.kind === 'data') return eitherData(first, second);
  if (first.kind === 'instance' && second.kind === 'instance' && first !== second) {
    const others = new Set([...(first.others ?? []), second.class, ...(second.others ?? [])]);
    others.delete(first.class);
    return others.size > 0 ? { ...first, others: [...others] } : first;
  }
  return (WORTH[second.kind] ?? 4) > (WORTH[first.kind] ?? 4) ? second : first;
}

function eitherData(first: Data, second: Data): Data {
  const entries = new Map(first.entries);
  for (const [key, entry] of second.entries) {
    const known = entries.get(key);
    if (!known) entries.set(key, entry);
    else if (known !== entry && typeof key === 'string') {
      const all = new Set([...(known.others ?? []), entry, ...(entry.others ?? [])]);
      entries.set(key, { ...known, others: [...all].slice(0, MOST_OTHERS) });
    }
  }
  return { kind: 'data', entries, rest: first.rest ?? second.rest, open: first.open || second.open };
}

/** Equal for shapes that lead to the same findings. */
export function signatureOf(shape: Shape, depth = 0): string {
  if (!shape || depth > 3) return '';
  switch (shape.kind) {
    case 'text':
      return `'${shape.values}`;
    case 'instance': {
      let state = '';
      if (shape.state) for (const [name, value] of shape.state) state += `${name}=${signatureOf(value, depth + 1)},`;
      return `${shape.class}${shape.others ?? ''}{${state}${signatureOf(shape.wraps, depth + 1)}}`;
    }
    case 'query':
      return `?${shape.model}${shape.tables}${shape.connection}${shape.relation?.through}${[...shape.joined]}`;
    case 'data': {
      let entries = '';
      for (const [key, entry] of shape.entries) entries += `${key}=${signatureOf(entry.shape, depth + 1)},`;
      return `[${entries}${signatureOf(shape.rest)}]`;
    }
    case 'list':
      return `*${signatureOf(shape.of, depth + 1)}`;
    case 'callback':
      return `${shape.fn.file}:${shape.fn.line}`;
    case 'link':
      return `@${shape.routes}`;
    case 'foreign':
      return shape.class ?? shape.kind;
    case 'null':
    case 'view':
      return shape.kind;
    default:
      return Object.values(shape).join();
  }
}
