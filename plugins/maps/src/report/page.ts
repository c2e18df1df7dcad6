import { createHash } from 'node:crypto';
import { at, count } from 'webscope/plugin';
import { unique } from '../lists.ts';
import { type Box, badges, diagram } from './diagram.ts';
import { Html, html } from './html.ts';
import { enliven } from './in-page.ts';
import type { ModuleMap } from './module-map.ts';
import { STYLE } from './style.ts';

type Finding = ModuleMap['findings'][number];

/** One self-contained page. Each screen, endpoint and table has a section, shown when the address names it. */
export function renderPage(map: ModuleMap): string {
  const { screens, endpoints, tables } = boxesOf(map);
  const leadingTo = (from: Box[], box: Box) => from.filter(({ next }) => next.includes(box));
  const findingsOf = (indexes: number[]) =>
    map.findings.filter((finding) => finding.endpoints.some((index) => indexes.includes(index)));
  const sections = [
    screens.map((box, index) =>
      section(
        box,
        [[box], box.next, unique(box.next.flatMap(({ next }) => next))],
        findingList(findingsOf(map.screens[index]?.endpoints ?? [])),
      ),
    ),
    endpoints.map((box, index) => {
      const { services = [], models = [] } = map.endpoints[index] ?? {};
      const more = [
        list(
          'Services',
          services.map((each) => html`${each.name} <code>${at(each)}</code>`),
        ),
        list('Models', models),
        findingList(findingsOf([index])),
      ];
      return section(box, [leadingTo(screens, box), [box], box.next], html`${more}`);
    }),
    tables.map((box) => {
      const users = leadingTo(endpoints, box);
      const columns: [Box[], Box[], Box[]] = [unique(users.flatMap((user) => leadingTo(screens, user))), users, [box]];
      return section(box, columns, findingList(map.findings.filter(({ table }) => table === box.title)));
    }),
  ];
  const script = `(${enliven})()`;
  const scriptHash = createHash('sha256').update(script).digest('base64');
  return html`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
    <title>${map.project}: map</title><style>${new Html(STYLE)}</style></head><body>
    <nav aria-label="Index"><h1><a href="#summary">${map.project}</a></h1>
      <input type="search" aria-label="Search" placeholder="Path, handler, table or file ( / )">
      <div id="index">${[index('Screens', screens), index('Endpoints', endpoints), index('Tables', tables)]}</div></nav>
    <main>${summary(map)}${sections}</main><script>${new Html(script)}</script></body></html>`.text;
}

function boxesOf(map: ModuleMap): Record<'screens' | 'endpoints' | 'tables', Box[]> {
  const certain = map.findings.filter(({ heuristic }) => !heuristic);
  const tables = map.tables.map(({ name, file, line }, index): Box => {
    const findings = certain.filter(({ table }) => table === name).length;
    return { id: `t${index}`, title: name, details: file ? [`${file}:${line}`] : [], next: [], flows: [], findings };
  });
  const tableByName = new Map(tables.map((table) => [table.title, table]));
  const endpoints = map.endpoints.map(
    (endpoint, index): Box => ({
      id: `e${index}`,
      title: `${endpoint.method} ${endpoint.path}`,
      details: [endpoint.handler, at(endpoint)],
      next: endpoint.tables.flatMap((name) => tableByName.get(name) ?? []),
      flows: endpoint.flows,
      findings: certain.filter((finding) => finding.endpoints.includes(index)).length,
    }),
  );
  const screens = map.screens.map((screen, index): Box => {
    const next = screen.endpoints.flatMap((each) => endpoints[each] ?? []);
    return { id: `s${index}`, title: screen.path, details: [at(screen)], next, flows: screen.flows, findings: 0 };
  });
  return { screens, endpoints, tables };
}

const pathOf = ({ title }: Box): string => title.replace(/^[A-Z|]+ /, '');

const byPath = (a: Box, b: Box): number => pathOf(a).localeCompare(pathOf(b));

const index = (title: string, boxes: Box[]): Html =>
  html`<details open><summary>${title} <output>${boxes.length}</output></summary>${boxes
    .toSorted(byPath)
    .map(
      (box) =>
        html`<a href="#${box.id}" data-words="${[box.title, ...box.details].join(' ').toLowerCase()}">${badges(box)}${box.title}</a>`,
    )}</details>`;

const section = (box: Box, columns: [Box[], Box[], Box[]], more: Html): Html =>
  html`<section id="${box.id}" tabindex="-1" aria-label="${box.title}"><h2>${box.title}</h2>
    <p><code>${box.details.join(' · ')}</code></p>
    ${box.flows.length > 0 && html`<p class="good">Covered by ${box.flows.join(', ')}</p>`}${diagram(box, columns)}${more}</section>`;

const list = (title: string, items: (Html | string)[]): Html =>
  html`${items.length > 0 && html`<h3>${title} (${items.length})</h3><ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`}`;

function findingList(findings: Finding[]): Html {
  const item = ({ table, column, faults, heuristic, endpoints: [first], ...place }: Finding) => {
    const name = first === undefined ? html`${table}.${column}` : html`<a href="#e${first}">${table}.${column}</a>`;
    return html`${name}: ${faults.join(', ')}${heuristic && ' (heuristic)'} <code>${at(place)}</code>`;
  };
  return list('Audit findings', findings.map(item));
}

function summary({ screens, endpoints, tables, flows, findings, unmatched, unresolved }: ModuleMap): Html {
  const covered = (items: { flows: string[] }[], name: string) =>
    `${items.filter((item) => item.flows.length > 0).length} of ${count(items.length, name)}`;
  const coverage = `Covered by ${count(flows.length, 'saved flow')}: ${covered(screens, 'screen')} and ${covered(endpoints, 'endpoint')}.`;
  return html`<section id="summary" tabindex="-1" aria-label="Summary">
    <h2>${count(screens.length, 'screen')}, ${count(endpoints.length, 'endpoint')}, ${count(tables.length, 'table')}</h2>
    <p>Pick one to see what it is joined to. ${coverage}</p>
    ${findingList(findings)}
    ${list(
      'Calls that match no route',
      unmatched.map((each) => html`${each.call} <code>${at(each)}</code>`),
    )}
    ${list(
      'Unresolved',
      unresolved.map((gap) => html`${gap.reason} <code>${at(gap)}</code>`),
    )}</section>`;
}
