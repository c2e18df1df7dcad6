import {
  type Answer,
  at,
  type Context,
  count,
  countOrUnknown,
  type Gap,
  type Location,
  type Route,
} from 'webscope/plugin';
import { type AppMap, loadAppMap, type MappedScreen } from '../graph/app-map.ts';
import { loadFlows } from '../graph/flows.ts';
import { asGap, type Link } from '../graph/links.ts';
import { loadReaches } from '../graph/reach.ts';
import { firstOf, groupBy, unique } from '../lists.ts';
import { gapLines, gapNote } from '../names.ts';
import { routeLine } from '../route-lines.ts';
import { touchedLines } from './anchors.ts';
import { type Hunk, readDiff } from './diff.ts';

const FILES_SHOWN = 10;

/** A place in the code, and the endpoints and screens that depend on it. */
interface Anchor {
  place: Location;
  routes?: Route[];
  screenFiles?: string[];
}

export async function changed(context: Context, args: string[]): Promise<Answer> {
  const [ref = 'HEAD'] = args.filter((arg) => arg !== '--json');
  const asJson = args.includes('--json');
  const changes = await readDiff(context, ref);
  if (changes.size === 0 && !asJson) return { text: `Nothing changed since ${ref}.` };
  return context.analyse('impact', { ref, changes, asJson });
}

export async function impactOf(
  context: Context,
  { ref, changes, asJson }: { ref: string; changes: Map<string, Hunk[]>; asJson: boolean },
): Promise<Answer> {
  const map = await loadAppMap(context);
  const anchors = groupBy(await anchorsOf(context, map), ({ place }) => place.file);

  const touched: Anchor[] = [];
  for (const [file, hunks] of changes) {
    const inFile = anchors.get(file);
    if (!inFile) continue;
    const lines = await touchedLines(context, file, hunks, unique(inFile.map(({ place }) => place.line)));
    touched.push(...inFile.filter(({ place }) => lines.has(place.line)));
  }

  const routes = new Set(touched.flatMap((anchor) => anchor.routes ?? []));
  const screenFiles = new Set(touched.flatMap((anchor) => anchor.screenFiles ?? []));
  const shownFiles = ({ file, parts = [] }: MappedScreen) => [file, ...parts];
  const tiesOf = ({ links }: MappedScreen) => links.filter((link) => routesOf(link).some((one) => routes.has(one)));
  const isTouched = (screen: MappedScreen) =>
    screenFiles.has(screen.file) ||
    shownFiles(screen).some((file) => changes.has(file)) ||
    screen.servedBy.some((route) => routes.has(route)) ||
    tiesOf(screen).some((link) => asGap(link).length === 0);
  const screens = map.screens.filter((screen) => isTouched(screen) || tiesOf(screen).length > 0);
  const guessed = screens.filter((screen) => !isTouched(screen));
  const saved = await loadFlows(context, map);
  const flows = saved.flows.filter(
    (flow) => [...flow.routes].some((route) => routes.has(route)) || screens.some((screen) => flow.screens.has(screen)),
  );

  const onScreens = new Set(screens.flatMap(shownFiles));
  if (asJson) {
    const used = new Set([
      ...screens.flatMap((screen) => [...screen.servedBy, ...tiesOf(screen).flatMap(routesOf)]),
      ...flows.flatMap((flow) => [...flow.routes]),
    ]);
    const leading = touched.filter((one) => one.screenFiles?.length || one.routes?.some((route) => used.has(route)));
    const tied = new Set([...onScreens, ...leading.map(({ place }) => place.file)]);
    const found = {
      screens: screens.map(({ path }) => path),
      flows: flows.map(({ name }) => name),
      untied: [...changes.keys()].filter((file) => !tied.has(file)),
    };
    return { text: JSON.stringify(found) };
  }
  const untied = [...changes.keys()].filter((file) => !anchors.has(file) && !onScreens.has(file));
  // What was not read may use a changed endpoint, or a changed file that nothing else does.
  const mayMatter = ({ file, within }: Gap) => (within ? routes.size + untied.length > 0 : changes.has(file));
  const gaps = [
    ...Object.values(map.gaps).flat().filter(mayMatter),
    ...guessed.flatMap(tiesOf).flatMap(asGap),
    ...saved.gaps,
  ];
  const isWhole = untied.length === 0 && !gaps.some(({ unread }) => unread);
  const totals = [
    countOrUnknown(routes.size, isWhole, 'endpoint'),
    countOrUnknown(screens.length, isWhole, 'screen'),
    count(flows.length, 'flow'),
  ];
  const lines = [
    `${count(changes.size, 'file')} changed since ${ref}: ${totals.join(', ')}${gapNote(gaps)}`,
    ...map.routes.filter((route) => routes.has(route)).map((route) => routeLine(route)),
    ...screens.map((screen) => `screen ${screen.path} ${at(screen)}${guessed.includes(screen) ? ' (a guess)' : ''}`),
    ...flows.map(({ name }) => `flow ${name}`),
    ...(untied.length > 0 ? [`tied to nothing: ${firstOf(untied, FILES_SHOWN)}`] : []),
    ...gapLines(gaps),
  ];
  return { text: lines.join('\n'), more: 'Give a nearer ref.' };
}

const routesOf = (link: Link): Route[] =>
  link.state === 'tied' && !link.call.link ? [link.route, ...link.rivals] : [];

async function anchorsOf(context: Context, map: AppMap): Promise<Anchor[]> {
  const [{ behind }, rules, tables] = await Promise.all([
    loadReaches(context),
    context.facts('rule'),
    context.facts('table'),
  ]);
  const byHandler = groupBy(map.routes, at);
  const reached = map.routes.map((route) => ({ route, ...behind(route) }));
  const byTable = groupBy(
    reached.flatMap((each) => each.tables.map((table) => ({ table, route: each.route }))),
    ({ table }) => table,
  );
  return [
    ...reached.flatMap(({ route, services, inputs, models }) =>
      [route, route.declared, ...services, ...inputs, ...models]
        .filter(isPlace)
        .map((place) => ({ place, routes: [route] })),
    ),
    ...rules.map((rule) => ({
      place: rule,
      routes: rule.handlers.flatMap((handler) => byHandler.get(at(handler)) ?? []),
    })),
    ...tables.flatMap((table) => {
      const routes = byTable.get(table.name)?.map(({ route }) => route);
      return [table, ...table.columns, ...table.indexes].map((place) => ({ place, routes }));
    }),
    ...map.links.map(({ call }) => ({ place: call, screenFiles: call.screens })),
  ];
}

const isPlace = (place?: Partial<Location>): place is Location => place?.file !== undefined;
