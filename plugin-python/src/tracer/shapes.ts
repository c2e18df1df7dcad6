import { distinct } from '../distinct.ts';
import type { Class, Func, Value } from '../resolve/values.ts';
import type { Entity, Link } from '../schema/entity.ts';

/** A place in the source. The node tells two uses on one line apart. */
export interface Site {
  file: string;
  node: { line: number };
  func?: Func;
}

/** What an expression inside a function holds, as far as tables, forms and templates are concerned. */
export type Shape =
  | { kind: 'value'; value: Value }
  | { kind: 'model'; entity: Entity }
  | { kind: 'row'; entity: Entity }
  | { kind: 'rows'; entity: Entity; link?: Link }
  | { kind: 'formset'; entity: Entity }
  | { kind: 'column'; entity: Entity; name: string }
  | Instance
  | { kind: 'function'; func: Func; self?: Shape }
  | { kind: 'member'; of: Shape; name: string }
  | { kind: 'list'; items: Shape[] }
  | Mapping
  | Input
  | Text
  | { kind: 'lookups'; paths: Text[] }
  // `from` is the dotted name of what gave it, in a library. `fileOf` marks a row's file field.
  | { kind: 'foreign'; from?: string; fileOf?: Entity }
  // With `options`, it is one of those, such as a row of either of two tables.
  | { kind: 'unknown'; from?: string; options?: Shape[] };

export interface Instance {
  kind: 'instance';
  cls: Class;
  attributes: Map<string, Shape>;
  /** The same for instances that were built from the same models. */
  key: string;
  /** What a serializer's `save()` runs, which depends on whether it was given a row. */
  step?: 'create' | 'update';
}

/** One validated field of a form. */
export interface Input {
  kind: 'input';
  cls: Class;
  name: string;
  /** The code has dealt with a null, as in `data.note or ""`. */
  neverNull?: boolean;
}

export interface Mapping {
  kind: 'mapping';
  entries: Map<string, { shape: Shape; site: Site }>;
  /** The form whose validated data it holds besides. */
  input?: Class;
  /** That data was dumped without its nulls. */
  neverNull?: boolean;
}

export interface Text {
  kind: 'text';
  text: string;
  /** Missing for a constant from elsewhere. */
  site?: Site;
  /** What else it may be, as the variable of a loop over names. */
  others?: Text[];
}

const MOST_TEXTS = 100;
const MOST_OPTIONS = 12;

export const UNKNOWN_SHAPE: Shape = { kind: 'unknown' };
/** One of more things than are worth following. It stays so when a branch adds a known one. */
const TOO_MANY: Shape = { kind: 'unknown', from: '' };
/** Known not to be a row: a library's object, a number. */
export const FOREIGN: Shape = { kind: 'foreign' };

/** An entry that was taken out of a mapping. */
export const LEFT_OUT: Shape = { kind: 'foreign' };

export const rowOf = (entity?: Entity): Shape => (entity ? { kind: 'row', entity } : UNKNOWN_SHAPE);
export const rowsOf = (entity?: Entity): Shape => (entity ? { kind: 'rows', entity } : UNKNOWN_SHAPE);
export const mapping = (input?: Class): Mapping => ({ kind: 'mapping', entries: new Map(), input });

export function entityIn(shape: Shape | undefined): Entity | undefined {
  if (shape?.kind === 'member') return shape.of.kind === 'rows' ? shape.of.entity : undefined;
  return shape && 'entity' in shape ? shape.entity : undefined;
}

export const isVague = ({ kind }: Shape): boolean => kind === 'unknown' || kind === 'foreign' || kind === 'member';

export const isEither = (shape: Shape): shape is { kind: 'unknown'; options: Shape[] } =>
  shape.kind === 'unknown' && shape.options !== undefined;

export const optionsOf = (shape: Shape): Shape[] => (isEither(shape) ? shape.options : [shape]);

/** Whatever is done to it is done to each of these. */
export const either = (options: Shape[]): Shape =>
  options.length > MOST_OPTIONS ? TOO_MANY : { kind: 'unknown', options };

/** The table, the class or the function that decides what a call on it does. */
export function identityOf(shape: Shape): unknown {
  if (shape.kind === 'instance') return shape.cls;
  if (shape.kind === 'function') return shape.func.node;
  if (shape.kind === 'value') return shape.value.kind === 'class' ? shape.value : undefined;
  return shape.kind === 'column' || shape.kind === 'member' ? undefined : entityIn(shape)?.table;
}

/** One of several shapes: the first that says something, or all of them where their tables or classes differ. */
export function oneOf(given: Shape[]): Shape {
  const [first = UNKNOWN_SHAPE] = given;
  if (given.length < 2 && first.kind !== 'text' && !isEither(first)) return first;
  if (given.includes(TOO_MANY)) return TOO_MANY;
  const shapes = given.flatMap(optionsOf);
  const known = shapes.filter((shape) => !isVague(shape) && !(shape.kind === 'list' && shape.items.length === 0));
  const lists = known.flatMap((shape) => (shape.kind === 'list' ? [shape.items] : []));
  if (lists.length > 1 && lists.length === known.length) return joinLists(lists);
  const telling = known.flatMap((shape) => {
    const identity = identityOf(shape.kind === 'list' && known.length > 1 ? oneOf(shape.items) : shape);
    return identity ? [{ identity, shape }] : [];
  });
  const distinctOnes = distinct(telling, ({ identity }) => identity).map(({ shape }) => shape);
  if (distinctOnes.length > 1) return either(distinctOnes);
  const [text, ...others] = known.every(({ kind }) => kind === 'text') ? [...new Set(known.flatMap(textsIn))] : [];
  if (text) return others.length > 0 ? { ...text, others: others.slice(0, MOST_TEXTS) } : text;
  return (
    known.find(entityIn) ??
    distinctOnes[0] ??
    known[0] ??
    shapes.find(({ kind }) => kind !== 'foreign') ??
    shapes[0] ??
    UNKNOWN_SHAPE
  );
}

/** Lists of one length may be tuples, so each place keeps its own shape. */
function joinLists([first = [], ...others]: Shape[][]): Shape {
  const items = others.every(({ length }) => length === first.length)
    ? first.map((item, index) => oneOf([item, ...others.flatMap((other) => other[index] ?? [])]))
    : [oneOf([...first, ...others.flat()])];
  return { kind: 'list', items };
}

/** What iterating over it gives. */
export function itemOf(shape: Shape): Shape {
  if (shape.kind === 'list') return oneOf(shape.items);
  if (isEither(shape)) return oneOf(shape.options.map(itemOf));
  return shape.kind === 'rows' || shape.kind === 'member' ? rowOf(entityIn(shape)) : UNKNOWN_SHAPE;
}

export function textsIn(shape: Shape | undefined): Text[] {
  if (shape?.kind === 'list') return shape.items.flatMap(textsIn);
  return shape?.kind === 'text' ? [shape, ...(shape.others ?? [])] : [];
}

/** Names the shapes that make a function worth reading again; empty for any other. */
export function keyOf(shape: Shape | undefined): string {
  if (!shape) return '';
  if (shape.kind === 'instance') return shape.key + (shape.step ?? '');
  if (isEither(shape)) return shape.options.map(keyOf).filter(Boolean).join('|');
  if (shape.kind === 'mapping')
    return shape.input ? `data of ${shape.input.file}:${shape.input.line} ${shape.neverNull}` : '';
  if (shape.kind === 'list') {
    const item = oneOf(shape.items);
    return optionsOf(item).some(entityIn) ? `[${keyOf(item)}]` : '';
  }
  if (shape.kind === 'value') return shape.value.kind === 'class' ? `${shape.value.file}:${shape.value.line}` : '';
  return shape.kind !== 'column' && 'entity' in shape ? `${shape.kind} ${shape.entity.name}` : '';
}

export function mergeInto(target: Mapping, source: Shape | undefined): Mapping {
  if (source?.kind !== 'mapping') return target;
  for (const pair of source.entries) target.entries.set(...pair);
  target.input ??= source.input;
  target.neverNull ??= source.neverNull;
  return target;
}
