import { lookup } from 'node:dns/promises';
import { BrowseError } from '../errors.ts';
import { judge, type Resolver, type Verdict } from './judge.ts';

const REMEMBERED_MS = 30_000;
const MOST_REMEMBERED = 1000;

const systemResolver: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address);

/** The URL policy with its list of allowed hosts, and a short memory of names. */
export class Policy {
  readonly #names = new Map<string, { addresses: Promise<string[]>; until: number }>();

  constructor(private readonly allowHosts: string[]) {}

  get allowsAll(): boolean {
    return this.allowHosts.includes('*');
  }

  /** For an address that a person has typed. */
  allowOriginOf(url: string): void {
    if (URL.canParse(url)) this.allowHosts.push(new URL(url).origin);
  }

  judge(url: string): Promise<Verdict> {
    return judge(url, this.allowHosts, (hostname) => this.#resolve(hostname));
  }

  /** Throws unless the URL may be opened. */
  async admit(url: string): Promise<void> {
    const verdict = await this.judge(url);
    if (verdict.allowed) return;
    const shown = JSON.stringify(url.slice(0, 200));
    if (verdict.why === 'malformed')
      throw new BrowseError('INVALID_URL', `${shown} is not a URL, such as https://host/.`);
    if (verdict.why === 'scheme') throw new BrowseError('INVALID_URL_SCHEME', `${shown} is not an http or https URL.`);
    if (verdict.why === 'private') throw new BrowseError('URL_BLOCKED', describeBlocked([verdict.host]));
    throw new BrowseError(
      'URL_BLOCKED',
      `${verdict.host} does not resolve, so it cannot be checked. Is it spelt right?`,
    );
  }

  #resolve(hostname: string): Promise<string[]> {
    const known = this.#names.get(hostname);
    if (known && known.until > performance.now()) return known.addresses;
    if (this.#names.size >= MOST_REMEMBERED) this.#names.clear();
    const addresses = systemResolver(hostname);
    this.#names.set(hostname, { addresses, until: performance.now() + REMEMBERED_MS });
    addresses.catch(() => this.#names.delete(hostname));
    return addresses;
  }
}

export const describeBlocked = (hosts: string[]): string =>
  `Blocked, not known to be public: ${hosts.slice(0, 10).join(', ')}. To allow a host, list it in browser.allow_hosts or WEBSCOPE_ALLOW_HOSTS.`;
