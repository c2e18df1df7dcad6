import { finished } from 'node:stream/promises';
import type { Answer } from '../api/answers.ts';
import type { Invocation } from '../config/settings.ts';
import { Call } from '../host/call.ts';
import { Host } from '../host/host.ts';
import { claimStdout, exitAfter } from './process.ts';

/** Opens the host for one call, prints its answer, and exits 1 if it failed. */
export async function oneCall(invocation: Invocation, work: (call: Call) => Promise<Answer>): Promise<never> {
  const stdout = claimStdout();
  const host = await Host.open(invocation);
  host.oneShot = true;
  for (const warning of host.warnings) console.error(`webscope: ${warning}`);
  const cancel = new AbortController();
  const exit = exitAfter(async () => {
    cancel.abort();
    await host.close();
  });
  const { text, isError } = await work(new Call(host, cancel.signal));
  await finished(stdout.end(`${text}\n`));
  return exit(isError ? 1 : 0);
}
