import { type Html, html } from './html.ts';

/** Pixels from one box to the next; the lines between columns are drawn to match. */
export const ROW_HEIGHT = 76;

/** A screen, an endpoint or a table. */
export interface Box {
  id: string;
  title: string;
  details: string[];
  /** The boxes that it leads to, one column to the right. */
  next: Box[];
  flows: string[];
  findings: number;
}

/** Screens, endpoints and tables side by side, joined by lines. */
export function diagram(current: Box, [screens, endpoints, tables]: [Box[], Box[], Box[]]): Html {
  const column = (title: string, boxes: Box[]) =>
    html`<div><h3>${title}</h3>${boxes.length === 0 && html`<p class="none">None found</p>`}${boxes.map((each) => box(each, each === current))}</div>`;
  return html`<div class="diagram">${[
    column('Screens', screens),
    lines(screens, endpoints),
    column('Endpoints', endpoints),
    lines(endpoints, tables),
    column('Tables', tables),
  ]}</div>`;
}

export const badges = ({ flows, findings }: Box): Html =>
  html`${findings > 0 && html`<i class="bad" title="Audit findings">${findings} !</i>`}${flows.length > 0 && html`<i class="good">flow</i>`}`;

const box = (each: Box, isCurrent: boolean): Html =>
  html`<a class="box${isCurrent && ' current'}" href="#${each.id}" title="${[each.title, ...each.details].join('\n')}"><span>${badges(each)}<b>${each.title}</b></span>${each.details.map((detail) => html`<small>${detail}</small>`)}</a>`;

function lines(from: Box[], to: Box[]): Html {
  const rowOf = new Map(to.map((each, row) => [each, row]));
  const paths = from.flatMap((start, row) =>
    start.next.flatMap((end) => {
      const endRow = rowOf.get(end);
      if (endRow === undefined) return [];
      const [y1, y2] = [row, endRow].map((each) => (each + 0.45) * ROW_HEIGHT).map(Math.round);
      return html`<path data-ends="#${start.id} #${end.id}" d="M0 ${y1}C32 ${y1} 32 ${y2} 64 ${y2}"/>`;
    }),
  );
  return html`<svg aria-hidden="true" width="64" height="${Math.max(from.length, to.length) * ROW_HEIGHT}">${paths}</svg>`;
}
