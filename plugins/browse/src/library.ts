import { browserSettings, DEFAULT_COLS, WAITS } from '../../../core/src/entries/for-browse.ts';
import { readInput } from './operations/arguments.ts';
import { diff } from './operations/diff.ts';
import { perform } from './operations/perform.ts';
import { find, networkLog } from './operations/recall.ts';
import { Policy } from './policy/policy.ts';
import { Chrome } from './session/chrome.ts';
import { Session } from './session/session.ts';
import { checked } from './settings.ts';
import type * as Shapes from './shapes.ts';

export type * from './shapes.ts';

type Page = Promise<Shapes.PageResult>;
type Ref = number | string;

/** A browser that shows pages as text. Chrome starts with the first page, and `close` ends it. Errors have a `code`. */
export class AgentBrowser {
  readonly #chrome: Chrome;
  readonly #session: Session;

  constructor({ cols = DEFAULT_COLS, headless, headers, allowHosts = ['*'], ...choices }: Shapes.BrowserOptions = {}) {
    this.#chrome = new Chrome(browserSettings(process.env), { starts: true, headless });
    const options = {
      ...checked({ cols, ...choices }),
      policy: new Policy([...allowHosts]),
      budget: Infinity,
      settleMs: WAITS.settle,
    };
    this.#session = new Session(this.#chrome, options);
    if (headers) this.setHeaders(headers);
  }

  navigate(url: string, options?: Shapes.NavigateOptions): Page {
    return perform(this.#session, 'navigate', { url, options });
  }

  back(): Page {
    return perform(this.#session, 'back', {});
  }

  snapshot(options?: Shapes.ViewOptions): Page {
    return perform(this.#session, 'snapshot', { options });
  }

  click(ref: Ref, options?: Shapes.RetryOptions): Page {
    return perform(this.#session, 'click', { ref, options });
  }

  /** Replaces the field's text. */
  type(ref: Ref, text: string, options?: Shapes.RetryOptions): Page {
    return perform(this.#session, 'type', { ref, text, options });
  }

  select(ref: Ref, value: string | string[], options?: Shapes.RetryOptions): Page {
    return perform(this.#session, 'select', { ref, value, options });
  }

  upload(ref: Ref, path: string | string[], options?: Shapes.RetryOptions): Page {
    return perform(this.#session, 'upload', { ref, path, options });
  }

  press(key: string, options?: Shapes.RetryOptions): Page {
    return perform(this.#session, 'press', { key, options });
  }

  scroll(direction?: 'up' | 'down' | 'top', amount?: number): Page {
    return perform(this.#session, 'scroll', { direction, amount });
  }

  waitFor(options: Shapes.WaitOptions & Shapes.RetryOptions): Page {
    return perform(this.#session, 'wait_for', { options });
  }

  assertField(
    ref: Ref,
    expected?: string | number | boolean,
    options?: { comparator?: Shapes.Comparator; attribute?: string },
  ): Promise<Shapes.Assertion> {
    return perform(this.#session, 'assert_field', { ref, expected, options });
  }

  async evaluate<Value = unknown>(script: string): Promise<Value> {
    return (await perform(this.#session, 'evaluate', { script })).result as Value;
  }

  /** Searches the last view. */
  find(query: string): Shapes.Found[] {
    return find(this.#session, readInput('find', { query }).query);
  }

  /** Compares the last two views. */
  diff(): Shapes.Diff {
    return diff(this.#session);
  }

  batch(actions: Shapes.Step[]): Promise<Shapes.BatchResult> {
    return perform(this.#session, 'batch', { actions });
  }

  getNetworkLog(filter: Shapes.NetworkFilter = {}): Shapes.NetworkEntry[] {
    return networkLog(this.#session, filter);
  }

  startRecording(): void {
    this.#session.recorder.start();
  }

  stopRecording(): Shapes.RecordedStep[] {
    return this.#session.recorder.stop();
  }

  exportRecording(): Shapes.RecordedStep[] {
    return this.#session.recorder.export();
  }

  replay(actions?: Shapes.Step[]): Promise<Shapes.BatchResult> {
    return perform(this.#session, 'replay', { actions });
  }

  saveStorageState(path: string): Promise<{ path: string; cookies: number; origins: number }> {
    return perform(this.#session, 'storage_save', { path });
  }

  loadStorageState(path: string): Promise<{ path: string; cookies: number; origins: number }> {
    return perform(this.#session, 'storage_load', { path });
  }

  /** They go only to the origin of the next operation: the URL that it opens, or the page that it acts on. */
  setHeaders(headers: Record<string, string>): void {
    this.#session.unboundHeaders = readInput('headers', { headers }).headers;
  }

  async query(selector: string): Promise<Shapes.QueriedElement[]> {
    return (await perform(this.#session, 'query', { selector })).matches;
  }

  /** A PNG of the view. */
  async screenshot(): Promise<Buffer> {
    return Buffer.from((await perform(this.#session, 'screenshot', {})).screenshot, 'base64');
  }

  getCurrentUrl(): string | null {
    return this.#session.front?.tab.url ?? null;
  }

  close(): Promise<void> {
    return this.#session.inTurn(async () => {
      await this.#session.reset();
      await this.#chrome.close();
    });
  }
}
