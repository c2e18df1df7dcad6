import type { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { RequestError, Server } from 'proxy-chain';
import type { Policy } from './policy.ts';

export interface LoopbackProxy {
  url: string;
  close(): Promise<void>;
}

/**
 * A proxy that connects to the very addresses that the policy checked, so that a name cannot change its answer in
 * between. It also sees WebSockets, which interception does not.
 */
export async function startProxy(
  policy: Policy,
  upstreamProxyUrl: string | undefined,
  onBlocked: (host: string) => void,
): Promise<LoopbackProxy> {
  const server = new Server({
    host: '127.0.0.1',
    port: 0,
    async prepareRequestFunction({ request, isHttp }) {
      const verdict = await policy.judge(isHttp ? (request.url ?? '') : `https://${request.url}`);
      if (!verdict.allowed) {
        onBlocked(verdict.host);
        throw new RequestError('Blocked by the URL policy', 403);
      }
      return upstreamProxyUrl ? { upstreamProxyUrl } : { dnsLookup: answering(verdict.addresses) as typeof lookup };
    },
  });
  await server.listen();
  return { url: `http://127.0.0.1:${server.port}`, close: () => server.close(true) };
}

const answering =
  (addresses: string[]): LookupFunction =>
  (hostname, { all }, answer) =>
    queueMicrotask(() => {
      const found = addresses.map((address) => ({ address, family: isIP(address) }));
      const [first] = found;
      if (!first) answer(Object.assign(new Error(`${hostname} does not resolve`), { code: 'ENOTFOUND' }), '');
      else if (all) answer(null, found);
      else answer(null, first.address, first.family);
    });
