import { type Context, createContext, Script } from 'node:vm';

let sandbox: { script: Script; globals: Context } | undefined;

/** Throws when the time is up. A script's timeout is the one way to interrupt a regular expression on this thread. */
export function withinTime<Result>(milliseconds: number, work: () => Result): Result {
  sandbox ??= { script: new Script('work()'), globals: createContext() };
  sandbox.globals.work = work;
  return sandbox.script.runInContext(sandbox.globals, { timeout: milliseconds });
}
