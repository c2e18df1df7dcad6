import { setTimeout as delay } from 'node:timers/promises';
import type { Step } from '../api/actions.ts';
import { type Answer, fail } from '../api/answers.ts';
import { messageOf } from '../api/errors.ts';
import { Call } from '../host/call.ts';
import type { Host } from '../host/host.ts';
import type { Catalogue } from './actions/action.ts';
import { parseIfJson } from './actions/arguments.ts';
import { Driver, HANG_FACTOR } from './actions/driver.ts';
import { quote } from './actions/wording.ts';
import { type LedgerEntry, openEntriesOf } from './checks/ledger.ts';
import { WAITS } from './page/waits.ts';

const MOST_LINES = 12;

/** The work that one call of `test` asked for. It may outlast that call, so it runs on a `Call` of its own. */
export class Job {
  readonly call: Call;
  readonly driver: Driver;
  /** The calls that wait for it, and are told of its progress. */
  readonly listeners = new Set<Call>();
  /** Its turn has come. */
  readonly begun: Promise<void>;
  readonly answer: Promise<Answer>;
  outcome?: Answer;
  #begunAt?: number;
  #begin = () => {};
  #resolve = (_answer: Answer) => {};
  #progress: string[] = [];
  /** The test records that it had when it was told to stop. */
  #records: LedgerEntry[] = [];

  constructor(
    host: Host,
    catalogue: Catalogue,
    readonly step: Step,
    readonly tab: string | undefined,
  ) {
    this.call = new Call(host, undefined, (line) => {
      if (this.hasBegun) this.#progress.push(String(line));
      for (const listener of this.listeners) listener.progress(host.secrets.maskEchoes(String(line)));
    });
    this.driver = new Driver(this.call, catalogue, tab);
    this.begun = new Promise((resolve) => {
      this.#begin = resolve;
    });
    this.answer = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  get hasBegun(): boolean {
    return this.#begunAt !== undefined;
  }

  /** The names of its actions are among these, however deep they are wrapped. */
  get words(): string[] {
    const { action, args } = this.step;
    return [action, ...args.map(parseIfJson)].flat(8).filter((word) => typeof word === 'string');
  }

  /** `crud is still running, after 41 s` */
  get status(): string {
    const seconds = Math.round((performance.now() - (this.#begunAt ?? performance.now())) / 1000);
    return `${this.step.action} is ${this.call.isStopping ? 'cleaning up' : 'still running'}, after ${seconds} s`;
  }

  get leftBehind(): string | undefined {
    const left = this.#records.filter(({ isOpen }) => isOpen);
    const names = left.map(({ noted }) => `${quote(noted.marker)} at ${this.driver.tabs.scope.shorten(noted.place)}`);
    return names.length > 0
      ? `${this.step.action} was stopped and may have left ${names.join(', ')}. Use purge there.`
      : undefined;
  }

  /** What it has reported since this was last asked: every fault and doubt, and the latest of the rest. */
  takeProgress(): string[] {
    const lines = this.#progress.splice(0);
    return lines.filter((line, index) => /^[✗?] /.test(line) || index >= lines.length - MOST_LINES);
  }

  /** Runs the action. However it ends, the tab is put back as it was. */
  async run(): Promise<Answer> {
    const { call, driver, step } = this;
    this.#begunAt = performance.now();
    this.#begin();
    const limitMs = Math.max(WAITS.longestJob, call.host.settings.manifest.browser.check_ms);
    const limit = setTimeout(() => {
      call.notes.add(`${step.action} was stopped after ${Math.round(limitMs / 60_000)} minutes. Run it in parts.`);
      this.stop();
    }, limitMs);
    try {
      return await Promise.race([driver.run(step.action, step.args), abandonment(call.signal)]);
    } catch (error) {
      return fail(messageOf(error));
    } finally {
      clearTimeout(limit);
      await driver.release().catch(() => {});
    }
  }

  end(answer: Answer): void {
    if (this.outcome) return;
    this.outcome = answer;
    if (this.leftBehind) this.call.notes.add(this.leftBehind);
    this.#resolve(answer);
  }

  /** Cancels it: at once, unless it has a test record, which it then gets the time to delete. */
  stop(): void {
    const { call, driver } = this;
    if (call.isStopping || this.outcome) return;
    call.isStopping = true;
    this.#records = openEntriesOf(driver);
    if (this.#records.length === 0) call.cancel();
    else void this.#cancelOnceClean();
  }

  /** Cancels it if it has done nothing for longer than a whole call may take, and its last step. */
  cancelIfHung(): void {
    const { call, driver, step } = this;
    const { check_ms, navigation_ms, settle_ms } = call.host.settings.manifest.browser;
    const hangMs = check_ms + navigation_ms + settle_ms * HANG_FACTOR;
    if (performance.now() - driver.activeAt < hangMs) return;
    call.notes.add(`${step.action} did nothing for ${Math.round(hangMs / 1000)} s while another call waited.`);
    this.stop();
    call.cancel();
  }

  async #cancelOnceClean(): Promise<void> {
    if (this.call.host.oneShot) console.error('webscope: deleting the test record first. Ctrl-C again leaves it.');
    const giveUpAt = performance.now() + WAITS.cleanUp;
    while (!this.outcome && this.#records.some(({ isOpen }) => isOpen) && performance.now() < giveUpAt)
      await delay(WAITS.recheck);
    this.call.cancel();
  }
}

/** Fails a while after the call is cancelled: a plugin's action may not heed the signal. */
const abandonment = (signal: AbortSignal): Promise<never> =>
  new Promise((_, reject) => {
    signal.addEventListener('abort', () => delay(WAITS.cancelGrace).then(() => reject(new Error('Cancelled.'))), {
      once: true,
    });
  });
