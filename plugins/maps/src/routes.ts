import {
  type Answer,
  at,
  type Context,
  countOrUnknown,
  createRouteMatcher,
  type FactList,
  isWhole,
  nearest,
  type Route,
} from 'webscope/plugin';
import { groupBy } from './lists.ts';
import { gapLines, gapNote, isLiteral, mentioning, segmentsOf } from './names.ts';
import { assumptionLines, routeLine } from './route-lines.ts';

const SHORT_LIST = 15;
const METHOD = /^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|ACTION)$/;

export async function routes(context: Context, args: string[]): Promise<Answer> {
  const all = await context.facts('route', { live: true });
  const words = args.flatMap((arg) => arg.split(/\s+/)).filter(Boolean);
  const found = select(context, all, words);
  // A gap where a route is stated is about that route alone; any other may hide one that fits the filter.
  const [stated, shown] = [new Set(all.map(at)), new Set(found.map(at))];
  const gaps = all.gaps.filter((gap) => gap.within || shown.has(at(gap)) || !stated.has(at(gap)));
  const filter = words.length > 0 ? ` for ${JSON.stringify(words.join(' '))}` : '';
  const whole = isWhole({ provided: all.provided, gaps });
  const next = found.length > 0 ? '; map_back follows them to tables' : hint(all, words, whole);
  const lines = [
    `${countOrUnknown(found.length, whole, 'route')}${filter}${found.length > 0 || whole ? gapNote(gaps) : ''}${next}`,
    ...(found.length <= SHORT_LIST ? found.map(detailedLine) : ownFirst(found)),
    ...assumptionLines(found),
    ...gapLines(gaps),
  ];
  return { text: lines.join('\n'), more: 'Give a filter: part of a path, name or handler.' };
}

function select(context: Context, all: Route[], words: string[]): Route[] {
  const method = words.find((word) => METHOD.test(word));
  const terms = words.filter((word) => word !== method);
  const tests = terms.map(mentioning);
  const allowed = all.filter((route) => !method || route.method === 'ANY' || route.method.includes(method));
  const named = allowed.filter((route) => tests.every((mentions) => mentions(route.path, route.name, route.handler)));
  if (named.length > 0) return named;

  const [url] = terms;
  if (url && /^(\/|https?:)/.test(url)) {
    const methods = method ? [method] : ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];
    const match = createRouteMatcher(all);
    const serving = methods.map((each) => match(each, url, context.note));
    return [...new Set(serving.filter((route) => route !== undefined))];
  }
  return allowed.filter((route) => tests.every((mentions) => mentions(route.file)));
}

function hint(all: FactList<Route>, words: string[], whole: boolean): string {
  if (all.length === 0 && !whole && all.provided) return '.';
  if (all.length === 0) return '. No pack states any; `webscope --doctor` shows the packs in use.';
  const known = all.flatMap(({ path }) => segmentsOf(path)).filter(isLiteral);
  const close = nearest(segmentsOf(words.at(-1) ?? '').at(-1) ?? '', known);
  const among = whole ? `, of ${all.length}` : `: no match among the ${all.length} read`;
  return `${among}.${close.length > 0 ? ` Nearest: ${close.join(', ')}.` : ''}`;
}

const detailedLine = (route: Route): string =>
  [routeLine(route), route.name && `name=${route.name}`, route.middleware?.length && `[${route.middleware.join(', ')}]`]
    .filter(Boolean)
    .join(' ');

/** A long list is cut at its end. */
function ownFirst(found: Route[]): string[] {
  const theirs = found.filter(({ isInPackage }) => isInPackage);
  const own = linesByFile(found.filter(({ isInPackage }) => !isInPackage));
  return theirs.length > 0 ? [...own, `in packages (${theirs.length}):`, ...linesByFile(theirs)] : own;
}

/** A file with one route needs no heading. Those come first, so that none seems to fall under another's. */
function linesByFile(found: Route[]): string[] {
  const groups = [...groupBy(found, ({ file }) => file)];
  return [
    ...groups.filter(([, group]) => group.length === 1).map(([, [route]]) => routeLine(route)),
    ...groups
      .filter(([, group]) => group.length > 1)
      .flatMap(([file, group]) => [file, ...group.map((route) => routeLine(route, `:${route.line}`))]),
  ];
}
