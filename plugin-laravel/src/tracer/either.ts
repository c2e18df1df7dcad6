import {
  casesOf,
  type Data,
  FOREIGN,
  HOLE,
  type Known,
  listOf,
  MOST_TEXTS,
  mayHoldLinks,
  type Shape,
} from './shapes.ts';

/** How many other values of one key are kept. */
export const MOST_OTHERS = 24;

const WORTH: Partial<Record<Known['kind'], number>> = { null: 0, foreign: 1, text: 2, data: 3 };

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
  if (first.kind === 'foreign' && second.kind === 'foreign' && first.flag !== second.flag) return FOREIGN;
  if (first.kind === 'link' && second.kind === 'link')
    return { kind: 'link', routes: [...new Set([...first.routes, ...second.routes])] };
  if (first.kind === 'view' && second.kind === 'view')
    return { kind: 'view', renders: [...new Set([...first.renders, ...second.renders])] };
  if (first.kind === 'list' && second.kind === 'list') return listOf(either(first.of, second.of));
  if (first.kind === 'data' && second.kind === 'data') return eitherData(first, second);
  if (first.kind === 'instance' && second.kind === 'instance' && first !== second) {
    const others = new Set([...(first.others ?? []), second.class, ...(second.others ?? [])]);
    others.delete(first.class);
    const merged = second.isNew && !first.isNew ? { ...first, isNew: true } : first;
    return others.size > 0 ? { ...merged, others: [...others] } : merged;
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
