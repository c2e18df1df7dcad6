// One screen, loaded and judged.

import type { Driver } from '../../actions/driver.ts';
import type { Effect } from '../../actions/effect.ts';
import { errorPageIn, showsDefect } from '../../actions/error-page.ts';
import { type Guard, wasHeld } from '../../actions/guard.ts';
import { goto } from '../../actions/navigate.ts';
import { addressOf, describeEvents, describeRequest, describeRequests, succeeded } from '../../actions/report.ts';
import { listOf, quote } from '../../actions/wording.ts';
import type { Page } from '../../chrome/page.ts';
import type { Exchange } from '../../chrome/traffic.ts';
import type { Flaw } from '../../page/audit/findings.ts';
import { mentions } from '../../page/vocabulary/index.ts';
import { describeFlaws, flawsOf, isFault } from '../audit.ts';
import { refuseLoginPage } from '../findings.ts';

export type Fault = string | Flaw;

export interface Visit {
  faults: Fault[];
  /** What went wrong after a request was held, and may have for that reason. */
  unproved: Fault[];
  held: string[];
  /** Those of `faults` that are no matter of judgement: an error page, a crash on the server or in a script, a blank page. */
  crashes: string[];
  /** Crashes after a request was held, other than a script's complaint of that request. */
  unprovedCrashes: string[];
  effect: Effect;
}

/** The role may not see the screen. */
export class TurnedAway extends Error {}

/** The server would not take the request, as for a wrong host or a missing parameter. */
export class Refused extends Error {}

const MOST_FURTHER_WAITS = 3;
const OF_A_REQUEST = /fetch|network|request|abort|\(in promise\)(?! \w*Error)/i;
const OF_THE_MARKUP: Flaw['kind'][] = ['unlabelled field', 'unnamed button'];

export async function visit(driver: Driver, guard: Guard, root: string, path: string): Promise<Visit> {
  const { page } = driver;
  const heldBefore = guard.held.length;
  const effect = await loadWhole(driver, root + path);
  const { requests, events, pending, loaded } = effect;
  const firstHeld = requests.findIndex(wasHeld);
  const isRedirectHeld = !loaded && requests[firstHeld]?.type === 'Document';
  if (isRedirectHeld) throw new Error(`it leads to ${guard.held.at(-1)}, which was held`);
  const asksByDesign = mentions(path, 'signIn', 'signUp') || /password|auth|sesion/i.test(path);
  if (!asksByDesign) await refuseLoginPage(driver);
  const refusal = errorPageIn(requests);
  if (refusal && !showsDefect(refusal)) {
    const told = await describeRequest(driver, refusal);
    if (refusal.status === 401 || refusal.status === 403) throw new TurnedAway(`${told}. Use a role that may see it`);
    throw new Refused(`${told} ${quote((await page.snapshot(0)).title, 60)}`);
  }

  const isBlank = !(await isDrawn(page));
  const flaws = isBlank ? [] : (await flawsOf(driver)).filter(isFault);
  const held = [...new Set(guard.held.slice(heldBefore))];
  const failed = async (some: typeof requests) => (await describeRequests(driver, some.filter(hasFailed))).slice(0, 4);
  const cut = firstHeld < 0 ? requests.length : firstHeld;
  const certain = await failed(requests.slice(0, cut));
  const symptoms = [
    ...(await failed(requests.slice(cut))),
    ...describeEvents(
      driver,
      events.filter(({ kind }) => kind === 'console'),
    ),
    ...pending,
    ...(isBlank ? ['the page is blank'] : flaws),
  ];
  const mayFollow = (fault: Fault) =>
    held.length > 0 && (typeof fault === 'string' || !OF_THE_MARKUP.includes(fault.kind));
  const faults = [...certain, ...symptoms.filter((fault) => !mayFollow(fault))];
  if (faults.length > 0 && page.url !== root + path) faults.unshift(`now at ${addressOf(driver, page.url)}`);
  const isOwn = ({ url }: Exchange) => driver.tabs.scope.includesOriginOf(url);
  const isBroken = (one: Exchange) => one === refusal || (isOwn(one) && Number(one.status) >= 500);
  const uncaught = events.filter((event) => event.kind === 'console' && event.text.startsWith('Uncaught'));
  const crashes = [
    ...(await failed(requests.slice(0, cut).filter(isBroken))),
    ...(held.length > 0 ? [] : [...describeEvents(driver, uncaught), ...(isBlank ? ['the page is blank'] : [])]),
  ];
  const unexplained = uncaught.filter((event) => held.length > 0 && 'text' in event && !OF_A_REQUEST.test(event.text));
  const unprovedCrashes = [
    ...(await failed(requests.slice(cut).filter(isBroken))),
    ...describeEvents(driver, unexplained),
    ...(held.length > 0 && isBlank ? ['the page is blank'] : []),
  ];
  return { faults, unproved: symptoms.filter(mayFollow), held, crashes, unprovedCrashes, effect };
}

async function isDrawn(page: Page): Promise<boolean> {
  const { fields, controls } = await page.snapshot(0);
  return fields.length + controls.length > 0 || (await page.text()).trim() !== '';
}

/** A large single-page app may need longer than a step to draw. It gets more time for as long as it keeps asking for things. */
async function loadWhole(driver: Driver, url: string): Promise<Effect> {
  const { page } = driver;
  const { traffic, journal } = page.transport;
  const since = performance.now();
  const effect = await goto(driver, url);
  if (page.transport.dialog || (effect.pending.length === 0 && (await isDrawn(page)))) return effect;
  const { position } = journal;
  let { pending } = effect;
  for (let round = 0; round < MOST_FURTHER_WAITS; round++) {
    const started = performance.now();
    await page.until(() => isDrawn(page));
    pending = await page.settle(since);
    if (traffic.since(started).length === 0 || (pending.length === 0 && (await isDrawn(page)))) break;
  }
  const requests = [...new Set([...effect.requests, ...traffic.since(since)])];
  return { ...effect, pending, requests, events: [...effect.events, ...journal.since(position)] };
}

export const describeFaults = (faults: Fault[]): string =>
  listOf(
    [
      ...faults.filter((fault) => typeof fault === 'string'),
      ...describeFlaws(faults.filter((fault) => typeof fault !== 'string')),
    ],
    undefined,
    '; ',
  );

const hasFailed = (request: Exchange) =>
  !succeeded(request) && !wasHeld(request) && request.failure !== 'cancelled' && !request.url.endsWith('/favicon.ico');
