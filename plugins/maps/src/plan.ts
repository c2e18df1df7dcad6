import { type Answer, at, type Context, count, fail, type Route, type Rule } from 'webscope/plugin';
import { loadAppMap, type MappedScreen } from './graph/app-map.ts';
import { gapsOf } from './graph/gaps.ts';
import { handlersOf } from './graph/reach.ts';
import { endpointsOf, isEmpty, select } from './graph/select.ts';
import { firstOf, groupBy, unique } from './lists.ts';
import { gapLines, gapNote, isLiteral, segmentsOf, unknownModule } from './names.ts';
import { endpointName } from './route-lines.ts';

const FIELDS_SHOWN = 12;

export async function plan(context: Context, [name]: string[]): Promise<Answer> {
  if (!name) return fail('Usage: plan <module>');
  const map = await loadAppMap(context);
  const selection = await select(context, map, name);
  const gaps = await gapsOf(context, map, selection, name);
  if (isEmpty(selection))
    return fail([unknownModule(name, [...map.screens, ...map.routes]), ...gapLines(gaps)].join('\n'));

  const rules = await context.facts('rule', handlersOf(endpointsOf(selection)));
  const applied = groupBy(
    rules.flatMap((rule) => rule.handlers.map((handler) => ({ handler, rule }))),
    ({ handler }) => at(handler),
  );
  const written = new Set(map.links.filter(({ call }) => call.method !== 'GET').map(({ route }) => route));
  const served = new Set(selection.screens.flatMap(({ servedBy }) => servedBy));
  const planned = new Set<Route>();
  const casesOf = (routes: Route[]): string[] =>
    routes.flatMap((route) => {
      if (planned.has(route)) return [];
      planned.add(route);
      const own = (applied.get(at(route)) ?? []).flatMap(({ handler: { handler = route.handler }, rule }) =>
        handler === route.handler ? rule : [],
      );
      const onlyReads = route.method === 'GET' || (route.method === 'ANY' && own.length === 0 && !written.has(route));
      if (!onlyReads) return writeCases(route, own);
      return served.has(route) ? [] : [`load ${endpointName(route)}`];
    });

  const groups = selection.screens.map((screen) => ({
    title: `${isSubRoute(screen, selection.screens) ? 'sub-route' : 'screen'} ${screen.path} ${at(screen)}`,
    cases: [...screenCases(screen), ...casesOf(endpointsOf({ screens: [screen], routes: [], links: [] }))],
  }));
  groups.push({ title: 'not called from these screens', cases: casesOf(endpointsOf(selection)) });

  const total = groups.reduce((sum, { cases }) => sum + cases.length, 0);
  const lines = [
    `${name}: ${count(total, 'case')} on ${count(selection.screens.length, 'screen')}${gapNote(gaps)}; map_back ${name} --seen shows what is left`,
    ...groups
      .filter(({ cases }) => cases.length > 0)
      .flatMap(({ title, cases }) => [title, ...cases.map((line) => `  ${line}`)]),
    ...gapLines(gaps),
  ];
  return { text: lines.join('\n'), more: 'Name one screen.' };
}

const hasParameter = (path: string): boolean => !segmentsOf(path).every(isLiteral);

const isSubRoute = ({ path }: MappedScreen, others: MappedScreen[]): boolean =>
  hasParameter(path) ||
  others.some((other) => other.path !== '/' && other.path !== path && path.startsWith(other.path.replace(/\/?$/, '/')));

const screenCases = ({ path, links }: MappedScreen): string[] => [
  'open: state, audit',
  ...(hasParameter(path) ? ['error: open it with an id that does not exist'] : []),
  ...links.flatMap(({ state, call }) =>
    state === 'unmatched' ? `error: ${call.method} ${call.path ?? call.routeName} matches no route ${at(call)}` : [],
  ),
];

function writeCases(route: Route, rules: Rule[]): string[] {
  const endpoint = endpointName(route);
  const kind = kindOf(route, rules);
  const fields = (chosen: Rule[]) => firstOf(unique(chosen.map(({ field }) => field)), FIELDS_SHOWN);
  const required = fields(rules.filter((rule) => rule.required));
  const limited = fields(rules.filter((rule) => (rule.maxLength ?? rule.max ?? rule.min) !== undefined));
  const taken = fields(rules.filter((rule) => rule.unique));
  const errors = [
    required && `empty (${required})`,
    limited && `past the limit (${limited})`,
    taken && `duplicate (${taken})`,
    'simulate 500',
  ];
  return [
    `${kind} ${endpoint}${rules.length > 0 ? `: ${fields(rules)}` : ''}`,
    `error on ${endpoint}: ${errors.filter(Boolean).join('; ')}`,
  ];
}

/** By the endpoint's shape: a word after a record's id acts on that record. */
function kindOf({ method, path }: Route, rules: Rule[]): 'form' | 'row action' | 'state change' {
  const last = segmentsOf(path).at(-1) ?? '';
  if (method === 'ACTION' && rules.length === 0)
    return /@\w*(delete|destroy|remove)/i.test(path) ? 'row action' : 'state change';
  if (method === 'DELETE' || /^(delete|destroy|remove)$/.test(last)) return 'row action';
  const actsOnRecord = hasParameter(path) && isLiteral(last) && !/^(edit|update|create|new|add)$/.test(last);
  return actsOnRecord && rules.length < 2 ? 'state change' : 'form';
}
