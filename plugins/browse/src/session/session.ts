import {
  ChromeGone,
  DialogOpen,
  type Grid,
  maskText,
  NoSuchPart,
  type Page,
  type Reading,
  RefBook,
  readGrid,
  shareRefBook,
  type Tab,
  windowAt,
  withDebugLog,
} from '../../../../core/src/entries/for-browse.ts';
import { DESKTOP, type Device } from '../devices.ts';
import { asBrowseError, BrowseError, CHROME_GONE } from '../errors.ts';
import { describeBlocked, type Policy } from '../policy/policy.ts';
import type { PageResult } from '../shapes.ts';
import type { Chrome } from './chrome.ts';
import { describeFocus, focusOf, type Wish } from './focus.ts';
import { happeningsIn } from './happenings.ts';
import { Isolate } from './isolate.ts';
import { NetworkLog } from './network-log.ts';
import { Recorder } from './recorder.ts';
import { gridInView, resultOf, type Sight } from './sight.ts';

export interface SessionOptions {
  policy: Policy;
  cols: number;
  timeoutMs: number;
  settleMs: number;
  /** The most characters in a view. */
  budget: number;
  device?: Device;
  proxy?: string;
  /** When set, files must lie under it or the temp folder. */
  root?: string;
}

const NEVER = new AbortController().signal;

/** One caller's browsing: a browser context, what was last seen in it, and a queue of calls. */
export class Session {
  readonly book = new RefBook();
  readonly network = new NetworkLog();
  readonly recorder = new Recorder();
  /** Said with the next page. */
  readonly notes: string[] = [];
  cols: number;
  /** Headers that wait to be told their origin. */
  unboundHeaders?: Record<string, string>;
  sight?: Sight;
  previousSight?: Sight;
  /** The line at which the view starts. */
  firstLine = 0;
  /** The tab of the last call. */
  front?: { tab: Tab; page: Page };
  /** Of the call that is running. */
  signal: AbortSignal = NEVER;
  /** The origins whose storage may hold something. */
  readonly origins = new Set<string>();
  #isolate?: Isolate;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly chrome: Chrome,
    readonly options: SessionOptions,
  ) {
    this.cols = options.cols;
  }

  /** It holds nothing that a later call could miss. */
  get isUnused(): boolean {
    return !this.#isolate && !this.unboundHeaders && !this.recorder.isOn && this.recorder.export().length === 0;
  }

  /** Runs work once the calls before it are done. Whatever it throws has a code. */
  inTurn<Value>(work: () => Promise<Value>, signal: AbortSignal = NEVER): Promise<Value> {
    const done = this.#queue.then(async () => {
      this.signal = signal;
      try {
        signal.throwIfAborted();
        return await withDebugLog(maskText, work);
      } catch (error) {
        const isGone = this.#isolate?.browser.isOpen === false;
        if (isGone) await this.reset();
        throw asBrowseError(isGone ? new ChromeGone() : error);
      }
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /** The browser context, made on first use. */
  async isolate(): Promise<Isolate> {
    if (this.#isolate?.browser.isOpen === false) {
      await this.reset();
      this.notes.push(CHROME_GONE.replace(/ Navigate.*/, ''));
    }
    const { policy, device = DESKTOP, proxy, timeoutMs, settleMs } = this.options;
    const onPage = this.network.watch.bind(this.network);
    this.#isolate ??= await Isolate.open(this.chrome, { policy, device, proxy, timeoutMs, settleMs, onPage });
    return this.#isolate;
  }

  /** The page in front, blank or not. */
  async anyPage(): Promise<Page> {
    const before = this.front?.tab;
    this.front = await (this.#isolate ?? (await this.isolate())).front(this.signal);
    const { tab, page } = this.front;
    shareRefBook(page, this.book);
    if (before && before !== tab) {
      this.notes.push(before.obstacle ? 'The tab closed; this is the one before it.' : 'This is a new tab.');
      // A popup is blank at first, and may get its page just as it is attached to, so the page itself is asked.
      const address = async () => {
        const href = await page.evaluate<string>('location.href').catch(() => page.url);
        return href !== 'about:blank' && href !== '' && href;
      };
      tab.url = (await page.until(address)) ?? tab.url;
      await page.settle(0);
    }
    return page;
  }

  async page(): Promise<Page> {
    if (!this.sight) throw new BrowseError('BROWSER_NOT_READY', 'No page is open in this session. Navigate first.');
    return this.anyPage();
  }

  bindHeaders(url: string): void {
    if (this.unboundHeaders) this.#isolate?.gate.headers.set(new URL(url).origin, this.unboundHeaders);
    this.unboundHeaders = undefined;
  }

  /** Reads the page, and keeps that as what the caller has seen. */
  async look(wish: Wish = {}): Promise<PageResult> {
    const page = await this.anyPage();
    const before = this.sight;
    const started = performance.now();
    const reading = await readGrid(page, this.cols).catch((error) =>
      error instanceof DialogOpen ? dialogReading(error) : Promise.reject(error),
    );
    const url = page.transport.journal.redactor.text(page.url);
    const found = await focusOf(reading, url, wish, before);
    const seen = { grid: reading.whole, focus: found instanceof NoSuchPart ? undefined : found };
    const renderMs = Math.round(performance.now() - started);
    const grid = gridInView(seen);
    const isSameView =
      url === before?.url && grid.modal === before.grid.modal && seen.focus?.name === before.focus?.name;
    if (url.startsWith('http')) this.origins.add(new URL(page.url).origin);
    const window = windowAt(grid, isSameView ? this.firstLine : 0, this.options.budget);
    this.firstLine = window.first;
    const blocked = this.#isolate?.gate.takeBlocked() ?? [];
    const notes = [
      ...this.notes.splice(0),
      ...happeningsIn(page, (wish.isOpened ? reading.whole : grid).lines),
      ...(blocked.length > 0 ? [describeBlocked(blocked)] : []),
      ...(found instanceof NoSuchPart && !wish.within
        ? [`Nothing here is named ${found.part}; this is the whole page.`]
        : []),
      ...(wish.within ? [] : describeFocus(seen, wish.hasLedTo?.(url) ? undefined : before)),
    ];
    this.previousSight = before;
    this.sight = { ...seen, window, url, cols: this.cols, renderMs, notes };
    if (found instanceof NoSuchPart && wish.within)
      throw new BrowseError('NO_SUCH_PART', [...notes, found.message].join('\n'));
    return resultOf(this.sight);
  }

  /** Discards the browser context. The session can navigate again afterwards. */
  async reset(): Promise<void> {
    const isolate = this.#isolate;
    this.#isolate = this.front = this.sight = this.previousSight = undefined;
    this.origins.clear();
    await isolate?.close();
  }
}

function dialogReading(open: DialogOpen): Reading {
  const whole = dialogGrid(open);
  return { whole, part: async () => whole };
}

const dialogGrid = (open: DialogOpen): Grid => ({
  lines: [asBrowseError(open).message],
  floating: 0,
  controls: new Map(),
  title: '',
  scrollY: 0,
  modal: true,
  elementCount: 0,
});
