import type { Connection } from 'webscope/plugin';
import { onClose } from '../on-close.ts';
import { openSession } from './open.ts';
import type { Limits, Result, Session } from './session.ts';

/** An open session keeps PostgreSQL from dropping the database, so none stays for long. */
const IDLE_MS = 15_000;

const idle = new Map<string, { session: Session; timer: NodeJS.Timeout }>();
const busy = new Set<Session>();
onClose.add(closeSessions);

/** Runs a statement in a warm session. At the time limit, or when the call is cancelled, it is stopped on the server. */
export async function readFrom(
  connection: Connection,
  statement: string,
  limits: Limits,
  signal: AbortSignal,
): Promise<Result> {
  signal.throwIfAborted();
  const key = JSON.stringify(connection);
  const session = takeIdle(key) ?? (await openSession(connection)).session;
  busy.add(session);
  let stop!: (reason: string) => void;
  const stopped = new Promise<string>((resolve) => {
    stop = resolve;
  });
  const timer = setTimeout(stop, limits.seconds * 1000, `Stopped at the time limit of ${limits.seconds} s.`);
  const onAbort = () => stop('Cancelled.');
  signal.addEventListener('abort', onAbort);
  try {
    const outcome = await Promise.race([session.read(statement, limits), stopped]);
    if (typeof outcome !== 'string') return outcome;
    await cancel(connection, session);
    throw new Error(outcome);
  } catch (error) {
    // The host reports any other class of error as a fault in the plugin.
    throw new Error((error as Error).message, { cause: error });
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', onAbort);
    busy.delete(session);
    keepIdle(key, session);
  }
}

function closeSessions(): void {
  for (const key of [...idle.keys()]) takeIdle(key)?.close();
  for (const session of busy) session.close();
}

function takeIdle(key: string): Session | undefined {
  const waiting = idle.get(key);
  idle.delete(key);
  clearTimeout(waiting?.timer);
  return waiting?.session.isOpen() ? waiting.session : undefined;
}

function keepIdle(key: string, session: Session): void {
  if (!session.isOpen()) return;
  takeIdle(key)?.close();
  idle.set(key, { session, timer: setTimeout(() => takeIdle(key)?.close(), IDLE_MS).unref() });
}

async function cancel(connection: Connection, session: Session): Promise<void> {
  try {
    if (!session.cancellation) return;
    const other = (await openSession(connection)).session;
    await other.read(session.cancellation, { rows: 1, seconds: 5 }).finally(other.close);
  } catch {
    // The server's own time limit ends the statement.
  } finally {
    session.close();
  }
}
