import { describeField, foregroundWidgets } from '../fields/describe.ts';
import { closest } from '../tree.ts';
import { mentions } from '../vocabulary/index.ts';

/** A box in the page's frame searches the whole site, one in a table only its column, and Enter in a posted form may press a bulk action. */
const ELSEWHERE = 'nav, aside, [role=banner], [role=navigation], body > header, form[method=post i], tr, [role=row]';

/** The label of the field that narrows the list, unless the person has narrowed it already. */
export function searchBox(): string | undefined {
  const boxes = foregroundWidgets(document)
    .filter((widget) => !closest(widget, ELSEWHERE))
    .map(describeField)
    .filter(({ kind, entry, locked }) => ['text', 'search'].includes(kind) && entry === 'typed' && !locked);
  const box = (['search', 'filter'] as const)
    .map((meaning) =>
      boxes.findLast(({ kind, label, name, placeholder }) =>
        mentions([kind, label, name, placeholder].join(' '), meaning),
      ),
    )
    .find(Boolean);
  return box?.value === '' ? box.label : undefined;
}
