import type { Step } from '../../api/actions.ts';
import type { Answer } from '../../api/answers.ts';
import type { Simulation } from '../../host/flow-files/format.ts';
import type { Host } from '../../host/host.ts';
import { simulate } from '../actions/basic/traffic.ts';
import type { Driver } from '../actions/driver.ts';
import type { Recording } from './recording.ts';

/** The actions that a flow holds. The others only look, or run these. */
export const REPLAYED = [
  ...['newtab', 'newwindow', 'goto', 'fill', 'press', 'key', 'hover', 'scroll', 'menu', 'row', 'upload'],
  ...['wait', 'expect', 'evaluate', 'request'],
  ...['audit', 'emptySubmit', 'testRequired', 'matrix', 'crud', 'tabpass', 'purge', 'walk'],
];

export const recorderOf = (_host: Host): Recorder => new Recorder();

/** Sees every action of a server go by, and hands those of a flow to the recording. */
export class Recorder {
  recording?: Recording;
  /** The secrets of flows recorded by this server, so that they replay before their variables are set. */
  readonly remembered = new Map<string, Map<string, string>>();
  /** For each call, the actions that are running, outermost first. */
  readonly #running = new WeakMap<Driver, Step[]>();

  async around(driver: Driver, step: Step, run: () => Promise<Answer>): Promise<Answer> {
    const outer = this.#running.get(driver) ?? [];
    // The steps of a sign-in belong to their newtab, and those of a script to its evaluate.
    const isOwnStep =
      !driver.isConfined && REPLAYED.includes(step.action) && !outer.some(({ action }) => REPLAYED.includes(action));
    this.#running.set(driver, [...outer, step]);
    try {
      return await (this.recording && isOwnStep ? this.recording.take(driver, step, simulationsIn(outer), run) : run());
    } finally {
      this.#running.set(driver, outer);
    }
  }

  isInsideSteps(driver: Driver): boolean {
    return this.#running.get(driver)?.some(({ action }) => action === 'steps') ?? false;
  }

  close(): void {
    this.remembered.clear();
  }
}

const simulationsIn = (running: Step[]): Simulation[] =>
  running
    .filter(({ action }) => action === 'simulate')
    .map(({ args }) => simulate.args.parse(args))
    .map(([request, reply]) => ({ request, ...reply }));
