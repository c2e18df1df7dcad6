import type { SeenRequest } from '../../api/actions.ts';
import { WAITS } from '../page/waits.ts';
import { parseBody } from './bodies.ts';
import type { Redactor } from './redact.ts';

const MOST_KEPT = 1000;
const APP_TYPES = ['Document', 'XHR', 'Fetch', 'EventSource'];

export const isWriteMethod = (method: string): boolean => !['GET', 'HEAD', 'OPTIONS'].includes(method);

interface Started {
  method: string;
  url: string;
  /** Chrome's resource type, such as `Fetch` or `Image`. */
  type: string;
  headers: Record<string, string>;
  /** By `performance.now()`; this moment by default. */
  startedAt?: number;
  fetchReply(): Promise<string | undefined>;
}

/** One request and its reply. The private parts may hold secrets, and never reach an answer or a plugin's JSON. */
export class Exchange implements SeenRequest {
  readonly method: string;
  readonly type: string;
  status?: number;
  /** Why the connection failed. */
  failure?: string;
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

  /** Method and address, without the query. */
  get endpoint(): string {
    return `${this.method} ${this.#started.url.split('?')[0]}`;
  }

  /** A page or a script's call, as opposed to a picture, a style sheet and the like. */
  get isAppRequest(): boolean {
    return APP_TYPES.includes(this.type);
  }

  get isWrite(): boolean {
    return isWriteMethod(this.method);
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
    if (!this.#body) return undefined;
    const parsed = parseBody(this.#body, this.#started.headers['content-type'] ?? '');
    return typeof parsed === 'string' ? this.#redactor.body(parsed) : this.#redactor.data(parsed);
  }

  /** As it left, for sending again. Header names are in lower case. */
  unmasked(): { url: string; headers: Record<string, string>; body?: string } {
    return { url: this.#started.url, headers: this.#started.headers, body: this.#body };
  }

  setBody(body: string | undefined): void {
    this.#body = body;
  }

  async readReply(): Promise<string | undefined> {
    if (this.endedAt === undefined) return this.#redact(await this.#started.fetchReply());
    this.#reply ??= this.#started.fetchReply();
    return this.#redact(await this.#reply);
  }

  end(): void {
    this.endedAt ??= performance.now();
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
  status: exchange.status,
  sent: exchange.sent,
  readReply: () => exchange.readReply(),
  trace: exchange.trace,
});

/** A tab's requests, oldest first. */
export class Traffic {
  #exchanges: Exchange[] = [];

  add(exchange: Exchange): void {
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
    const index = this.#exchanges.lastIndexOf(exchange);
    if (index >= 0) this.#exchanges.splice(index, 1);
  }

  /** Those started since a reading of `performance.now()`. */
  since(time: number): Exchange[] {
    return this.#exchanges.filter(({ startedAt }) => startedAt >= time);
  }
}
