import type { SeenRequest } from '../../api/actions.ts';
import type { Operation, RequestHooks } from '../../api/requests.ts';
import { WAITS } from '../page/waits.ts';
import { parseBody, parseJson } from './bodies.ts';
import { operationOf } from './operations/index.ts';
import type { Redactor } from './redact.ts';

const MOST_KEPT = 1000;
const LONGEST_NAME = 100;
const APP_TYPES = ['Document', 'XHR', 'Fetch', 'EventSource', 'Beacon', 'Message'];

export const isWriteMethod = (method: string): boolean => !['GET', 'HEAD', 'OPTIONS'].includes(method);

interface Started {
  method: string;
  url: string;
  /** Chrome's resource type, such as `Fetch` or `Image`; or `Beacon`, or a WebSocket's `Message`. */
  type: string;
  headers: Record<string, string>;
  /** By `performance.now()`; this moment by default. */
  startedAt?: number;
  /** Where the transport knows it already. */
  operation?: Operation;
  byWorker?: boolean;
  fetchReply(): Promise<string | undefined>;
}

/** One request and its reply. The private parts may hold secrets, and never reach an answer or a plugin's JSON. */
export class Exchange {
  readonly method: string;
  readonly type: string;
  status?: number;
  /** Why the connection failed. */
  failure?: string;
  /** Why the reply refused it, whatever its status. Known once `readErrors` is done. */
  errors: string[] = [];
  /** What the packs know of requests. */
  packs: RequestHooks[] = [];
  simulated = false;
  trace?: SeenRequest['trace'];
  streams = false;
  readonly startedAt: number;
  respondedAt?: number;
  endedAt?: number;
  /** The same request just before it, when the two form a poll. */
  previous?: { endedAt?: number; startedAt: number; repeats: number };
  /** The request that the browser sent next, when this one was redirected. */
  redirectedTo?: Exchange;
  readonly #started: Started;
  readonly #redactor: Redactor;
  #body?: string;
  #read?: { operation?: Operation };
  #reply?: Promise<string | undefined>;

  constructor(started: Started, redactor: Redactor) {
    this.method = started.method;
    this.type = started.type;
    this.startedAt = started.startedAt ?? performance.now();
    this.#started = started;
    this.#redactor = redactor;
  }

  get url(): string {
    return this.#redactor.url(this.#started.url);
  }

  /** Method and address, without the query. Reads that share an address, as GraphQL's do, differ by their names. */
  get endpoint(): string {
    const name = this.operation?.isRead ? ` ${this.operation.name}` : '';
    return `${this.method} ${this.#started.url.split('?')[0]}${name}`;
  }

  /** Its parts are not masked. */
  get operation(): Operation | undefined {
    const { method, url, headers, operation } = this.#started;
    if (operation || !this.isAppRequest) return operation;
    this.#read ??= { operation: operationOf({ method, url, headers, sent: this.#parsedBody }, this.packs) };
    return this.#read.operation;
  }

  get name(): string | undefined {
    return this.#redact(this.operation?.name)?.slice(0, LONGEST_NAME) || undefined;
  }

  get isMessage(): boolean {
    return this.type === 'Message';
  }

  /** A worker's request, a beacon or a WebSocket message. */
  get isIndirect(): boolean {
    return this.isMessage || this.type === 'Beacon' || this.#started.byWorker === true;
  }

  /** A page or a script's call, as opposed to a picture, a style sheet and the like. */
  get isAppRequest(): boolean {
    return APP_TYPES.includes(this.type);
  }

  get isWrite(): boolean {
    return isWriteMethod(this.method) && !this.operation?.isRead;
  }

  get isPage(): boolean {
    return this.type === 'Document';
  }

  get meantMethod(): string {
    if (this.method !== 'POST') return this.method;
    const inBody = (this.sent as { _method?: unknown } | null | undefined)?._method;
    const named = String(inBody ?? /[?&]_method=(\w+)/.exec(this.#started.url)?.[1]).toUpperCase();
    return ['PUT', 'PATCH', 'DELETE'].includes(named) ? named : this.method;
  }

  get sent(): unknown {
    return this.#masked(this.#parsedBody);
  }

  /** The body for an answer, without the bulk that a pack knows to say nothing. */
  get shownBody(): unknown {
    return this.#masked(this.operation?.shown ?? this.#parsedBody);
  }

  /** As it left, for sending again. Header names are in lower case. */
  unmasked(): { url: string; headers: Record<string, string>; body?: string } {
    return { url: this.#started.url, headers: this.#started.headers, body: this.#body };
  }

  setBody(body: string | undefined): void {
    this.#body = body;
    this.#read = undefined;
  }

  async readReply(): Promise<string | undefined> {
    return this.#redact(await this.#rawReply());
  }

  async readShownReply(): Promise<string | undefined> {
    const reply = await this.#rawReply();
    const shown = reply && this.operation?.shownReply?.(parseJson(reply) ?? reply);
    return this.#redact(shown ? (typeof shown === 'string' ? shown : JSON.stringify(shown)) : reply);
  }

  async readErrors(): Promise<void> {
    const { operation, endedAt } = this;
    const reply = operation?.errorsIn && endedAt !== undefined ? await this.#rawReply() : undefined;
    if (!reply) return;
    const errors = new Set(operation?.errorsIn?.(parseJson(reply) ?? reply));
    this.errors = [...errors].map((error) => this.#redactor.body(error));
  }

  end(): void {
    this.endedAt ??= performance.now();
  }

  get #parsedBody(): unknown {
    return this.#body ? parseBody(this.#body, this.#started.headers['content-type'] ?? '') : undefined;
  }

  #masked(sent: unknown): unknown {
    if (sent === undefined) return undefined;
    return typeof sent === 'string' ? this.#redactor.body(sent) : this.#redactor.data(sent);
  }

  #rawReply(): Promise<string | undefined> {
    // More may follow the first reply to a message.
    if (this.endedAt === undefined || this.isMessage) return this.#started.fetchReply();
    this.#reply ??= this.#started.fetchReply();
    return this.#reply;
  }

  #redact(reply: string | undefined): string | undefined {
    return reply && this.#redactor.body(reply);
  }
}

/** The plain form that plugins get. */
export const asSeen = (exchange: Exchange): SeenRequest => ({
  method: exchange.method,
  meantMethod: exchange.meantMethod,
  url: exchange.url,
  isPage: exchange.isPage,
  isWrite: exchange.isWrite,
  operation: exchange.name,
  errors: exchange.errors,
  status: exchange.status,
  sent: exchange.sent,
  readReply: () => exchange.readReply(),
  trace: exchange.trace,
});

/** A tab's requests, oldest first. */
export class Traffic {
  packs: RequestHooks[] = [];
  /** When a script last arrived, by `performance.now()`. */
  scriptLoadedAt = 0;
  #exchanges: Exchange[] = [];

  add(exchange: Exchange): void {
    exchange.packs = this.packs;
    const twin = exchange.isAppRequest
      ? this.#exchanges.findLast(({ endpoint }) => endpoint === exchange.endpoint)
      : undefined;
    if (twin?.endedAt !== undefined && exchange.startedAt - twin.endedAt < WAITS.pollGap) {
      exchange.previous = {
        startedAt: twin.startedAt,
        endedAt: twin.endedAt,
        repeats: (twin.previous?.repeats ?? 0) + 1,
      };
    }
    if (this.#exchanges.push(exchange) > MOST_KEPT * 1.2) this.#exchanges = this.#exchanges.slice(-MOST_KEPT);
  }

  /** A file that loaded well is of no further interest. */
  drop(exchange: Exchange): void {
    if (exchange.type === 'Script') this.scriptLoadedAt = performance.now();
    const index = this.#exchanges.lastIndexOf(exchange);
    if (index >= 0) this.#exchanges.splice(index, 1);
  }

  /** Those started since a reading of `performance.now()`. */
  since(time: number): Exchange[] {
    return this.#exchanges.filter(({ startedAt }) => startedAt >= time);
  }
}
