import type { Protocol } from 'devtools-protocol';
import { WAITS } from '../../page/waits.ts';
import type { Session } from '../connection.ts';
import type { Redactor } from '../redact.ts';
import { Exchange, type Traffic } from '../traffic.ts';
import { SocketWatch } from './sockets.ts';

const LARGEST_KEPT_BYTES = 256 * 1024;

/** Turns the protocol's network events into `Traffic`. */
export class NetworkWatch {
  readonly #open = new Map<string, { exchange: Exchange; loaderId: string }>();

  constructor(
    private readonly traffic: Traffic,
    private readonly redactor: Redactor,
    private readonly tab: { onChange(): void; wants(url: string): boolean; url(): string },
  ) {}

  watch(session: Session, { byWorker = false } = {}): Promise<unknown> {
    new SocketWatch(this.traffic, this.redactor, this.tab).watch(session);
    session.on('Network.requestWillBeSent', (event) => this.#start(session, event, byWorker));
    session.on('Network.responseReceived', ({ requestId, response }) => {
      const exchange = this.exchangeOf(requestId);
      if (!exchange) return;
      exchange.status = response.status;
      exchange.respondedAt = performance.now();
      exchange.streams = response.mimeType === 'text/event-stream';
      this.tab.onChange();
    });
    session.on('Network.loadingFinished', ({ requestId, encodedDataLength }) => {
      const exchange = this.#end(requestId);
      // Chrome drops replies when the page navigates, and these are the ones that get asked for afterwards.
      const telling = exchange?.isAppRequest && (exchange.method !== 'GET' || (exchange.status ?? 0) >= 400);
      if (telling && encodedDataLength < LARGEST_KEPT_BYTES) void exchange.readReply();
    });
    session.on('Network.loadingFailed', ({ requestId, errorText, canceled, corsErrorStatus, blockedReason }) => {
      const reason = corsErrorStatus
        ? `CORS ${corsErrorStatus.corsError}`
        : (blockedReason ?? errorText.replace('net::', ''));
      this.#fail(requestId, canceled ? 'cancelled' : reason);
    });
    const sizes = { maxTotalBufferSize: 20e6, maxResourceBufferSize: 5e6, maxPostDataSize: LARGEST_KEPT_BYTES };
    return session.send('Network.enable', sizes);
  }

  exchangeOf(requestId: string): Exchange | undefined {
    return this.#open.get(requestId)?.exchange;
  }

  /** A replaced document's requests never report their end. */
  abandonAllBut(currentLoader: string): void {
    for (const [requestId, { exchange, loaderId }] of this.#open) {
      if (loaderId === currentLoader) continue;
      // A beacon goes on without its page, so nothing true can be said of it.
      if (exchange.type === 'Beacon' && exchange.status === undefined) this.traffic.drop(exchange);
      this.#fail(requestId, 'cancelled');
    }
  }

  #start(session: Session, event: Protocol.Network.RequestWillBeSentEvent, byWorker: boolean): void {
    const { requestId, loaderId, request, redirectResponse, type = 'Other' } = event;
    const redirected = redirectResponse && this.exchangeOf(requestId);
    if (redirected) {
      redirected.status = redirectResponse.status;
      this.#end(requestId);
    }
    if (!this.tab.wants(request.url)) return;
    if (!/^https?:/.test(request.url) || type === 'Preflight' || event.initiator.type === 'preflight') return;
    const exchange: Exchange = new Exchange(
      {
        method: request.method,
        url: request.url,
        // A beacon to another host is someone's statistics.
        type: type === 'Ping' && hostOf(request.url) === hostOf(event.documentURL) ? 'Beacon' : type,
        byWorker,
        headers: headersOf(request),
        // A redirect shares its id with the request that follows it.
        fetchReply: async () => (isRedirect(exchange) ? undefined : replyOf(session, requestId)),
      },
      this.redactor,
    );
    // A worker's script has no loader, and the end of a shared worker's is never reported to the page.
    if (type === 'Script' && !loaderId) exchange.streams = true;
    if (redirected) redirected.redirectedTo = exchange;
    exchange.setBody(bodyOf(request));
    if (request.hasPostData && !exchange.unmasked().body) {
      session.send('Network.getRequestPostData', { requestId }).then(
        ({ postData }) => exchange.setBody(postData),
        () => {},
      );
    }
    this.#open.set(requestId, { exchange, loaderId });
    this.traffic.add(exchange);
    this.tab.onChange();
  }

  #fail(requestId: string, reason: string): void {
    const exchange = this.exchangeOf(requestId);
    // A reply with no body, or one that nobody reads, also ends this way.
    if (exchange && exchange.status === undefined) Object.assign(exchange, { status: 0, failure: reason });
    this.#end(requestId);
  }

  #end(requestId: string): Exchange | undefined {
    const exchange = this.exchangeOf(requestId);
    if (!exchange) return undefined;
    this.#open.delete(requestId);
    exchange.end();
    const wentWell = exchange.failure === 'cancelled' || (exchange.status !== 0 && (exchange.status ?? 0) < 400);
    if (!exchange.isAppRequest && (wentWell || exchange.url.endsWith('/favicon.ico'))) this.traffic.drop(exchange);
    this.tab.onChange();
    return exchange;
  }
}

export const headersOf = ({ headers }: Protocol.Network.Request): Record<string, string> =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));

export function bodyOf({ postData, postDataEntries }: Protocol.Network.Request): string | undefined {
  const parts = postDataEntries?.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'));
  return postData ?? (parts && Buffer.concat(parts).toString());
}

const hostOf = (url: string) => (URL.canParse(url) ? new URL(url).hostname : undefined);

const isRedirect = ({ status = 0 }: Exchange) => status >= 300 && status < 400 && status !== 304;

function replyOf(session: Session, requestId: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    // A page that shows a native dialog answers nothing.
    const timer = setTimeout(() => resolve(undefined), WAITS.replyBody).unref();
    session
      .send('Network.getResponseBody', { requestId })
      .then(
        ({ body, base64Encoded }) => resolve(base64Encoded ? Buffer.from(body, 'base64').toString() : body),
        () => resolve(undefined),
      )
      .finally(() => clearTimeout(timer));
  });
}
