import { WAITS } from '../page/waits.ts';
import { debug } from './debug.ts';
import type { Exchange } from './traffic.ts';
import { DialogOpen, Stale, type Transport } from './transport.ts';

export interface Limits {
  /** How long a step waits for the page to settle, or for its target. */
  settleMs: number;
  navigationMs: number;
}

const POLL_NAME =
  /\b(long-?)?poll(ing)?\b|socket\.io|sockjs|signalr|cometd?\b|\/(subscribe|updates|events|stream|listen|watch)$/i;
const AWAITED_TYPES = ['Document', 'XHR', 'Fetch', 'Script', 'Stylesheet', 'Beacon', 'Message'];

/** The requests started since `since` that are worth waiting for: not streams and not polls. */
export function awaitedRequests(transport: Transport, since: number): Exchange[] {
  const now = performance.now();
  return transport.traffic.since(since).filter((request) => {
    const { endedAt, respondedAt, startedAt } = request;
    if (endedAt !== undefined || request.streams || !AWAITED_TYPES.includes(request.type)) return false;
    if (request.isMessage && respondedAt === undefined) return now - startedAt < WAITS.socketReply;
    const needsBody = request.type === 'Script' || (request.isWrite && request.operation?.errorsIn !== undefined);
    if (respondedAt !== undefined) return needsBody || now - respondedAt < WAITS.streamingBody;
    if (POLL_NAME.test(request.endpoint) && !request.isWrite && now - startedAt > WAITS.streamingBody) return false;
    return !isBeat(request, since);
  });
}

/** One of a poll that goes on by itself. A write never is, though it may follow another to the same address at once. */
function isBeat({ isWrite, previous }: Exchange, since: number): boolean {
  if (isWrite || !previous) return false;
  return previous.startedAt < since ? (previous.endedAt ?? 0) > since : previous.repeats > 2;
}

/** A request started since `since` has ended after `time`, so the page may have yet to draw its reply. */
export const isAnsweredAfter = ({ traffic }: Transport, since: number, time: number): boolean =>
  traffic.since(since).some((one) => one.isAppRequest && !isBeat(one, since) && (one.endedAt ?? 0) > time);

/** Waits until what began since `since` is over. Resolves to what is not, besides requests, when time runs out. */
export async function settle(
  transport: Transport,
  since: number,
  { settleMs, navigationMs }: Limits,
): Promise<string[]> {
  const started = performance.now();
  let capAt = started + settleMs;
  let restlessFor = 0;
  for (;;) {
    if (transport.dialog) return [];
    const now = performance.now();
    if (transport.loading) {
      if (now - started > navigationMs) return ['the page is still loading'];
      await transport.pause(WAITS.inFlight);
      capAt = performance.now() + settleMs;
    } else if (awaitedRequests(transport, since).length > 0) {
      if (now > capAt) return [];
      await transport.pause(WAITS.inFlight);
    } else {
      const state = await quiet(transport, Math.min(Math.max(capAt - now, WAITS.lastWatch), WAITS.restless / 2));
      if (state !== 'quiet') debug(() => `not settled: the page is ${state}`);
      if (state === 'changing') restlessFor += performance.now() - now;
      const idle =
        !transport.loading && !isAnsweredAfter(transport, since, now) && awaitedRequests(transport, since).length === 0;
      if (idle && (state === 'quiet' || (state === 'changing' && restlessFor >= WAITS.restless))) return [];
      if (performance.now() > capAt && !transport.loading)
        return state === 'busy' ? ['the page still shows a spinner'] : [];
    }
  }
}

async function quiet(transport: Transport, capMs: number): Promise<unknown> {
  let unsettled = true;
  // A page that is about to be replaced answers nothing until its successor arrives.
  const leaves = async () => {
    while (unsettled && !transport.loading) await transport.pause(WAITS.recheck);
    return 'replaced';
  };
  try {
    const [main] = await transport.frames();
    return await Promise.race([transport.ask(main?.name ?? '', 'quiet', [WAITS.quiet, capMs]), leaves()]);
  } catch (error) {
    if (error instanceof Stale || error instanceof DialogOpen) return 'replaced';
    throw error;
  } finally {
    unsettled = false;
  }
}
