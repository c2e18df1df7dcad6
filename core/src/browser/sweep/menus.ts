import type { Driver } from '../actions/driver.ts';
import { Guard } from '../actions/guard.ts';
import { goto } from '../actions/navigate.ts';
import { press } from '../actions/press.ts';
import { ordersIn, STATIC_FILE } from '../checks/walk/harm.ts';
import type { Link } from '../page/audit/findings.ts';
import type { Control } from '../page/protocol.ts';
import { means, mentions } from '../page/vocabulary/index.ts';
import { givesOrder, soundsHarmless } from './navigation.ts';

export const MOST_PRESSES = 40;

const asEntry = (link: Link): Link => ({ ...link, place: link.place ?? 'menu' });

/** Opens the site's menus, for the entries that are drawn only then or that are no links. Call it with writes held. */
export class Menus {
  readonly #pressed = new Set<string>();

  constructor(private readonly driver: Driver) {}

  get hasPressedMost(): boolean {
    return this.#pressed.size >= MOST_PRESSES;
  }

  linksBehind(): Promise<Link[]> {
    const start = this.driver.page.url;
    // A button says nothing of its address beforehand.
    const guard = new Guard(this.driver, ({ url }) => {
      const { pathname, searchParams } = new URL(url);
      const orders = [pathname, ...ordersIn(searchParams)];
      return url !== start && !STATIC_FILE.test(pathname) && orders.some(givesOrder);
    });
    return guard.during(() => this.#pressAll(start));
  }

  async #pressAll(start: string): Promise<Link[]> {
    const { driver } = this;
    const { page } = driver;
    const found: Link[] = [];
    const before = this.#pressed.size;
    const linksShown = async () => (await page.askAll('links')).flat();
    const standing = new Set((await linksShown()).map(({ url }) => url));
    while (!this.hasPressedMost && !driver.call.isStopping) {
      // The last one first, since that is what the press before has unfolded.
      const entry = (await page.snapshot(0)).controls.findLast((control) => this.#isEntry(control));
      if (!entry) break;
      this.#pressed.add(entry.name);
      const { effect } = await press(driver, entry).catch(() => ({ effect: undefined }));
      if (page.transport.dialog) await press(driver, 'Cancel');
      if (page.url !== start) found.push({ url: page.url, words: entry.name, styling: '', place: 'menu' });
      else found.push(...(await linksShown()).filter(({ url }) => !standing.has(url)).map(asEntry));
      if (page.url !== start) await goto(driver, start);
      else if (effect?.opened.length || effect?.popup.length) await page.keys('Escape');
    }
    if (this.#pressed.size > before) await goto(driver);
    return found;
  }

  #isEntry({ name, inLayout, address, submits, disabled, wordless, opensMenu, row }: Control): boolean {
    return (
      // A side bar may have no markup that says so.
      Boolean((opensMenu ? !row : inLayout && !wordless) && !address && !submits && !disabled) &&
      !this.#pressed.has(name) &&
      soundsHarmless(name) &&
      !means(name, 'create') &&
      !mentions(name, 'search', 'filter')
    );
  }
}
