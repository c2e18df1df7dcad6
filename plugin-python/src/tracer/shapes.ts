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
  | { kind: 'foreign' }
  | { kind: 'unknown' };

export interface Instance {
  kind: 'instance';
  cls: Class;
  attributes: Map<string, Shape>;
  /** The same for instances that were built from the same models. */
  key: string;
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

export const UNKNOWN_SHAPE: Shape = { kind: 'unknown' };
/** Rows of more than one table. Unlike plain ignorance, it is not outweighed by what is known. */
const MIXED: Shape = { kind: 'unknown' };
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

/** One of several shapes: the first that says something. Rows of different tables say nothing. */
export function oneOf(shapes: Shape[]): Shape {
  const known = shapes.filter((shape) => !isVague(shape) && !(shape.kind === 'list' && shape.items.length === 0));
  const contents = shapes.map((shape) => (shape.kind === 'list' ? oneOf(shape.items) : shape));
  const tables = new Set(contents.flatMap((shape) => (isVague(shape) ? [] : (entityIn(shape)?.table ?? []))));
  if (tables.size > 1 || contents.includes(MIXED))
    return known.length === 0 || known.some(({ kind }) => kind === 'row') ? MIXED : { kind: 'list', items: [MIXED] };
  const [text, ...others] = known.every(({ kind }) => kind === 'text') ? [...new Set(known.flatMap(textsIn))] : [];
  if (text) return others.length > 0 ? { ...text, others: others.slice(0, MOST_TEXTS) } : text;
  return (
    known.find(entityIn) ?? known[0] ?? shapes.find(({ kind }) => kind !== 'foreign') ?? shapes[0] ?? UNKNOWN_SHAPE
  );
}

/** What iterating over it gives. */
export function itemOf(shape: Shape): Shape {
  if (shape.kind === 'list') return oneOf(shape.items);
  return shape.kind === 'rows' || shape.kind === 'member' ? rowOf(entityIn(shape)) : UNKNOWN_SHAPE;
}

export function textsIn(shape: Shape | undefined): Text[] {
  if (shape?.kind === 'list') return shape.items.flatMap(textsIn);
  return shape?.kind === 'text' ? [shape, ...(shape.others ?? [])] : [];
}

/** Names the shapes that make a function worth reading again; empty for any other. */
export function keyOf(shape: Shape | undefined): string {
  if (!shape) return '';
  if (shape.kind === 'instance') return shape.key;
  if (shape.kind === 'mapping')
    return shape.input ? `data of ${shape.input.file}:${shape.input.line} ${shape.neverNull}` : '';
  if (shape.kind === 'list') return entityIn(oneOf(shape.items)) ? `[${keyOf(oneOf(shape.items))}]` : '';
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
