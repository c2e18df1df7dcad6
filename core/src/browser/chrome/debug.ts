// With WEBSCOPE_DEBUG=1, says on stderr why each control was chosen and why each wait ended.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Redactor } from './redact.ts';

interface Log {
  startedAt: number;
  mask(text: string): string;
  /** Of the tabs that the call has used, which know the passwords typed in them. */
  redactors: Set<Redactor>;
}

const logs = new AsyncLocalStorage<Log>();

/** Runs one call. Its lines are timed from now, and go through `mask`. */
export const withDebugLog = <Value>(mask: Log['mask'], work: () => Value): Value =>
  process.env.WEBSCOPE_DEBUG === '1'
    ? logs.run({ startedAt: performance.now(), mask, redactors: new Set() }, work)
    : work();

export const maskInDebugLog = (redactor: Redactor): void => void logs.getStore()?.redactors.add(redactor);

export function debug(line: () => string): void {
  const log = logs.getStore();
  if (!log) return;
  const masked = log.mask([...log.redactors].reduce((text, redactor) => redactor.text(text), line()));
  process.stderr.write(`webscope ${String(msSince(log.startedAt)).padStart(5)} ms  ${masked}\n`);
}

/** Notes that a wait begins. The function that it gives logs how the wait ended. */
export function debugWait(name?: string): (outcome: string) => void {
  if (!logs.getStore()) return () => {};
  const startedAt = performance.now();
  // The frames are this function, the one that waits, and the one that wanted the wait.
  const waiter = name ?? /at (?:async )?([\w.#$]+) /.exec(new Error().stack?.split('\n')[3] ?? '')?.[1] ?? 'a step';
  return (outcome) => debug(() => `wait in ${waiter}: ${outcome} after ${msSince(startedAt)} ms`);
}

const msSince = (time: number) => Math.round(performance.now() - time);
