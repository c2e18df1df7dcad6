import type { Protocol } from 'devtools-protocol';
import type { Session } from '../connection.ts';
import { MESSAGE } from '../operations/messages.ts';
import { bodyOf, headersOf, type NetworkWatch } from './network.ts';
import { Tags } from './tags.ts';

export interface Mock {
  matches(
    method: string,
    url: string,
    sent?: { body: string; headers: Record<string, string>; isPageLoad: boolean },
  ): boolean;
  /** It only holds requests back, and leaves the page where it is. */
  isGuard?: boolean;
  /** 0 drops the connection. */
  status: number;
  body: string;
  contentType: string;
  /** How many requests it has answered. */
  hits: number;
}

const ACTING_TYPES = ['Document', 'XHR', 'Fetch', 'Ping'] as const;

/** Answers requests in the server's place while it has mocks, and tags those that go on. */
export class Interceptor {
  #mocks: Mock[] = [];
  /** Chrome passes on a request's challenge for a password only if it has paused that request. */
  #authenticates = false;
  readonly #marked = new Set<string>();

  readonly tags: Tags;

  constructor(private readonly network: NetworkWatch) {
    this.tags = new Tags(network);
  }

  get isOn(): boolean {
    return this.mode !== 'off';
  }

  get isGuarding(): boolean {
    return this.#mocks.some(({ isGuard }) => isGuard);
  }

  /** Only guards look at WebSocket messages: none is ever answered in the server's place. */
  holdsMessage(url: string, body: string): boolean {
    const sent = { body, headers: {}, isPageLoad: false };
    return this.#mocks.some((mock) => mock.isGuard && mock.matches(MESSAGE, url, sent));
  }

  /** A guard alone leaves the cache, and the files that a page loads, as they are. */
  get mode(): 'off' | 'passes' | 'guards' | 'simulates' {
    if (this.#mocks.length === 0) return this.tags.tracer || this.#authenticates ? 'passes' : 'off';
    return this.#mocks.some(({ isGuard }) => !isGuard) ? 'simulates' : 'guards';
  }

  watch(session: Session): void {
    session.on('Fetch.requestPaused', (paused) => this.#answer(session, paused));
    // The two domains report a request in either order.
    session.on('Network.requestWillBeSent', ({ requestId }) => this.#marked.delete(requestId) && this.#mark(requestId));
    session.on('Network.requestWillBeSent', ({ requestId }) => this.tags.tie(requestId));
  }

  use(mocks: Mock[], authenticates: boolean): void {
    this.#authenticates = authenticates;
    this.#mocks = mocks;
    this.#marked.clear();
  }

  apply(session: Session): Promise<unknown> {
    const simulates = this.mode === 'simulates';
    const patterns = simulates ? [{ urlPattern: '*' }] : ACTING_TYPES.map((resourceType) => ({ resourceType }));
    return Promise.all([
      // A service worker's own fetches would not pass through this tab.
      session.send('Network.setBypassServiceWorker', { bypass: this.#mocks.length > 0 }),
      session.send('Network.setCacheDisabled', { cacheDisabled: simulates }),
      this.isOn
        ? session.send('Fetch.enable', { patterns, handleAuthRequests: this.#authenticates })
        : session.send('Fetch.disable'),
    ]);
  }

  #answer(session: Session, paused: Protocol.Fetch.RequestPausedEvent): void {
    const { requestId, request, networkId, resourceType } = paused;
    const sent = { body: bodyOf(request) ?? '', headers: headersOf(request), isPageLoad: resourceType === 'Document' };
    const header = (name: string) => sent.headers[name];
    const preflightFor = request.method === 'OPTIONS' ? header('access-control-request-method') : undefined;
    const mock = this.#mocks.findLast(
      (one) => !(one.isGuard && preflightFor) && one.matches(preflightFor ?? request.method, request.url, sent),
    );
    if (!mock) {
      session.post('Fetch.continueRequest', { requestId, headers: this.tags.headersFor(paused) });
      return;
    }
    const headers = {
      'content-type': mock.contentType,
      'access-control-allow-origin': header('origin') ?? '*',
      'access-control-allow-credentials': 'true',
      'access-control-allow-methods': preflightFor ?? request.method,
      'access-control-allow-headers': header('access-control-request-headers') ?? '*',
      'access-control-max-age': '0',
      'cache-control': 'no-store',
    };
    const responseHeaders = Object.entries(headers).map(([name, value]) => ({ name, value }));
    if (preflightFor) {
      session.post('Fetch.fulfillRequest', { requestId, responseCode: 204, responseHeaders });
      return;
    }
    mock.hits++;
    if (networkId) this.#mark(networkId);
    const body = Buffer.from(mock.body).toString('base64');
    // An aborted page load leaves the present page in place, where a reset would show Chrome's error page.
    const errorReason = mock.isGuard ? 'Aborted' : 'ConnectionReset';
    if (mock.status === 0) session.post('Fetch.failRequest', { requestId, errorReason });
    else
      session.post('Fetch.fulfillRequest', {
        requestId,
        responseCode: mock.status,
        responsePhrase: 'Simulated',
        responseHeaders,
        body,
      });
  }

  #mark(networkId: string): void {
    const exchange = this.network.exchangeOf(networkId);
    if (exchange) exchange.simulated = true;
    else this.#marked.add(networkId);
  }
}
