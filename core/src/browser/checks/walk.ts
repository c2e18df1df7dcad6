import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { at, count, describeGaps } from '../../api/answers.ts';
import type { Screen } from '../../api/facts/index.ts';
import { parsePath } from '../../host/matching/pattern.ts';
import { createRouteMatcher } from '../../host/route-matcher.ts';
import { defineAction } from '../actions/action.ts';
import { words } from '../actions/arguments.ts';
import type { Driver } from '../actions/driver.ts';
import { goto } from '../actions/navigate.ts';
import { addressOf, describeEvents, describeRequests, succeeded } from '../actions/report.ts';
import { labelled, quote } from '../actions/wording.ts';
import type { Flaw } from '../page/audit/findings.ts';
import { includes } from '../page/wording.ts';
import { describeFlaws } from './audit.ts';
import { type Findings, loginNote, runCheck } from './findings.ts';

type Fault = string | Flaw;

const SIGN_OUT = /(log|sign)[-_]?(out|off)|cerrar[-_]?sesion|\bsalir\b/i;
const SIGN_IN = /(log|sign)[-_]?(in|up)|register|password|auth|ingresar|sesion/i;
const LINKS = '[...document.links].map((link) => link.href)';

export const walk = defineAction({
  description: "Visits the app's screens: failed requests, console errors, audit",
  usage: '[filter?, from?]',
  details: 'The screens are those that a pack states. from is the path to go on from, after a run that was cut short.',
  check: true,
  args: z.tuple([z.string().nullish(), words.optional()]),
  run: (driver, [filter, from]) =>
    runCheck(driver, 'walk', (findings) => visitScreens(driver, findings, filter ?? '', from)),
});

/** The path without its optional parameters; nothing if it has another. A catch-all needs a value too. */
function plainPath({ path }: Screen): string | undefined {
  const tokens = parsePath(path);
  const literals = tokens.filter((token) => typeof token === 'string');
  if (literals.length === tokens.length) return path;
  const needsValue = tokens.some((token) => typeof token !== 'string' && (!token.optional || token.spans));
  return needsValue ? undefined : literals.join('') || '/';
}

const hasParameters = (screen: Screen) => plainPath(screen) === undefined;

async function visitScreens(driver: Driver, findings: Findings, filter: string, from?: string): Promise<void> {
  const stated = await driver.call.contextFor().facts('screen');
  const screens = [...new Map(stated.map((screen) => [screen.path, screen])).values()];
  const wanted = screens.filter(({ path, name = '' }) => includes(`${path} ${name}`, filter));
  if (wanted.length === 0)
    throw new Error(
      screens.length > 0 ? `No screen matches ${quote(filter)}.` : 'No pack states any screen for this app.',
    );
  // Plain screens go first, since their links give the others their parameters.
  const order = [...wanted.filter((screen) => !hasParameters(screen)), ...wanted.filter(hasParameters)];
  const start = from ? order.findIndex(({ path }) => path === from) : 0;
  if (start < 0) throw new Error(`${quote(from ?? '')} is not one of the screens.`);

  const root = rootOf(driver);
  const screenAt = createRouteMatcher(screens.map((screen) => ({ ...screen, method: 'GET', handler: '' })));
  const linked = new Set<string>();
  const gatherLinks = async () => {
    for (const link of await driver.page.evaluate<string[]>(LINKS).catch(() => [])) {
      const path = link.startsWith(`${root}/`) ? link.slice(root.length).replace(/[?#].*/, '') : undefined;
      if (path && !SIGN_OUT.test(path) && !screens.some((screen) => screen.path === path)) linked.add(path);
    }
  };
  await gatherLinks();
  const skipped: string[] = [];
  let unvisited: string | undefined;
  const faulty = new Map<string, Fault[]>();
  let [visited, sound] = [0, 0];
  for (const screen of order.slice(start)) {
    if (findings.isOutOfTime) {
      unvisited = screen.path;
      break;
    }
    const path = plainPath(screen) ?? [...linked].find((link) => screenAt('GET', link)?.path === screen.path);
    if (!path || SIGN_OUT.test(path)) {
      skipped.push(`${screen.path} (${path ? 'signs out' : 'no link to it'})`);
      continue;
    }
    visited++;
    await findings.attempt(driver, path, async () => {
      const faults = await faultsAt(driver, root, path);
      if (faults.length > 0) faulty.set(`${path} (${at(screen)})`, faults);
      else sound++;
    });
    await gatherLinks();
  }
  for (const line of describeFaulty(faulty, visited)) findings.fail(line);
  if (unvisited) findings.fail(`stopped for lack of time. Go on with ${JSON.stringify([filter, unvisited])}.`);
  findings.summary = `${sound} of ${count(visited, 'screen')} sound`;
  if (visited === 0) findings.fail('no screen could be visited');
  for (const line of [...labelled('skipped', skipped), ...describeGaps(stated.gaps, 3)]) findings.note(line);
}

/** A fault of the layout is on every screen, and is told once. */
function describeFaulty(faulty: Map<string, Fault[]>, visited: number): string[] {
  const screens = [...faulty.values()];
  const isEverywhere = (fault: Fault) =>
    visited > 2 &&
    screens.filter((faults) => faults.some((other) => isDeepStrictEqual(other, fault))).length === visited;
  const line = (place: string, faults: Fault[]) => {
    const flaws = describeFlaws(faults.filter((fault) => typeof fault !== 'string'));
    return labelled(place, [...faults.filter((fault) => typeof fault === 'string'), ...flaws], undefined, '; ');
  };
  return [
    ...line('every screen', screens[0]?.filter(isEverywhere) ?? []),
    ...[...faulty].flatMap(([place, faults]) =>
      line(
        place,
        faults.filter((fault) => !isEverywhere(fault)),
      ),
    ),
  ];
}

/** What a screen's path is appended to. An app that routes after a # shows so in its address. */
function rootOf({ page, call }: Driver): string {
  const hashed = /^.*?#!?(?=\/)/.exec(page.url)?.[0];
  const here = new URL(page.url);
  const base = new URL(call.contextFor().project.base_url ?? here.origin);
  return hashed ?? `${here.origin}${base.pathname.replace(/\/$/, '')}`;
}

async function faultsAt(driver: Driver, root: string, path: string): Promise<Fault[]> {
  const { page } = driver;
  const { requests, events, pending } = await goto(driver, root + path);
  const login = SIGN_IN.test(path) ? undefined : await loginNote(driver);
  if (login) return [login];
  const failed = requests.filter(
    (request) => !succeeded(request) && request.failure !== 'cancelled' && !request.url.endsWith('/favicon.ico'),
  );
  const { fields, controls } = await page.snapshot(0);
  const isBlank = fields.length + controls.length === 0 && (await page.text()).trim() === '';
  const faults = [
    ...(await describeRequests(driver, failed)).slice(0, 4),
    ...describeEvents(
      driver,
      events.filter(({ kind }) => kind === 'console'),
    ),
    ...pending,
    ...(isBlank ? ['the page is blank'] : (await page.askAll('audit', null)).flatMap((flaws) => flaws ?? [])),
  ];
  return faults.length > 0 && page.url !== root + path ? [`now at ${addressOf(driver, page.url)}`, ...faults] : faults;
}
