import { at, type Context, type Gap, type Route } from 'webscope/plugin';
import { unique } from '../lists.ts';
import { isLiteral, mentioning, segmentsOf } from '../names.ts';
import type { AppMap, MappedScreen } from './app-map.ts';
import { isPlainForm } from './plain-screens.ts';
import type { Reaches } from './reach.ts';
import { endpointsOf, isEmpty, type Selection } from './select.ts';

const VERB = /^(add|new|create|store|edit|change|update|delete|destroy|show|list|index)$/;
const FRONT_END = '**/*.{js,mjs,jsx,ts,tsx,vue,svelte,astro,html,twig,erb,haml,ejs,hbs,pug,cshtml,razor,heex,graphql}';

/** A page that is its own handler and a script, as in Next, imports all that it runs. */
const isServersPage = ({ file, servedBy }: MappedScreen): boolean =>
  servedBy.some((route) => route.file !== file || !/\.[jt]sx?$/.test(file));

/** The gaps that could change what is said about a selection. */
export async function gapsOf(context: Context, map: AppMap, selection: Selection, name: string): Promise<Gap[]> {
  const { screens, isExact } = selection;
  const links = [...selection.links, ...screens.flatMap((screen) => screen.links)];
  const endpoints = endpointsOf(selection);
  const arePlain = await Promise.all(screens.map((screen) => isExact && isPlainForm(context, map, screen)));
  const scripted = screens.filter((_, index) => !arePlain[index]);
  const frameFiles = arePlain.includes(true) ? await map.frameFiles() : undefined;
  const files = new Set([
    ...scripted.flatMap(({ parts = [] }) => parts),
    ...screens.flatMap(({ file, parts = [] }) => [file, ...parts.filter((part) => !frameFiles?.has(part))]),
    ...links.map(({ call }) => call.file),
  ]);
  const handlerFiles = new Set(endpoints.map(({ file }) => file));
  const [stated, shown] = [new Set(map.routes.map(at)), new Set(endpoints.map(at))];
  const mentions = mentioning(name);
  // `/orders` is also in the names of `/orders/new`, which is another screen.
  const isOneScreen = isExact && screens.length > 0;
  const isNear = (gap: Gap, nearFiles = handlerFiles) => {
    const about = gap.screens?.length ? gap.screens : [gap.file];
    if (about.some((file) => files.has(file)) || screens.some(({ mounts }) => mounts?.includes(gap.file))) return true;
    if (gap.unread) return shown.has(at(gap)) || (!isExact && mentions(gap.file));
    return about.some((file) => nearFiles.has(file)) || (!isOneScreen && mentions(gap.file, gap.reason));
  };

  const missesRoute =
    isEmpty(selection) ||
    links.some(({ state, call }) => state === 'unmatched' || (state === 'external' && !call.origin));
  // A gap where a route is stated is about its handler, so it hides no route.
  const changesRoutes = (gap: Gap) =>
    gap.within
      ? missesRoute || mentions(gap.reason)
      : stated.has(at(gap))
        ? shown.has(at(gap))
        : missesRoute || isNear(gap);
  // A page that the server renders may load any script. A front end's own screen names all that it is made of.
  const isEndpoint = selection.routes.length > 0 && (isExact || (name.startsWith('/') && screens.length === 0));
  const mayRunOtherCode = !(isExact || isEndpoint) || scripted.some(isServersPage);
  // Code that was not read may be one more caller of an endpoint that is named itself, if it says the endpoint's word.
  const naming =
    isEndpoint && map.gaps.calls.some(({ within }) => within) ? await filesNaming(context, selection.routes) : [];
  const mayCall = ({ within }: Gap) =>
    !naming || naming.some((file) => within === '.' || file.startsWith(`${within}/`));
  // Which template some handler shows has no bearing on a screen of the front end.
  const isFrontEnds = isOneScreen && screens.every(({ servedBy }) => servedBy.every(({ pages }) => pages));
  const rendering = isFrontEnds ? new Set<string>() : handlerFiles;
  return [
    ...map.gaps.screens.filter((gap) => (gap.within ? !isExact || isEmpty(selection) : isNear(gap, rendering))),
    ...map.gaps.calls.filter((gap) => (gap.within ? mayRunOtherCode || mayCall(gap) : isNear(gap))),
    ...map.gaps.routes.filter(changesRoutes),
  ];
}

/** The front-end files that hold the last noun of one of these paths: `order` for `/api/orders/{id}/edit`. Unknown with no noun. */
async function filesNaming({ files }: Context, routes: Route[]): Promise<string[] | undefined> {
  const nouns = routes.map(({ path }) => segmentsOf(path).findLast((part) => isLiteral(part) && !VERB.test(part)));
  const stems = nouns.map((noun) => noun?.replace(/(ies|e?s|y)$/, '').replace(/[\W_]/g, '.?'));
  if (stems.some((stem) => !stem)) return undefined;
  const words = unique(stems).join('|');
  const capitalised = words.replace(/(?<=^|\|)[a-z]/g, (letter) => letter.toUpperCase());
  // At the start of a word, also inside a name such as `loadOrders`.
  const hits = await files.search(`(?:(?:^|[^A-Za-z])(?i:${words})|[a-z](?:${capitalised}))`, {
    regex: true,
    glob: FRONT_END,
    firstOnly: true,
  });
  return hits.map(({ file }) => file);
}

/** What is often posted without changing a table. */
const STORES_NOTHING =
  /log.?(in|out)|sign.?(in|out)|auth|token|session|password|search|preview|export|upload|check|verif|valid|mail/i;

/** A request that is meant to change something, behind which no write was seen, most likely writes in an unseen way. */
export const unseenWrites = ({ behind }: Reaches, endpoints: Route[]): Gap[] =>
  endpoints.flatMap((route) => {
    const { method, path, handler, file, line } = route;
    const { writes, isPartial } = behind(route);
    const changes = /^(POST|PUT|PATCH|DELETE)/.test(method) && !STORES_NOTHING.test(`${path} ${handler}`);
    return changes && writes?.length === 0 && !isPartial
      ? { file, line, reason: 'what a handler changes, since no write was seen', unread: true }
      : [];
  });

/** The gaps that could change what lies behind these endpoints. */
export function gapsBehind({ behind, follows, gaps }: Reaches, endpoints: Route[]): Gap[] {
  const files = new Set(endpoints.flatMap((route) => [route, ...behind(route).services]).map(({ file }) => file));
  const handlers = new Set(endpoints.map(at));
  const holds = (folder: string, route: Route) =>
    !follows(route) || folder === '.' || route.file.startsWith(`${folder}/`);
  return gaps.filter((gap) => {
    const { within } = gap;
    if (within) return endpoints.some((route) => holds(within, route));
    return gap.unread ? handlers.has(at(gap)) : files.has(gap.file);
  });
}
