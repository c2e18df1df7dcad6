import type { CdpSession } from '../../../../core/src/entries/for-browse.ts';
import { asExpression, matchEach } from '../patterns.ts';
import type { NetworkEntry, NetworkFilter } from '../shapes.ts';

const MOST_KEPT = 2000;
const LONGEST_URL = 2000;

type Request = Pick<NetworkEntry, 'method' | 'url' | 'resourceType'>;

/** Every request of a session's pages and its outcome, without headers or bodies. */
export class NetworkLog {
  #entries: NetworkEntry[] = [];

  watch(session: CdpSession): void {
    const open = new Map<string, Request>();
    const end = (requestId: string, outcome: Pick<NetworkEntry, 'status' | 'error'>) => {
      const request = open.get(requestId);
      if (request) this.#add({ type: 'response', ...request, ...outcome });
      open.delete(requestId);
    };
    session.on('Network.requestWillBeSent', ({ requestId, request: { method, url }, redirectResponse, type }) => {
      if (redirectResponse) end(requestId, { status: redirectResponse.status });
      if (!url.startsWith('http')) return;
      const request = { method, url: url.slice(0, LONGEST_URL), resourceType: (type ?? 'other').toLowerCase() };
      open.set(requestId, request);
      this.#add({ type: 'request', ...request });
    });
    session.on('Network.responseReceived', ({ requestId, response: { status } }) => end(requestId, { status }));
    session.on('Network.loadingFailed', ({ requestId, errorText }) => end(requestId, { status: 0, error: errorText }));
    session.post('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 });
  }

  read({ type, resourceType, urlPattern, clear }: NetworkFilter): NetworkEntry[] {
    const entries = this.#entries.filter(
      (entry) => (!type || entry.type === type) && (!resourceType || entry.resourceType === resourceType.toLowerCase()),
    );
    const urls = entries.map(({ url }) => url);
    const fits = urlPattern ? matchEach(asExpression(urlPattern), urls) : [];
    if (clear) this.#entries = [];
    return entries.filter(({ url }, index) => !urlPattern || fits[index] || url.includes(urlPattern));
  }

  #add(entry: Omit<NetworkEntry, 'timestamp'>): void {
    if (this.#entries.push({ ...entry, timestamp: Date.now() }) > MOST_KEPT) this.#entries.shift();
  }
}
