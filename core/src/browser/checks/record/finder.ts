import type { Driver } from '../../actions/driver.ts';
import { findRows, ListTooLong, type RowSearch, rowsInView } from '../../actions/rows.ts';
import { searchList } from '../../actions/search-list.ts';
import { nameOf } from '../../actions/target.ts';
import { quote } from '../../actions/wording.ts';
import type { FoundRow } from '../../page/protocol.ts';
import { fieldNamed } from '../form.ts';
import { onlyLooking } from './looking.ts';

/** Up to here, turning pages is about as quick as searching, and assumes less. */
const MOST_TURNS = 3;

export interface Looking extends Omit<RowSearch, 'mostTurns'> {
  /** The search box's "no rows" will do, though it has yet to show that it searches this column. */
  roughly?: boolean;
}

/** Finds a check's rows. A check looks many times, so in a long list it uses the search box instead of the pager. */
export class RowFinder {
  /** The last look searched, or turned a page, so the screen may rightly show few rows. */
  hasMoved = false;
  #box?: string;
  #mayUseBox = true;
  #needsEnter = false;
  /** Until the box has found a row of this check, an empty result may only mean that it searches other columns. */
  #isProven = false;
  /** Where the page repeats whatever is searched for, as in a filter's chip or "No results for …". */
  #echoes?: string[];

  constructor(
    private readonly driver: Driver,
    private readonly reload: () => Promise<void>,
  ) {}

  async rows(text: string, { roughly, ...search }: Looking = {}): Promise<FoundRow[]> {
    const { page } = this.driver;
    const accepts = (row: FoundRow) => !this.#echoes?.includes(row.place) && (search.accepts?.(row) ?? true);
    this.hasMoved = this.#box !== undefined;
    const turning: RowSearch['turning'] = (turner, press) => {
      this.hasMoved = true;
      return onlyLooking(this.driver, `${quote(nameOf(turner))}, which was taken for the pager,`, press);
    };
    const turnPages = (mostTurns?: number) => findRows(page, text, { ...search, accepts, mostTurns, turning });
    if (search.fit === 'link') {
      await this.clear();
      return turnPages();
    }
    if (!this.#box) {
      const box = this.#mayUseBox ? await page.ask('searchBox') : undefined;
      if (!box) return turnPages();
      try {
        return await turnPages(MOST_TURNS);
      } catch (error) {
        if (!(error instanceof ListTooLong)) throw error;
        this.#box = box;
      }
    }
    if (!(await this.#search(text))) return turnPages();
    const found = await turnPages();
    if (!this.#echoes && found.some(({ place }) => place !== 'table')) {
      await this.#learnEchoes(`${text}qzx`);
      return this.rows(text, { roughly, ...search });
    }
    this.#isProven ||= found.length > 0;
    if (this.#isProven || roughly) return found;
    await this.clear();
    const missed = await turnPages();
    if (missed.length > 0) this.#giveUpBox();
    return missed;
  }

  async #learnEchoes(nonsense: string): Promise<void> {
    await this.#search(nonsense);
    const { rows } = await rowsInView(this.driver.page, nonsense, 'part');
    this.#echoes = rows.map(({ place }) => place).filter((place) => place !== 'table');
  }

  async clear(): Promise<void> {
    if (this.#box) await this.#search('');
  }

  /** From now on every page is read. Says whether that is a change. */
  async stopSearching(): Promise<boolean> {
    const wasSearching = this.#box !== undefined;
    await this.clear();
    this.#giveUpBox();
    return wasSearching;
  }

  /** False when the box turns out not to be this list's. */
  async #search(text: string): Promise<boolean> {
    const { driver } = this;
    const label = this.#box ?? '';
    const path = () => new URL(driver.page.url).pathname;
    const before = path();
    try {
      if ((await fieldNamed(driver, label)).value === text) return true;
      const cause = await searchList(driver, label, text, this.#needsEnter);
      this.#needsEnter ||= cause === 'enter';
      if (path() === before) return true;
    } catch (error) {
      if (driver.call.signal.aborted) throw error;
    }
    this.#giveUpBox();
    await this.reload();
    return false;
  }

  #giveUpBox(): void {
    this.#box = undefined;
    this.#mayUseBox = false;
  }
}
