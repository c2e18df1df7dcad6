import { setMaxListeners } from 'node:events';
import { withDeadline } from '../../../host/deadline.ts';
import { WAITS } from '../../page/waits.ts';
import { Setback } from '../setback.ts';
import { DialogOpen, Stale, TabClosed } from '../transport.ts';
import type { Tab } from './tab.ts';

/** A frame in another process has a session of its own, which ends when the frame goes. */
const isReplaced = (error: Error) => error instanceof TabClosed || REPLACED.test(error.message);

const REPLACED =
  /context was destroyed|Cannot find context|uniqueContextId not found|target navigated|Promise was collected|No node with given id/i;

/** Ends each wait on a tab when the call is cancelled, the tab cannot answer, or the deadline passes. */
export class Watchdog {
  constructor(
    private readonly tab: Tab,
    private readonly signal: AbortSignal,
    private readonly deadlineMs: number,
  ) {
    // Each command in flight listens, and a form is read back all at once.
    setMaxListeners(0, signal);
  }

  /** `tolerates` names the obstacles that do not stop this work. */
  run<Value>(
    start: () => Promise<Value>,
    { extraMs = 0, tolerates = (_obstacle: Error): boolean => false } = {},
  ): Promise<Value> {
    const { tab, signal } = this;
    const hindrance = () => {
      if (signal.aborted) return new Error('Cancelled.');
      const { obstacle } = tab;
      return obstacle && !tolerates(obstacle) ? obstacle : undefined;
    };
    const atOnce = hindrance();
    if (atOnce) return Promise.reject(atOnce);
    let stop = () => {};
    return new Promise<Value>((resolve, reject) => {
      const check = () => {
        const error = hindrance();
        if (error) reject(error);
      };
      let late = false;
      const timer = setTimeout(() => {
        late = true;
        this.#unstick(extraMs).then(reject);
      }, this.deadlineMs + extraMs);
      const unsubscribe = tab.subscribe(check);
      signal.addEventListener('abort', check);
      stop = () => {
        clearTimeout(timer);
        unsubscribe();
        signal.removeEventListener('abort', check);
      };
      start().then(
        (value) => late || resolve(value),
        (error) => late || reject(hindrance() ?? (isReplaced(error) ? new Stale() : error)),
      );
    }).finally(() => stop());
  }

  pause(ms: number): Promise<void> {
    let stop = () => {};
    const woken = () =>
      new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, ms);
        const unsubscribe = this.tab.subscribe(resolve);
        stop = () => {
          clearTimeout(timer);
          unsubscribe();
        };
      });
    return this.run(woken, { extraMs: ms, tolerates: (obstacle) => obstacle instanceof DialogOpen }).finally(() =>
      stop(),
    );
  }

  /** Says why nothing came back, and stops a script that holds the page, so that the next call works. */
  async #unstick(extraMs: number): Promise<Error> {
    const { session, id, loading } = this.tab;
    const seconds = Math.round((this.deadlineMs + extraMs) / 100) / 10;
    const responds = () =>
      withDeadline(session.send('Runtime.evaluate', { expression: '0' }), WAITS.pageProbe, 'Probe').then(
        () => true,
        () => false,
      );
    if (await responds()) return new Error(`No answer within ${seconds} s, though the page is alive.`);
    session.post('Runtime.terminateExecution');
    if (await responds())
      return new Setback(`The page hung for ${seconds} s in a script, which was stopped.`, 'loadAgain', 'waitLonger');
    if (loading) return new Setback(`Tab ${id} is still loading after ${seconds} s. Is the server stuck?`, 'loadAgain');
    const problem = `Tab ${id} did not answer within ${seconds} s: it is frozen, paused or showing a dialog.`;
    return new Setback(problem, 'openTab', 'waitLonger');
  }
}
