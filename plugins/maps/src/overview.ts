import {
  type Context,
  countOrUnknown,
  type FactList,
  isWhole,
  notRead,
  type Route,
  type Screen,
  type Stack,
} from 'webscope/plugin';
import { modulesOf } from './graph/modules.ts';
import { firstOf, groupBy } from './lists.ts';
import { distinctGaps } from './names.ts';

const NO_PACK =
  'No pack recognises this project, so there is no map; search and read still work. `webscope --init` detects stacks.';
const MODULES_SHOWN = 24;
const ENTRY_POINTS_SHOWN = 4;

export async function overview(context: Context): Promise<string> {
  const [stacks, routes, screens, models, tables, calls] = await Promise.all([
    context.facts('stack'),
    context.facts('route'),
    context.facts('screen'),
    context.facts('model'),
    context.facts('table'),
    context.facts('call'),
  ]);
  const counted = [
    { name: 'route', facts: routes },
    { name: 'screen', facts: screens },
    { name: 'model', facts: models },
    { name: 'table', facts: tables },
  ].filter(({ facts }) => facts.length > 0 || facts.gaps.some(({ unread }) => unread));
  const unread = notRead([routes, screens, models, tables, calls].flatMap((facts) => facts.gaps));
  if (stacks.length === 0 && counted.every(({ facts }) => facts.length === 0)) return [NO_PACK, ...unread].join('\n');

  const modules = moduleCounts(routes, screens);
  const gaps = distinctGaps([routes, screens, models, tables].flatMap((facts) => facts.gaps)).filter(
    (gap) => !gap.unread,
  );
  const totals =
    counted.map(({ name, facts }) => countOrUnknown(facts.length, isWhole(facts), name)).join(', ') ||
    'No routes or screens';
  return [
    `${totals}; next: map_back <module>`,
    ...stacks.map(stackLine),
    modules.length > 0 && `modules (routes/screens): ${firstOf(modules, MODULES_SHOWN)}`,
    ...unread,
    gaps.length > 0 &&
      `unresolved (${gaps.length}): ${firstOf(
        gaps.map(({ file, line }) => `${file}:${line}`),
        2,
      )}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function stackLine({ name, version, dir, entryPoints }: Stack): string {
  const title = [name, version, dir !== '.' && `in ${dir}`].filter(Boolean).join(' ');
  return entryPoints.length > 0 ? `${title}: ${firstOf(entryPoints, ENTRY_POINTS_SHOWN)}` : title;
}

/** `orders 5/2`, the largest first. */
function moduleCounts(routes: FactList<Route>, screens: FactList<Screen>): string[] {
  const kinds = [routes, screens].map((facts) => ({
    byName: groupBy([...modulesOf<Route | Screen>(facts).values()], (name) => name),
    none: isWhole(facts) ? 0 : '?',
  }));
  const amounts = (module: string) => kinds.map(({ byName, none }) => byName.get(module)?.length ?? none);
  const total = (module: string) => kinds.reduce((sum, { byName }) => sum + (byName.get(module)?.length ?? 0), 0);
  return [...new Set(kinds.flatMap(({ byName }) => [...byName.keys()]))]
    .sort((a, b) => total(b) - total(a))
    .map((name) => `${name} ${amounts(name).join('/')}`);
}
