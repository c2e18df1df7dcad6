import type { Step } from '../../api/actions.ts';
import type { Entry, Journal } from '../chrome/journal.ts';
import type { Page } from '../chrome/page.ts';
import { awaitedRequests, isAnsweredAfter } from '../chrome/settle.ts';
import { asSeen, type Exchange } from '../chrome/traffic.ts';
import { DialogOpen, type NativeDialog, TabClosed } from '../chrome/transport.ts';
import type { Glance } from '../page/protocol.ts';
import { mentions } from '../page/vocabulary/index.ts';
import { WAITS } from '../page/waits.ts';
import type { Stepper } from './driver.ts';
import { fieldsOnScreen } from './entered.ts';

/** What a step caused. */
export interface Effect {
  /** Pages and scripts' calls, and any other request that failed. One still pending has no status. */
  requests: Exchange[];
  /** The new address, if it changed. */
  url?: string;
  /** A new document was loaded, perhaps at the same address. */
  loaded: boolean;
  /** The titles of dialogs. */
  opened: string[];
  closed: string[];
  /** The items of a menu or bubble that opened. */
  popup: string[];
  /** A `confirm` or `prompt` that waits for its answer. */
  native?: NativeDialog;
  notices: string[];
  /** Every field error that shows now; `fresh` ones came with this step. */
  fieldErrors: { label: string; message: string; fresh: boolean }[];
  /** Errors that came with this step, and that the page lists beside a form but ties to no field. */
  listedErrors: string[];
  /** Alerts, console messages, new tabs and downloads. */
  events: Entry[];
  /** Lines of text that came and went. */
  came: string[];
  went: string[];
  /** Anything at all differs on the screen. */
  changed: boolean;
  /** What had not finished, besides requests, when time ran out. */
  pending: string[];
  /** What it sends of its own accord is not among `requests`. */
  hasServiceWorker?: boolean;
}

export interface StepOptions {
  /** What to wait a little longer for, when it has not happened by the time the page is quiet. */
  expects?: 'anything' | 'request';
  /** It replaces the page, which therefore need not be readable before. */
  navigates?: boolean;
  /** It puts values into fields, which hooks are therefore told of as they are afterwards. */
  enters?: boolean;
  /** Runs once the page has settled. If it acts again, it says so, and the page settles once more. */
  followUp?(): Promise<boolean>;
}

/** How things stood when a step began. */
interface Start {
  time: number;
  position: number;
  url: string;
  before: Glance;
  dialog?: NativeDialog;
}

const NOTHING: Glance = {
  dialogs: [],
  popup: [],
  errors: [],
  listedErrors: [],
  banners: [],
  came: [],
  went: [],
  states: 0,
};

/** A native dialog hides the page, so the step that answers it is compared with the page before it opened. */
const beforeNativeDialog = new WeakMap<Journal, Glance>();

/** Acts, waits for the page to settle, and gives what happened. The hooks of wrapping actions fire around it. */
export async function step(
  driver: Stepper,
  what: Step,
  act: () => Promise<unknown>,
  options: StepOptions = {},
): Promise<Effect> {
  const { page } = driver;
  const { journal, dialog } = page.transport;
  const wrappings = [...driver.wrappings];
  for (const { hooks } of wrappings) await hooks?.beforeStep?.(what);
  const isWatched = !options.navigates && wrappings.some(({ hooks }) => hooks?.afterStep);
  let fields = isWatched && !options.enters ? await fieldsOnScreen(page) : [];
  const before = options.navigates
    ? NOTHING
    : dialog
      ? (beforeNativeDialog.get(journal) ?? NOTHING)
      : await page.glance(true);
  const start = { time: performance.now(), position: journal.position, url: page.url, before, dialog };
  beforeNativeDialog.set(journal, before);
  journal.stepPosition = journal.position;
  journal.steps++;
  await act().catch(unlessOwnDialog(start));

  const effect = await aftermath(driver, start, options).catch((error) => {
    // A step that has more to do, such as reading its values back, is not done.
    if (!(error instanceof TabClosed) || options.followUp || options.navigates) throw error;
    journal.add({ kind: 'closed', text: '' });
    return effectOf(driver, start, undefined, []);
  });
  await Promise.all(effect.requests.map((request) => request.readErrors()));
  if (isWatched && options.enters) fields = await fieldsOnScreen(page).catch(() => []);
  for (const { hooks, onEffect } of wrappings.toReversed()) {
    onEffect?.(effect, what);
    const intent = wrappings.findLast((one) => one.intent)?.intent;
    // A delete has no fields, so it is turned down in a notice.
    const objections = intent?.does === 'delete' ? effect.notices.filter((text) => mentions(text, 'refused')) : [];
    await hooks?.afterStep?.({
      ...what,
      requests: effect.requests.filter((one) => one.isAppRequest).map(asSeen),
      complaints: [...new Set([...complaintsIn(effect), ...objections])],
      fields,
      asks: effect.opened.length + effect.popup.length > 0 || effect.native !== undefined,
      byCheck: wrappings.some(({ byCheck }) => byCheck),
      intent,
    });
  }
  return effect;
}

export const noRequestIn = (effect?: Effect): string =>
  effect?.hasServiceWorker ? "no request sent by the page (its service worker's are not seen)" : 'no request sent';

/** The error that a step's handler died of, before it sent or showed anything. */
export function deathIn({ page }: Stepper, effect?: Effect): string | undefined {
  if (!effect || effect.url || effect.requests.length + effect.opened.length + effect.popup.length > 0)
    return undefined;
  const textsOf = (entries: Entry[]) => entries.flatMap((event) => (event.kind === 'console' ? event.text : []));
  // An error that also comes outside the step is a timer's or another script's.
  const elsewhere = textsOf(page.transport.journal.since(0).filter((entry) => !effect.events.includes(entry)));
  const isOwn = (text: string) => /^Uncaught (Type|Reference)Error/.test(text) && !elsewhere.includes(text);
  return textsOf(effect.events).find(isOwn)?.split('\n')[0];
}

export const complaintsIn = ({ fieldErrors, listedErrors }: Effect): string[] => [
  ...fieldErrors.map(({ label, message }) => `${label}: ${message}`),
  ...listedErrors,
];

/** A native dialog that the step itself opened is its effect, and no error. */
const unlessOwnDialog =
  ({ dialog }: Start) =>
  (error: unknown) =>
    error instanceof DialogOpen && !dialog ? undefined : Promise.reject(error);

async function aftermath(driver: Stepper, start: Start, options: StepOptions): Promise<Effect> {
  const { page } = driver;
  const awaited = () => awaitedRequests(page.transport, start.time);
  const settle = async () => ({ pending: await page.settle(start.time), givenUp: awaited(), at: performance.now() });
  let settled = await settle();
  if (!page.transport.dialog && (await options.followUp?.().catch(unlessOwnDialog(start)))) settled = await settle();

  const look = async () => effectOf(driver, start, await glanceIfAble(driver), settled.pending);
  let effect = await look();
  const settleAndLook = async () => {
    settled = await settle();
    effect = await look();
  };
  const hasReacted = async () => {
    effect = await look();
    return !isWanting(effect, options);
  };
  if (isWanting(effect, options) && (await page.until(hasReacted, WAITS.lateReaction))) await settleAndLook();
  // A request may begin, and even end, while the page is being read.
  const hasBegun = awaited().some((request) => !settled.givenUp.includes(request));
  if (hasBegun || isAnsweredAfter(page.transport, start.time, settled.at)) await settleAndLook();
  return effect;
}

function isWanting(effect: Effect, { expects }: StepOptions): boolean {
  const { requests, native, fieldErrors, opened, popup, notices, events } = effect;
  if (!expects || native || requests.length > 0 || effect.url) return false;
  const answered = opened.length + popup.length + notices.length + events.length > 0;
  return expects === 'request' ? !answered && fieldErrors.length === 0 : !answered && !effect.changed;
}

function effectOf(driver: Stepper, start: Start, seen: Glance | undefined, pending: string[]): Effect {
  const { page } = driver;
  const { before } = start;
  const after = seen ?? { ...before, came: [], went: [] };
  const inApp = driver.tabs.scope.includes(page.url);
  const entries = page.transport.journal.since(start.position).filter(({ kind }) => inApp || kind === 'document');
  const loaded = entries.some(({ kind }) => kind === 'document');
  const missingFrom = (glance: Glance, { dialogs }: Glance) =>
    dialogs.filter(({ title }) => !glance.dialogs.some((other) => other.title === title)).map(({ title }) => title);
  const refused = entries.flatMap((entry) =>
    entry.kind === 'invalid' ? { label: entry.label, message: entry.message, fresh: true } : [],
  );
  const shown = after.errors.map((error) => ({
    ...error,
    fresh: loaded || !before.errors.some(({ label, message }) => label === error.label && message === error.message),
  }));
  const fieldErrors = [...shown, ...refused].filter(
    (error, index, all) => all.findIndex(({ label }) => label === error.label) === index,
  );
  const notices = [
    ...entries.flatMap((entry) => (entry.kind === 'notice' ? entry.text : [])),
    ...(seen?.banners ?? []).filter((banner) => loaded || !before.banners.includes(banner)),
  ];
  return {
    requests: requestsSince(page, start.time).filter(
      ({ url, type }) => inApp || type === 'Document' || driver.tabs.scope.includesOriginOf(url),
    ),
    url: page.url === start.url ? undefined : page.url,
    loaded,
    opened: missingFrom(before, after),
    closed: loaded ? [] : missingFrom(after, before),
    popup: after.popup.join() === before.popup.join() ? [] : after.popup,
    native: page.transport.dialog,
    notices: [...new Set(notices)].filter((notice) => !fieldErrors.some(({ message }) => message === notice)),
    fieldErrors,
    listedErrors: (seen?.listedErrors ?? []).filter(
      (text) => (loaded || !before.listedErrors.includes(text)) && !fieldErrors.some(({ message }) => message === text),
    ),
    events: entries.filter(({ kind }) => !['notice', 'invalid', 'document'].includes(kind)),
    came: loaded ? [] : after.came,
    went: loaded ? [] : after.went,
    changed: loaded || after.states !== before.states,
    pending,
    hasServiceWorker: after.hasServiceWorker,
  };
}

function requestsSince({ transport }: Page, time: number): Exchange[] {
  const awaited = awaitedRequests(transport, time);
  return transport.traffic
    .since(time)
    .filter((one) => !one.isMessage || one.name !== 'open')
    .filter((one) => one.isAppRequest || one.endedAt !== undefined || awaited.includes(one));
}

async function glanceIfAble({ page, tabs }: Stepper): Promise<Glance | undefined> {
  if (page.transport.loading || !tabs.scope.includes(page.url)) return undefined;
  return page.glance().catch((error) => (error instanceof DialogOpen ? undefined : Promise.reject(error)));
}
