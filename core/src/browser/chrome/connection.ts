import CDP from 'chrome-remote-interface';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { TabClosed } from './transport.ts';

export type Method = keyof ProtocolMapping.Commands;
export type Params<Name extends Method> = ProtocolMapping.Commands[Name]['paramsType'][0];
export type Result<Name extends Method> = ProtocolMapping.Commands[Name]['returnType'];
type Events = ProtocolMapping.Events;
type Listener = (params: never) => void;

/** The browser itself, or one tab or frame of it. */
export class Session {
  readonly #listeners = new Map<string, Listener[]>();
  readonly #waiting = new Set<(error: Error) => void>();
  #ended?: Error;

  constructor(
    readonly connection: Connection,
    readonly id?: string,
  ) {}

  send<Name extends Method>(method: Name, params?: Params<Name>): Promise<Result<Name>> {
    if (this.#ended) return Promise.reject(this.#ended);
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      this.connection.client
        .send(method as never, params as never, this.id)
        .then(resolve as never, (error) => reject(this.connection.isOpen && error.response ? error : new ChromeGone()))
        .finally(() => this.#waiting.delete(reject));
    });
  }

  /** For a command whose failure changes nothing, since the tab is then gone. */
  post<Name extends Method>(method: Name, params?: Params<Name>): void {
    this.send(method, params).catch(() => {});
  }

  on<Name extends keyof Events>(event: Name, listener: (...params: Events[Name]) => void): void {
    this.#listeners.set(event, [...(this.#listeners.get(event) ?? []), listener as unknown as Listener]);
  }

  emit(event: string, params: unknown): void {
    for (const listener of this.#listeners.get(event) ?? []) listener(params as never);
  }

  /** Chrome never answers a session that has gone. */
  end(reason: Error): void {
    this.#ended = reason;
    for (const reject of this.#waiting) reject(reason);
    this.#listeners.clear();
  }
}

export class ChromeGone extends Error {
  constructor() {
    super('Chrome has gone, and its tabs with it. The next call connects again: start with newtab.');
  }
}

/** One socket to the browser, which carries every session. */
export class Connection {
  readonly browser = new Session(this);
  isOpen = true;
  readonly #sessions = new Map<string, Session>();

  private constructor(readonly client: CDP.Client) {
    client.on('event', ({ method, params, sessionId }) => {
      (sessionId ? this.#sessions.get(sessionId) : this.browser)?.emit(method, params);
      if (method === 'Target.detachedFromTarget') this.#drop((params as { sessionId: string }).sessionId);
    });
    client.on('disconnect', () => this.#end());
  }

  static async open(socketUrl: string): Promise<Connection> {
    // Commands go by name, so the protocol's description is not fetched: an everyday Chrome does not serve it.
    const protocol = { version: { major: '1', minor: '3' }, domains: [] };
    return new Connection(await CDP({ target: socketUrl, protocol }));
  }

  session(id: string): Session {
    const session = this.#sessions.get(id) ?? new Session(this, id);
    this.#sessions.set(id, session);
    return session;
  }

  async close(): Promise<void> {
    this.#end();
    await this.client.close();
  }

  #drop(id: string): void {
    this.#sessions.get(id)?.end(new TabClosed());
    this.#sessions.delete(id);
  }

  #end(): void {
    this.isOpen = false;
    for (const session of [this.browser, ...this.#sessions.values()]) session.end(new ChromeGone());
    this.#sessions.clear();
  }
}
