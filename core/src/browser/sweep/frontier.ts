// The addresses that wait to be opened, the likeliest to be or lead to a list first.
import type { Screen } from '../../api/facts/index.ts';
import type { Link } from '../page/audit/findings.ts';
import { isSuspect } from './navigation.ts';
import { screenKey } from './screen-key.ts';

export interface Lead {
  url: string;
  /** How far it is from the start. A step through a menu counts less than one through a page's content. */
  cost: number;
  /** Where it comes from, if not from a link or a flow. A 404 is then no defect, and a `guess` may be nothing at all. */
  source?: 'start' | 'guess' | 'pack';
  /** Equal for the links in one page's content that differ only in their last part, as a blog's articles do. */
  family?: string;
}

const MOST_COST = 8;
const MOST_ALIKE = 4;

export class Frontier {
  #waiting: Lead[] = [];
  readonly #passedOver = new Map<string, { url: string; reason: string }>();
  readonly #entered = new Set<string>();
  readonly #dropped = new Set<string>();
  readonly #claimed = new Set<Screen>();
  readonly #suspects = new Set<string>();
  /** How many of a family have been opened with no list among them. */
  readonly #misses = new Map<string, number>();
  /** How many pages link to a screen. What each page links to is a menu, whatever its markup. */
  readonly #mentions = new Map<string, number>();

  get opened(): number {
    return this.#entered.size;
  }

  add(lead: Lead): void {
    const key = screenKey(lead.url);
    const rival = this.#waiting.find(({ url }) => screenKey(url) === key);
    if (this.#entered.has(key) || this.#dropped.has(key) || (rival && rival.cost <= lead.cost)) return;
    if (lead.cost > MOST_COST) this.passOver(lead.url, 'too many links from the start');
    else this.#waiting = [...this.#waiting.filter((other) => other !== rival), lead].sort((a, b) => a.cost - b.cost);
  }

  /** `all` are the links of the page that `from` has led to. */
  addLinks(from: Lead, all: Link[], followed: Link[], isList: boolean): void {
    for (const { url } of all.filter(isSuspect)) if (!url.endsWith('#') && url !== from.url) this.#suspects.add(url);
    if (from.family) this.#misses.set(from.family, isList ? -Infinity : (this.#misses.get(from.family) ?? 0) + 1);
    for (const key of new Set(all.map(({ url }) => screenKey(url))))
      this.#mentions.set(key, (this.#mentions.get(key) ?? 0) + 1);
    for (const { url, place } of followed) {
      const family = place === 'menu' ? undefined : `${from.url} ${screenKey(url).replace(/[^/]*$/, '')}`;
      this.add({ url, cost: from.cost + (place === 'menu' ? 1 : 2), family });
    }
  }

  next(): Lead | undefined {
    for (let lead = this.#waiting.shift(); lead; lead = this.#waiting.shift()) {
      if (this.#entered.has(screenKey(lead.url)) || (this.#suspects.has(lead.url) && !lead.source)) continue;
      const isInMenu = (this.#mentions.get(screenKey(lead.url)) ?? 0) > MOST_ALIKE;
      if (isInMenu || (this.#misses.get(lead.family ?? '') ?? 0) < MOST_ALIKE) return lead;
      this.passOver(lead.url, 'like others that have no list');
    }
    return undefined;
  }

  /** Another link may still lead there. */
  passOver(url: string, reason: string): void {
    this.#passedOver.set(screenKey(url), { url, reason });
  }

  /** Those that nothing else has led to. */
  get passedOver(): { url: string; reason: string }[] {
    return [...this.#passedOver].flatMap(([key, one]) => (this.#entered.has(key) || this.#dropped.has(key) ? [] : one));
  }

  isLinked(url: string): boolean {
    return this.#mentions.has(screenKey(url));
  }

  /** Later links to it are passed over. */
  drop(url: string): void {
    this.#dropped.add(screenKey(url));
  }

  /** Whether this is the first time at the screen. */
  enter(url: string): boolean {
    const key = screenKey(url);
    return !this.#entered.has(key) && Boolean(this.#entered.add(key));
  }

  /** Whether this is the first time that a stated screen comes up. */
  claim(screen: Screen): boolean {
    return !this.#claimed.has(screen) && Boolean(this.#claimed.add(screen));
  }
}
