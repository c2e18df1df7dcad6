import { describeField, foregroundWidgets } from '../fields/describe.ts';
import { closest } from '../tree.ts';

/** The likelier word comes first. */
const WORDS = [/search|buscar|b.squeda/i, /filter|filtr/i];
/** A box in the page's frame searches the whole site, one in a table only its column, and Enter in a posted form may press a bulk action. */
const ELSEWHERE = 'nav, aside, [role=banner], [role=navigation], body > header, form[method=post i], tr, [role=row]';

/** The label of the field that narrows the list, unless the person has narrowed it already. */
export function searchBox(): string | undefined {
  const boxes = foregroundWidgets(document)
    .filter((widget) => !closest(widget, ELSEWHERE))
    .map(describeField)
    .filter(({ kind, entry, locked }) => ['text', 'search'].includes(kind) && entry === 'typed' && !locked);
  const box = WORDS.map((word) =>
    boxes.findLast(({ kind, label, name, placeholder }) => word.test([kind, label, name, placeholder].join(' '))),
  ).find(Boolean);
  return box?.value === '' ? box.label : undefined;
}
