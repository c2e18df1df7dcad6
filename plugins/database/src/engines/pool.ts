import type { Target } from '../connection/parameters.ts';
import { onClose } from '../on-close.ts';
import { openSession } from './open.ts';
import type { Limits, Result, Session } from './session.ts';

/** An open session keeps PostgreSQL from dropping the database, so none stays for long. */
const IDLE_MS = 15_000;
/** The app needs the server's other connections. */
const MOST_SESSIONS = 4;

/** The sessions on one database. Callers beyond `MOST_SESSIONS` wait their turn. */
class Pool {
  readonly #idle = new Map<Session, NodeJS.Timeout>();
  readonly #busy = new Set<Session>();
  readonly #waiting = new Set<(refusal?: unknown) => void>();
  #turns = 0;

  constructor(private readonly target: Target) {}

  get isWarm(): boolean {
    return [...this.#busy, ...this.#idle.keys()].some((session) => session.isOpen());
  }

  async use<Outcome>(signal: AbortSignal, work: (session: Session) => Promise<Outcome>): Promise<Outcome> {
    await this.#waitForTurn(signal);
    let session: Session | undefined;
    try {
      session = this.#takeIdle() ?? (await this.#open());
      this.#busy.add(session);
      signal.throwIfAborted();
      return await work(session);
    } finally {
      if (session) this.#keepIdle(session);
      const [next] = this.#waiting;
      if (next) next();
      else this.#turns--;
    }
  }

  close(): void {
    this.#sendAway(new Error('Cancelled.'));
    for (const session of [...this.#busy, ...this.#idle.keys()]) session.close();
  }

  async #waitForTurn(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (this.#turns < MOST_SESSIONS) {
      this.#turns++;
      return;
    }
    await new Promise<void>((resolve, reject) => {
      const endWait = (refusal?: unknown) => {
        this.#waiting.delete(endWait);
        signal.removeEventListener('abort', onAbort);
        if (refusal) reject(refusal);
        else resolve();
      };
      const onAbort = () => endWait(new Error('Cancelled.'));
      signal.addEventListener('abort', onAbort);
      this.#waiting.add(endWait);
    });
  }

  async #open(): Promise<Session> {
    try {
      return await openSession(this.target);
    } catch (error) {
      // Each would wait for the same failure in turn.
      if (!this.isWarm) this.#sendAway(error);
      throw error;
    }
  }

  #sendAway(reason: unknown): void {
    for (const endWait of this.#waiting) endWait(reason);
  }

  /** The one last used, so that the spare ones run out their time. */
  #takeIdle(): Session | undefined {
    const session = [...this.#idle.keys()].findLast((candidate) => candidate.isOpen());
    if (!session) return undefined;
    clearTimeout(this.#idle.get(session));
    this.#idle.delete(session);
    return session;
  }

  #keepIdle(session: Session): void {
    this.#busy.delete(session);
    const expire = () => {
      this.#idle.delete(session);
      session.close();
    };
    if (session.isOpen()) this.#idle.set(session, setTimeout(expire, IDLE_MS).unref());
  }
}

const pools = new Map<string, Pool>();
onClose.add(() => {
  for (const pool of pools.values()) pool.close();
});

function poolOf(target: Target): Pool {
  const { engine, database, host, port, socket, user, password, schemas, parameters } = target;
  const key = JSON.stringify([engine, database, host, port, socket, user, password, schemas, parameters]);
  const pool = pools.get(key) ?? new Pool(target);
  pools.set(key, pool);
  return pool;
}

export const isWarm = (target: Target): boolean => poolOf(target).isWarm;

/** Proves that the database opens, and leaves the session ready. */
export const warmUp = (target: Target, signal: AbortSignal): Promise<void> =>
  poolOf(target).use(signal, async () => {});

/** Runs a statement in a warm session. At the time limit, or when the call is cancelled, it is stopped on the server. */
export async function readFrom(
  target: Target,
  statement: string,
  limits: Limits,
  signal: AbortSignal,
): Promise<Result> {
  try {
    return await poolOf(target).use(signal, (session) => readInTime(session, statement, limits, signal));
  } catch (error) {
    // The host reports any other class of error as a fault in the plugin.
    throw new Error((error as Error).message, { cause: error });
  }
}

async function readInTime(session: Session, statement: string, limits: Limits, signal: AbortSignal): Promise<Result> {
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
    // Should this fail, the server's own time limit ends the statement.
    await session.cancel().catch(() => undefined);
    session.close();
    throw new Error(outcome);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', onAbort);
  }
}
