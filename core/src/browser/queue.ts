// Calls take turns even in different tabs, which share a database, cookies and the recording.

import { setTimeout as delay } from 'node:timers/promises';
import type { Step } from '../api/actions.ts';
import type { Answer } from '../api/answers.ts';
import type { Host } from '../host/host.ts';
import { parseIfJson } from './actions/arguments.ts';
import { type Driver, HANG_FACTOR } from './actions/driver.ts';
import { WAITS } from './page/waits.ts';

const OPENING = ['newtab', 'newwindow'];
/** These decide which tab or page the calls after them meet. */
const LEADING = [...OPENING, 'closetab', 'goto'];

interface Turn {
  driver: Driver;
  step: Step;
  tab: string | undefined;
  over: Promise<void>;
  worked?: boolean;
}

export const queueOf = (host: Host): CallQueue => new CallQueue(host);

/** Runs the calls of the `test` tool one at a time, in the order sent. */
export class CallQueue {
  readonly #turns = new Set<Turn>();
  /** A call that does nothing for longer than a whole check may take, and its last step, is taken to hang. */
  readonly #hangMs: number;

  constructor({ settings }: Host) {
    const { check_ms, navigation_ms, settle_ms } = settings.manifest.browser;
    this.#hangMs = check_ms + navigation_ms + settle_ms * HANG_FACTOR;
  }

  async run(driver: Driver, step: Step, tab: string | undefined): Promise<Answer> {
    const earlier = [...this.#turns];
    let passOn = () => {};
    const over = new Promise<void>((resolve) => {
      passOn = resolve;
    });
    const turn: Turn = { driver, step, tab, over };
    this.#turns.add(turn);
    try {
      for (const other of earlier) {
        driver.call.progress(`waiting for ${other.step.action}`);
        await this.#outwait(other);
      }
      refuseIfAstray(turn, earlier);
      const answer = await Promise.race([driver.run(step.action, step.args), abandonment(driver.call.signal)]);
      turn.worked = !answer.isError;
      return answer;
    } finally {
      await driver.release().finally(() => {
        this.#turns.delete(turn);
        passOn();
      });
    }
  }

  close(): void {
    for (const { driver } of this.#turns) driver.call.cancel();
  }

  async #outwait({ driver, step, over }: Turn): Promise<void> {
    const watch = setInterval(() => {
      if (performance.now() - driver.activeAt < this.#hangMs) return;
      driver.call.notes.add(
        `${step.action} did nothing for ${Math.round(this.#hangMs / 1000)} s while another call waited.`,
      );
      driver.call.cancel();
    }, WAITS.hangCheck);
    await over;
    clearInterval(watch);
  }
}

/** After a newtab that failed, a fill that was sent with it would land in the tab before. */
function refuseIfAstray({ step, tab }: Turn, earlier: Turn[]): void {
  if (OPENING.includes(wordsOf(step).find((word) => word !== 'steps') ?? '')) return;
  const leader = earlier.findLast((one) => one.tab === tab && wordsOf(one.step).some((word) => LEADING.includes(word)));
  if (leader && !leader.worked)
    throw new Error(
      `Not run: the ${leader.step.action} sent before it failed, so the page may not be the one meant. Look, and send it again.`,
    );
}

/** The names of a call's actions are among these, however deep they are wrapped. */
const wordsOf = ({ action, args }: Step): string[] =>
  [action, ...args.map(parseIfJson)].flat(8).filter((word) => typeof word === 'string');

/** Fails a while after the call is cancelled: a plugin's action may not heed the signal. */
const abandonment = (signal: AbortSignal): Promise<never> =>
  new Promise((_, reject) => {
    signal.addEventListener('abort', () => delay(WAITS.cancelGrace).then(() => reject(new Error('Cancelled.'))), {
      once: true,
    });
  });
