// An effect in words.
import { type Answer, at } from '../../api/answers.ts';
import { messageOf } from '../../api/errors.ts';
import type { Entry } from '../chrome/journal.ts';
import type { Exchange } from '../chrome/traffic.ts';
import { clip, squeeze } from '../page/wording.ts';
import type { Driver, Reporter } from './driver.ts';
import type { Effect } from './effect.ts';
import { crashOf } from './tracing.ts';
import { listOf, quote, tally } from './wording.ts';

const MOST_REQUESTS = 8;

/** The answer of an acting step: what was done, then its effect. */
export async function answerWith(
  driver: Driver,
  done: string,
  effect: Effect,
  options: { sends?: boolean } = {},
): Promise<Answer> {
  const parts = await describeEffect(driver, effect, options);
  return insideApp(driver, { text: `${done}: ${parts.join('; ') || 'no effect seen'}` });
}

/** The answer, made a failure if the step has taken the tab out of the app. */
export const insideApp = (driver: Driver, answer: Answer): Promise<Answer> =>
  driver.checkAddress(driver.page.url).then(
    () => answer,
    (error) => ({ text: `${answer.text}\n${messageOf(error)}`, isError: true }),
  );

/** A phrase for each thing that happened. With `sends`, the step was meant to reach the server; `byScript`, the page had no part in it. */
export async function describeEffect(
  driver: Driver,
  effect: Effect,
  { sends = false, byScript = false } = {},
): Promise<string[]> {
  const { requests, url, native, popup, came, went } = effect;
  const told = [
    listOf(await describeRequests(driver, requests), MOST_REQUESTS),
    url ? `now at ${addressOf(driver, url)}` : '',
    effect.closed.length > 0 ? 'dialog closed' : '',
    ...effect.opened.map((title) => `dialog ${quote(title)} opened`),
    popup.length > 0 ? `popup: ${listOf(popup)}` : '',
    native ? `${native.type} ${quote(native.message)} is open: press "OK" or "Cancel"` : '',
    ...effect.notices.slice(0, 5).map((notice) => `notice ${quote(notice)}`),
    ...describeEvents(driver, effect.events),
  ].filter(Boolean);
  const unsent = sends && requests.length === 0 && !native && effect.opened.length + popup.length === 0;
  const errors = effect.fieldErrors
    .filter(({ fresh }) => fresh || unsent)
    .map(({ label, message }) => `${label}: ${quote(message)}`);
  const parts = errors.length > 0 ? [...told, `field errors: ${listOf(errors)}`] : told;
  if (parts.length === 0 && effect.changed) {
    const [verb, lines] = came.length > 0 ? ['shows', came] : ['no longer shows', went];
    parts.push(lines.length > 0 ? `${verb} ${lines.map((line) => quote(line, 60)).join(', ')}` : 'the page changed');
  }
  if (!byScript && requests.some((one) => one.isAppRequest && isRefused(one)) && !isAnswered(effect))
    parts.push(came.length > 0 ? `shows ${came.map((line) => quote(line, 60)).join(', ')}` : 'no message shown');
  if (unsent) parts.push(parts.length > 0 ? 'no request sent' : 'no effect seen, no request sent');
  return [...parts, ...effect.pending];
}

const isRefused = (request: Exchange) =>
  request.status !== undefined && !succeeded(request) && request.failure !== 'cancelled';

/** The page has said something, or has gone somewhere else. */
const isAnswered = ({ notices, fieldErrors, opened, popup, native, events, url, loaded }: Effect) =>
  notices.length + opened.length + popup.length > 0 ||
  fieldErrors.some(({ fresh }) => fresh) ||
  events.some(({ kind }) => kind === 'alert') ||
  Boolean(native || url || loaded);

/** Writes and failures come first when there are too many to show. */
export async function describeRequests(driver: Reporter, requests: Exchange[]): Promise<string[]> {
  const matters = (request: Exchange) => Number(request.isWrite || !succeeded(request));
  const ordered = requests.length > MOST_REQUESTS ? requests.toSorted((a, b) => matters(b) - matters(a)) : requests;
  // Another site's script or font fails on every page, and its long address is not the app's doing.
  const describe = (request: Exchange) =>
    request.isAppRequest || driver.tabs.scope.includesOriginOf(request.url) || !request.url.startsWith('http')
      ? describeRequest(driver, request)
      : `${request.type.toLowerCase()} from ${new URL(request.url).host} ${outcomeOf(request)}`;
  return tally(await Promise.all(ordered.map(describe)));
}

export const succeeded = ({ status = 0 }: Exchange): boolean => status > 0 && status < 400;

/** `POST /api/items 201 (app/items.py:12)` */
export async function describeRequest(driver: Reporter, request: Exchange): Promise<string> {
  const { method, url, simulated } = request;
  const note = simulated ? 'simulated' : ((await crashOf(request)) ?? (await handlerOf(driver, request)));
  return `${method} ${clip(driver.tabs.scope.shorten(url), 100)} ${outcomeOf(request)}${note ? ` (${note})` : ''}`;
}

function outcomeOf({ status, failure }: Exchange): string {
  if (status === undefined) return 'pending';
  if (failure === 'cancelled') return failure;
  return status === 0 ? `failed (${failure})` : String(status);
}

async function handlerOf({ call, tabs }: Reporter, request: Exchange): Promise<string | undefined> {
  const statesRoutes = call?.host.plugins.some(({ plugin }) => plugin.facts?.route);
  if (!call || !statesRoutes || !request.isAppRequest) return undefined;
  // An API on another local port need not be listed in the origins; another site's paths mean nothing here.
  const isLocal = /^https?:\/\/([^/]*\.)?(localhost|127\.0\.0\.1|\[::1\])[:/]/.test(request.url);
  if (!isLocal && !tabs.scope.includesOriginOf(request.url)) return undefined;
  const route = await call.contextFor().matchRoute(request.meantMethod, request.url);
  return route && at(route);
}

export const addressOf = ({ tabs, page }: Driver, url: string): string =>
  clip(tabs.scope.shorten(page.transport.journal.redactor.url(url)), 200);

export function describeEvents(driver: Driver, events: Entry[]): string[] {
  const { redactor } = driver.page.transport.journal;
  const textsOf = (kind: Entry['kind']) =>
    events.flatMap((event) => (event.kind === kind && 'text' in event ? event.text : []));
  const errors = events.flatMap((event) =>
    event.kind === 'console' && event.level === 'error' && event.source !== 'network'
      ? quote(squeeze(redactor.text(event.text).split(/\n\s+at /)[0] ?? ''), 160)
      : [],
  );
  const windows = textsOf('window');
  return [
    ...tally(textsOf('alert').map((text) => `alert ${quote(text)} accepted`)),
    ...textsOf('tab').map(
      (id, index) => `new tab ${id}${windows[index] ? ` ${addressOf(driver, windows[index])}` : ''}`,
    ),
    ...textsOf('download').map((name) => `download ${quote(name)}`),
    ...textsOf('chooser').map(() => 'it asks for a file: use upload'),
    ...textsOf('closed').map(() => 'the window closed'),
    ...(errors.length > 0 ? [`console error ${listOf(tally(errors), 3)}`] : []),
  ];
}
