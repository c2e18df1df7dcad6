import ipaddr from 'ipaddr.js';

/** The addresses of a name. */
export type Resolver = (hostname: string) => Promise<string[]>;

export type Verdict =
  | { allowed: true; addresses: string[] }
  | { allowed: false; why: 'malformed' | 'scheme' | 'unresolved' | 'private'; host: string };

const DEFAULT_PORTS: Record<string, string> = { 'http:': '80', 'https:': '443' };

/** Whether a URL may be requested, and at which addresses. Whatever cannot be shown to be public is refused. */
export async function judge(address: string, allowHosts: string[], resolve: Resolver): Promise<Verdict> {
  if (!URL.canParse(address)) return { allowed: false, why: 'malformed', host: '' };
  // The URL parser reads every spelling of an address as Chrome does: octal, hex, short and full-width.
  const url = new URL(address);
  const { host } = url;
  if (!DEFAULT_PORTS[url.protocol]) return { allowed: false, why: 'scheme', host };
  const addresses = await addressesOf(url.hostname, resolve);
  if (allowHosts.some((entry) => allows(entry, url))) return { allowed: true, addresses };
  if (addresses.length === 0) return { allowed: false, why: 'unresolved', host };
  return addresses.every(isPublic) ? { allowed: true, addresses } : { allowed: false, why: 'private', host };
}

async function addressesOf(hostname: string, resolve: Resolver): Promise<string[]> {
  const bare = hostname.replace(/^\[|\]$/g, '');
  if (ipaddr.isValid(bare)) return [bare];
  // Chrome takes these names for loopback, whatever DNS says.
  if (/(^|\.)localhost\.?$/.test(bare)) return ['127.0.0.1', '::1'];
  try {
    return await resolve(bare);
  } catch {
    return [];
  }
}

const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');
const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');

function isPublic(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (!(address instanceof ipaddr.IPv6)) return address.range() === 'unicast';
  // On an IPv6-only network every IPv4 site has such an address.
  if (address.match(NAT64)) return isPublic(address.toByteArray().slice(12).join('.'));
  return address.range() === 'unicast' && address.match(GLOBAL_IPV6);
}

/** An entry is `host`, `host:port` or an origin. `*` stands for subdomains, for a port, or alone for any host. */
function allows(entry: string, url: URL): boolean {
  const text = entry.trim().toLowerCase();
  const bracketed = ipaddr.IPv6.isValid(text) ? `[${text}]` : text;
  const [, scheme, name = '', stated] =
    /^(?:(https?:)\/\/)?(\[[^\]]*\]|[^:/]*)(?::(\d+|\*))?(?:\/.*)?$/.exec(bracketed) ?? [];
  const port = stated ?? DEFAULT_PORTS[scheme ?? ''] ?? '*';
  if (port !== '*' && port !== (url.port || DEFAULT_PORTS[url.protocol])) return false;
  if (name === '*') return true;
  const stem = `http://${name.replace(/^\*\./, '')}`;
  if (!URL.canParse(stem)) return false;
  const [wanted, actual] = [new URL(stem).hostname.replace(/\.$/, ''), url.hostname.replace(/\.$/, '')];
  return name.startsWith('*.') ? actual.endsWith(`.${wanted}`) : actual === wanted;
}
