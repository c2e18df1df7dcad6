// One request that writes: what it carried, and how it ended.
import type { Driver } from '../actions/driver.ts';
import { showsDefect } from '../actions/error-page.ts';
import { describeRequest, succeeded } from '../actions/report.ts';
import { parseBody, textsIn } from '../chrome/bodies.ts';
import type { Exchange } from '../chrome/traffic.ts';
import type { FieldValue } from '../page/protocol.ts';

/**
 * Who refused it, if anyone. `sent` says only that nobody did: whether it was stored is for the caller to see.
 * `denied` is a reply about the caller and not the values, such as a 403, or no reply.
 */
export type Outcome = 'sent' | 'unsent' | 'form' | 'server' | 'denied' | 'broken';

const REFUSING_STATUSES = [400, 409, 422];

/** Whether a write has any of these values in it. One whose body Chrome does not show may have. */
export function carriesAny(values: FieldValue[], write: Exchange): boolean {
  const { url, headers, body } = write.unmasked();
  if (body === undefined && headers['content-type']) return true;
  const sent = [
    ...new URL(url).searchParams.values(),
    ...textsIn(parseBody(body ?? '', headers['content-type'] ?? '')),
  ];
  const core = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  // A short value is found in any long text by chance.
  const holds = (leaf: string, value: string) =>
    leaf === value || (core(value).length > 3 && core(leaf).includes(core(value)));
  return values.flat().some((value) => value !== '' && sent.some((leaf) => holds(leaf, String(value))));
}

const isRefusedInReply = ({ status = 0, errors }: Exchange) => errors.length > 0 && status < 400;

export const lastOf = (request: Exchange): Exchange => (request.redirectedTo ? lastOf(request.redirectedTo) : request);

/** `errorPage` is where the write led: the record may be stored, but the person sees an error. */
export async function describeWrite(driver: Driver, write: Exchange, errorPage?: Exchange): Promise<string> {
  const end = [errorPage, lastOf(write)].find((one) => one && one !== write && (one.status ?? 0) >= 400);
  const after = end ? `, which leads to ${await describeRequest(driver, end)}` : '';
  return `${await describeRequest(driver, write)}${after}`;
}

export function outcomeOf(write: Exchange | undefined, errorPage?: Exchange, showsErrors = false): Outcome {
  if (!write) return showsErrors ? 'form' : 'unsent';
  const failed = [write, lastOf(write), errorPage].find(
    (one) => one && (one === write ? !succeeded(one) : (one.status ?? 0) >= 400),
  );
  // A server-rendered form comes back with its errors and a status of 200.
  if (!failed) return showsErrors ? 'server' : 'sent';
  if (failed === write && (REFUSING_STATUSES.includes(write.status ?? 0) || isRefusedInReply(write))) return 'server';
  return showsDefect(failed) ? 'broken' : 'denied';
}

/** Waits for a write, if the server is slower than a step is patient. */
export async function finished({ page }: Driver, write: Exchange | undefined): Promise<Exchange | undefined> {
  if (write && write.status === undefined) {
    await page.until(async () => write.status !== undefined, page.limits.navigationMs);
    await page.settle(write.startedAt);
    await write.readErrors();
  }
  return write;
}
