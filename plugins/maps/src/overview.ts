import { type Context, countOrUnknown, isWhole, notRead, type Stack } from 'webscope/plugin';
import { firstOf, groupBy } from './lists.ts';
import { distinctGaps, isLiteral, segmentsOf } from './names.ts';

const NO_PACK =
  'No pack recognises this project, so there is no map; search and read still work. `webscope --init` detects stacks.';
const MODULES_SHOWN = 24;
const ENTRY_POINTS_SHOWN = 4;
const MOUNT_POINT = /^(_\w+|api|v\d+(\.\d+)?)$/i;
/** A letter and a parameter before the module, as in `/t/{tenant}/tickets`. */
const SCOPE = /^\/\w\/[{:<[][^/]*(?=\/\w)/;

interface Member {
  kind: 'route' | 'screen';
  words: string[];
}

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

  // An action has no path to group it by.
  const addressed = routes.filter(({ method }) => method !== 'ACTION');
  const modules = findModules([...addressed.map(member('route')), ...screens.map(member('screen'))], {
    route: isWhole(routes),
    screen: isWhole(screens),
  });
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

const member =
  (kind: Member['kind']) =>
  ({ path }: { path: string }): Member => ({
    kind,
    words: segmentsOf(path.replace(SCOPE, '')).filter((segment) => isLiteral(segment) && !MOUNT_POINT.test(segment)),
  });

/** A module is the first word of a path that is not a mere area, such as `admin`. */
function findModules(members: Member[], whole: Record<Member['kind'], boolean>): string[] {
  const named = [...groupBy(members, ({ kind }) => kind).values()].flatMap((ofKind) => withoutAreas(ofKind));
  return [...groupBy(named, ({ words }) => words[0])]
    .filter(([name]) => name !== undefined)
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([name, group]) => {
      const amount = (of: Member['kind']) => group.filter(({ kind }) => kind === of).length || (whole[of] ? 0 : '?');
      return `${name} ${amount('route')}/${amount('screen')}`;
    });
}

/** An area holds over a third of the app and several groups of its own, or is the base of every path. */
function withoutAreas(members: Member[], total = members.length): Member[] {
  return [...groupBy(members, ({ words }) => words[0]).values()].flatMap((group) => {
    const inside = group
      .filter(({ words }) => words.length > 1)
      .map((each) => ({ ...each, words: each.words.slice(1) }));
    const groupsInside = [...groupBy(inside, ({ words }) => words[0]).values()];
    const isBase = group.length === total && groupsInside.length > 3;
    const isArea = isBase || (group.length > total / 3 && groupsInside.filter(({ length }) => length > 2).length > 2);
    return isArea ? [...group.filter(({ words }) => words.length === 1), ...withoutAreas(inside, total)] : group;
  });
}
