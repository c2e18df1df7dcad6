import { constants } from 'node:os';
import { Writable } from 'node:stream';
import { withDeadline } from '../host/deadline.ts';

/** Takes stdout for the caller alone: whatever else writes there, such as a plugin's log, goes to stderr. */
export function claimStdout(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  // A reader that has gone away (EPIPE) is no fault of ours; stdin's end or the call's end follows.
  process.stdout.on('error', () => {});
  return new Writable({ write: (chunk, _encoding, done) => write(chunk, () => done()) });
}

const CLOSE_MS = 5000;

/**
 * Returns a function that runs `close` and exits. Signals do the same. `finish` comes first and keeps its own time,
 * unless a second Ctrl-C cuts it short.
 */
export function exitAfter(close: () => Promise<void>, finish?: () => Promise<void>): (code: number) => Promise<never> {
  let closing: Promise<unknown> | undefined;
  async function exit(code: number): Promise<never> {
    closing ??= (async () => {
      await finish?.();
      await withDeadline(close(), CLOSE_MS, 'Closing');
    })().catch(console.error);
    await closing;
    return process.exit(code);
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    const code = 128 + constants.signals[signal];
    process.on(signal, () => (closing && signal === 'SIGINT' ? process.exit(code) : exit(code)));
  }
  return exit;
}
