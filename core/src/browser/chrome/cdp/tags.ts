import type { Protocol } from 'devtools-protocol';
import type { RequestTag, Tracer } from '../../../api/trace.ts';
import type { NetworkWatch } from './network.ts';

const TAGGED_TYPES = ['Document', 'XHR', 'Fetch'];

/** Adds a tracer's headers to paused requests, and ties each tag to its exchange. */
export class Tags {
  tracer?: Tracer;
  /** By request id, which the hops of a redirect share. */
  readonly #untied = new Map<string, { url: string; tag: RequestTag }[]>();

  constructor(private readonly network: NetworkWatch) {}

  use(tracer: Tracer | undefined): void {
    this.tracer = tracer;
    if (tracer) this.#untied.clear();
  }

  /** All the headers to go on with, or none when the request stays as it is. */
  headersFor({ request, networkId, resourceType }: Protocol.Fetch.RequestPausedEvent) {
    const isTagged = networkId && request.method !== 'OPTIONS' && TAGGED_TYPES.includes(resourceType);
    const tag = isTagged && this.tracer?.(request.url);
    if (!tag) return undefined;
    this.#untied.set(networkId, [...(this.#untied.get(networkId) ?? []), { url: request.url, tag }]);
    this.tie(networkId);
    // Chrome adds the cookies itself, later.
    const kept = Object.entries(request.headers).filter(
      ([name]) => name.toLowerCase() !== 'cookie' && !(name.toLowerCase() in tag.headers),
    );
    return [...kept, ...Object.entries(tag.headers)].map(([name, value]) => ({ name, value }));
  }

  /** The Fetch and Network domains report a request in either order, so both call this. */
  tie(networkId: string): void {
    const [first, ...later] = this.#untied.get(networkId) ?? [];
    const exchange = this.network.exchangeOf(networkId);
    if (!first || !exchange || exchange.trace || exchange.unmasked().url !== first.url) return;
    exchange.trace = first.tag.trace;
    if (later.length > 0) this.#untied.set(networkId, later);
    else this.#untied.delete(networkId);
  }
}
