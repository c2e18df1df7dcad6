import { BrowseError } from '../errors.ts';
import type { Chrome } from './chrome.ts';
import { Session, type SessionOptions } from './session.ts';

export const DEFAULT_SESSION = 'default';

export interface PoolLimits {
  mostSessions: number;
  idleMs: number;
}

interface Entry {
  session: Session;
  calls: number;
  lastUsed: number;
  expiry?: NodeJS.Timeout;
}

/** The sessions of one server, by id. */
export class Pool {
  readonly #entries = new Map<string, Entry>();

  constructor(
    private readonly chrome: Chrome,
    private readonly options: SessionOptions,
    private readonly limits: PoolLimits,
  ) {}

  get size(): number {
    return this.#entries.size;
  }

  /** Only work that `opens` a session makes one last, so that a misspelt id takes no place. */
  async use<Value>(id: string, opens: boolean, work: (session: Session) => Promise<Value>): Promise<Value> {
    const entry = this.#entries.get(id) ?? (opens ? this.#add(id) : undefined);
    if (!entry) return work(new Session(this.chrome, this.options));
    clearTimeout(entry.expiry);
    entry.calls++;
    try {
      return await work(entry.session);
    } finally {
      entry.lastUsed = Date.now();
      if (--entry.calls === 0 && this.#entries.get(id) === entry) {
        if (entry.session.isUnused) this.#entries.delete(id);
        else entry.expiry = setTimeout(() => void this.closeSession(id), this.limits.idleMs).unref();
      }
    }
  }

  list(): { session_id: string; url: string | null; idle_ms: number }[] {
    return [...this.#entries].map(([id, { session, calls, lastUsed }]) => ({
      session_id: id,
      url: session.sight?.url ?? null,
      idle_ms: calls > 0 ? 0 : Date.now() - lastUsed,
    }));
  }

  /** Whether there was one. Calls that it has already taken finish first. */
  async closeSession(id: string): Promise<boolean> {
    const entry = this.#entries.get(id);
    this.#entries.delete(id);
    clearTimeout(entry?.expiry);
    await entry?.session.inTurn(() => entry.session.reset());
    return entry !== undefined;
  }

  async close(): Promise<void> {
    const entries = [...this.#entries.values()];
    this.#entries.clear();
    await Promise.all(entries.map(({ session }) => session.reset()));
    await this.chrome.close();
  }

  #add(id: string): Entry {
    const { mostSessions } = this.limits;
    if (this.size >= mostSessions) {
      const remedy = 'Close one, or raise WEBSCOPE_MAX_SESSIONS.';
      throw new BrowseError('SESSION_LIMIT', `All ${mostSessions} sessions are in use. ${remedy}`);
    }
    const entry = { session: new Session(this.chrome, this.options), calls: 0, lastUsed: Date.now() };
    this.#entries.set(id, entry);
    return entry;
  }
}
