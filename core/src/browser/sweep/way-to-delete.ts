// Whether a test record could be taken off a list again.
import type { Driver } from '../actions/driver.ts';
import { goto } from '../actions/navigate.ts';
import { press } from '../actions/press.ts';
import { buttonFor } from '../checks/buttons.ts';
import { segmentsOf } from '../checks/record/keys.ts';
import { harmAt, harmIn, isViewing } from '../checks/walk/harm.ts';
import type { Control, Snapshot } from '../page/protocol.ts';
import { means, mentions } from '../page/vocabulary/index.ts';
import { isDoubted, soundsHarmless } from './navigation.ts';
import { homeOf, isBelow, isId, pathOf } from './screen-key.ts';

type Row = Snapshot['tables'][number]['rows'][number];

const MOST_STEPS_INTO_RECORD = 3;

/**
 * Whether the list is seen to offer no way to delete: not in its rows, their menus or its first record. Where a nameless
 * button might, or there is no record to look at, only the routes can tell. Call it with writes held.
 */
export async function cannotDelete(driver: Driver): Promise<boolean> {
  const { page } = driver;
  const list = page.url;
  const home = homeOf(list);
  const taken = new Set<string>();
  let standing: Control[] = [];
  for (let steps = 0; steps <= MOST_STEPS_INTO_RECORD; steps++) {
    const screen = await page.snapshot(3);
    const rows = steps > 0 && page.url !== list ? [] : screen.tables.flatMap((table) => table.rows);
    const own = [...(rows[0]?.controls ?? []), ...screen.controls.filter(({ inLayout }) => !inLayout)];
    const links = (await page.askAll('links')).flat();
    const offers = [
      ...[...own, ...rows.flatMap((row) => row.controls)].filter(
        (one) => buttonFor('delete', [one]) || harmIn(one.name) === 'deletes',
      ),
      ...screen.fields.flatMap(({ options = [] }) => options.filter((option) => mentions(option, 'delete'))),
      ...links.filter(({ words, url }) => [harmIn(words), harmAt(url)].includes('deletes')),
    ];
    const mayHide = rows.some(({ tick, controls }) => tick || controls.some(({ name, icon }) => !name && !icon));
    if (offers.length > 0 || mayHide) return false;
    if (steps === 0) standing = screen.controls;
    const isRecord = (control: Control) =>
      opensRecord(control, rows, home) && !links.some((link) => link.url === control.address && isDoubted(link));
    const keyOf = ({ name, address }: Control) => address ?? `${page.url} ${name}`;
    const fresh = own.filter(
      (one) => !taken.has(keyOf(one)) && !one.disabled && !one.submits && soundsHarmless(one.name),
    );
    // The list's own "More" is about no record.
    const ofRecord = fresh.filter(
      (one) => one.row || page.url !== list || !standing.some(({ name }) => name === one.name),
    );
    const way =
      buttonFor('more', ofRecord) ??
      buttonFor('edit', steps === 0 && rows.length === 0 ? fresh.filter(({ row }) => row) : ofRecord) ??
      (page.url === list ? fresh.find(isRecord) : ofRecord.find(({ name }) => /^settings$/i.test(name)));
    if (!way)
      return steps > 0 || rows[0]?.controls.length === 0
        ? !(await opensByClick(driver, rows[0]))
        : (await hasNoActionToDelete(driver, home)) || hasNoRouteToDelete(driver, home);
    taken.add(keyOf(way));
    await page.keys('Escape');
    await (way.address ? goto(driver, way.address) : press(driver, way));
  }
  return false;
}

/** A link with the same word in every row may act, as "Wrap" at `/orders/7/wrap` does. A record's name or "View" opens it. */
function opensRecord({ address, name }: Control, [first, ...others]: Row[], list: string): boolean {
  if (!address || means(name, 'create') || mentions(pathOf(address), 'create')) return false;
  const last = segmentsOf(new URL(address)).at(-1) ?? '';
  const isAtItsId = isId(last) && pathOf(address) === `${pathOf(list).replace(/\/$/, '')}/${last}`;
  if (!first) return isAtItsId;
  const isItsName = others.length > 0 && !others.some((row) => row.controls.some((one) => one.name === name));
  return (
    first.controls.some((one) => one.address === address) &&
    (isId(last) || isBelow(address, list)) &&
    (isAtItsId || means(name, 'view') || isViewing(last) || (isItsName && first.cells.includes(name)))
  );
}

/** A row with no control may open its record all the same. */
async function opensByClick(driver: Driver, row?: Row): Promise<boolean> {
  if (!row || row.controls.length > 0) return false;
  const { effect } = await press(driver, { ref: row.ref, name: 'the first row', role: 'text' });
  return effect.changed;
}

/** The list and the screens below it work by components' actions, as Livewire's do, and none of those deletes. */
async function hasNoActionToDelete({ call }: Driver, list: string): Promise<boolean> {
  const context = call.contextFor();
  const screens = (await context.facts('screen')).filter(({ path }) => `${path}/`.startsWith(`${pathOf(list)}/`));
  const calls = (await context.facts('call')).filter(
    (one) => !one.layout && screens.some(({ file }) => one.screens.includes(file)),
  );
  return (
    calls.some(({ method }) => method === 'ACTION') &&
    !calls.some(({ method, path, routeName }) => harmIn(`${method} ${path} ${routeName}`) === 'deletes')
  );
}

/** The packs state all the routes, and the only ones that write to this list's records create or replace one. */
async function hasNoRouteToDelete({ call }: Driver, list: string): Promise<boolean> {
  const noun = segmentsOf(new URL(list)).at(-1) ?? '';
  const routes = await call.contextFor().facts('route');
  const own = routes.filter(({ path }) => path.split('/').includes(noun));
  const mayDelete = ({ method, path, handler }: (typeof own)[number]) =>
    harmIn(`${path} ${handler}`) ||
    !(/^(GET|PUT|PATCH)$/.test(method) || (method === 'POST' && path.replace(/\/$/, '').endsWith(noun)));
  return (
    !routes.gaps.some(({ unread }) => unread) &&
    !routes.some(({ method }) => method === 'ACTION') &&
    own.some(({ method }) => method === 'POST') &&
    !own.some(mayDelete)
  );
}
