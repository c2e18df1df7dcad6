import { setTimeout as delay } from 'node:timers/promises';
import type { Step } from '../api/actions.ts';
import type { Answer } from '../api/answers.ts';
import type { Host } from '../host/host.ts';
import { Job } from '../host/jobs/job.ts';
import type { Catalogue } from './actions/action.ts';
import { parseIfJson } from './actions/arguments.ts';
import { Driver } from './actions/driver.ts';
import { quote } from './actions/wording.ts';
import { type LedgerEntry, openEntriesOf, recordsIn } from './checks/ledger.ts';
import { HANG_FACTOR, WAITS } from './page/waits.ts';

/** One call of `test`. */
export class ActionJob extends Job {
  readonly driver: Driver;
  /** The test records that it had when it was told to stop. */
  #records: LedgerEntry[] = [];

  constructor(
    host: Host,
    catalogue: Catalogue,
    readonly step: Step,
    readonly tab: string | undefined,
  ) {
    super(host, 'test', step.action, step.args);
    this.call.quotesOutput = true;
    this.driver = new Driver(this.call, catalogue, tab);
  }

  /** The names of its actions are among these, however deep they are wrapped. */
  get words(): string[] {
    const { action, args } = this.step;
    return [action, ...args.map(parseIfJson)].flat(8).filter((word) => typeof word === 'string');
  }

  override get leftBehind(): string | undefined {
    const left = this.#records.filter(({ isOpen }) => isOpen);
    const names = recordsIn(left).map(
      (noted) => `${quote(noted.marker)} at ${this.driver.tabs.scope.shorten(noted.place)}`,
    );
    return names.length > 0
      ? `${this.step.action} was stopped and may have left ${names.join(', ')}. Use purge there.`
      : undefined;
  }

  override takeProgress(): string[] {
    const stages = this.driver.catalogue.builtIn.get(this.step.action)?.stages;
    return stages
      ? this.progress
          .splice(0)
          .filter((line) => stages.test(line))
          .slice(-1)
      : super.takeProgress();
  }

  /** Runs the action. However it ends, the tab is put back as it was. */
  async run(): Promise<Answer> {
    const { call, driver, step } = this;
    const limitMs = Math.max(WAITS.longestJob, call.host.settings.manifest.browser.check_ms);
    const limit = setTimeout(() => {
      call.notes.add(`${step.action} was stopped after ${Math.round(limitMs / 60_000)} minutes. Run it in parts.`);
      this.stop();
    }, limitMs);
    const answer = await this.perform(() => driver.run(step.action, step.args));
    clearTimeout(limit);
    await driver.release().catch(() => {});
    return answer;
  }

  /** Cancels it: at once, unless it has a test record, which it then gets the time to delete. */
  override stop(): void {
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
