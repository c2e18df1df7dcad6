// A page may take a value only some time after it was typed, or not be ready for one yet.
import type { Page } from '../../chrome/page.ts';
import { WAITS } from '../../page/waits.ts';

const TIMERS = "globalThis[Symbol.for('webscope.debounces')]";

/** Runs among the app's own scripts, and notes the timers that typing sets. A debounce may set its timer anew when it fires. */
const WATCH_TIMERS = `void (${TIMERS} ??= (() => {
  const { setTimeout: set, clearTimeout: clear } = globalThis;
  const pending = new Set();
  let mayRenew = false;
  const isTyping = ({ type, target } = {}) =>
    ['input', 'keyup'].includes(type) && !target.closest?.('[role=combobox], [aria-autocomplete], [role=searchbox]');
  const setNoting = (run, ms, ...rest) => {
    const isFirst = isTyping(globalThis.event);
    if (typeof run !== 'function' || !(ms <= ${WAITS.longestDebounce}) || !(isFirst || mayRenew)) return set(run, ms, ...rest);
    const timer = set(() => {
      pending.delete(timer);
      mayRenew = isFirst;
      try { run(...rest); } finally { mayRenew = false; }
    }, ms);
    pending.add(timer);
    return timer;
  };
  const clearNoting = (timer) => { pending.delete(timer); clear(timer); };
  Object.assign(globalThis, { setTimeout: setNoting, clearTimeout: clearNoting });
  return async () => {
    const giveUpAt = performance.now() + ${WAITS.longestDebounce + WAITS.recheck};
    while (pending.size > 0 && performance.now() < giveUpAt) await new Promise((done) => set(done, ${WAITS.poll}));
    if (globalThis.setTimeout === setNoting) globalThis.setTimeout = set;
    if (globalThis.clearTimeout === clearNoting) globalThis.clearTimeout = clear;
    delete ${TIMERS};
  };
})())`;

/** Types, and then waits for the timers that the typing set, so that the app has the values before the next step. */
export async function awaitingDebounces(page: Page, type: () => Promise<void>): Promise<void> {
  await run(page, WATCH_TIMERS);
  try {
    await type();
  } finally {
    if (!page.transport.loading) await run(page, `${TIMERS}?.()`);
  }
}

/** Inside `awaitingDebounces`, waits for the timers that are set so far. */
export const awaitDebounces = (page: Page): Promise<unknown> => run(page, `${TIMERS}?.().then(() => ${WATCH_TIMERS})`);

// The typing itself meets, and reports, whatever keeps a script from running.
const run = (page: Page, script: string) => page.evaluate(script, WAITS.longestDebounce).catch(() => {});

const awaitsOwnScript = ({ transport, url }: Page): boolean =>
  transport.traffic
    .since(performance.now() - WAITS.lostScript)
    .some((one) => one.type === 'Script' && !one.endedAt && URL.parse(one.url)?.hostname === URL.parse(url)?.hostname);

/** Waits until the page is no preview, and has the scripts that it asked for. */
export async function awaitArrival(page: Page): Promise<void> {
  let looks = 0;
  await page.until(async () => {
    looks++;
    return !(await page.ask('isArriving')) && !awaitsOwnScript(page);
  });
  if (looks > 1) await page.settle(performance.now());
}
