import { matchesAny } from '../names.ts';

export interface SentField {
  /** `lines.0.product` */
  path: string;
  name: string;
  value: unknown;
}

/** Fields that were sent side by side, and so probably make one row. The body itself has an empty path. */
export interface SentRecord {
  path: string;
  fields: SentField[];
}

type Tree = Record<string, unknown>;

const DEEPEST = 8;

export const isTree = (value: unknown): value is Tree => typeof value === 'object' && value !== null;

export const isEmpty = (value: unknown): boolean =>
  value === null ||
  (typeof value === 'string' ? value.trim() === '' : isTree(value) && Object.keys(value).length === 0);

/** A path as a rule names it: `lines.*.product`. */
export const withoutIndexes = (path: string): string => path.replace(/(?<=^|\.)\d+(?=\.|$)/g, '*');

export interface Reading {
  /** Patterns of the names that are not data. */
  ignored?: string[];
  /** The one value that an object stands for, when a single column holds it. */
  asValue(name: string, value: Tree, siblings: Tree): unknown;
}

export function readRecords(sent: unknown, reading: Reading): SentRecord[] {
  const records: SentRecord[] = [];
  const visit = (tree: Tree, path: string[]) => {
    const record: SentRecord = { path: path.join('.'), fields: [] };
    records.push(record);
    for (const [name, given] of Object.entries(tree)) {
      const isNested = isTree(given) && !(Array.isArray(given) && !given.some(isTree)) && path.length < DEEPEST;
      const value = isNested ? reading.asValue(name, given, tree) : given;
      if (isNested && value === undefined) visit(given, [...path, name]);
      else record.fields.push({ path: [...path, name].join('.'), name, value });
    }
  };
  if (isTree(sent)) visit(nest(sent, reading.ignored), []);
  return records.filter(({ fields }) => fields.length > 0);
}

/** Forms spell nesting in their names: `lines[0][product]`, or `lines-0-product`. */
function nest(flat: Tree, ignored?: string[]): Tree {
  const root: Tree = Object.create(null);
  for (const [name, value] of Object.entries(flat)) {
    if (matchesAny(name, ignored)) continue;
    const steps = name.split(/\]\[|[[\]]|-(?=\d+-)|(?<=-\d+)-/).filter(Boolean);
    const last = steps.pop() ?? name;
    let tree = root;
    for (const step of steps) {
      if (!Object.hasOwn(tree, step) || !isTree(tree[step])) tree[step] = Object.create(null);
      tree = tree[step] as Tree;
    }
    tree[last] = name.endsWith('[]') ? [value].flat() : value;
  }
  return root;
}
