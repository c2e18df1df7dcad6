import {
  ChromeGone,
  type Effect,
  type Exchange,
  NotLoaded,
  type Page,
  step,
} from '../../../../core/src/entries/for-browse.ts';
import { asBrowseError, BrowseError } from '../errors.ts';
import { describeBlocked } from '../policy/policy.ts';
import type { Isolate } from './isolate.ts';
import { stepperOn } from './stepping.ts';

/** How the loopback proxy reports a server that it could not reach. */
const PROXY_FAILURES: Record<number, string> = {
  590: 'the proxy refused',
  593: 'its name does not resolve',
  594: 'connection refused',
  595: 'connection reset',
  597: 'the proxy refused the password',
  599: 'no connection',
};

const failed = (url: string, why: string) =>
  new BrowseError('NAVIGATION_FAILED', `${url.slice(0, 200)} did not load: ${why}.`);

/** Loads an address as one step. Gives its effect, the request that brought the page, and the scripts that the server refused. */
export async function load(
  isolate: Isolate,
  page: Page,
  url: string,
): Promise<{ effect: Effect; reply?: Exchange; refused: string[] }> {
  const what = { action: 'navigate', args: [] };
  const effect = await step(stepperOn(page), what, () => beginLoading(isolate, page, url), { navigates: true });
  const documents = effect.requests.filter(({ isPage }) => isPage);
  const address = page.transport.journal.redactor.url(page.url.split('#')[0] ?? '');
  const reply = documents.findLast((one) => one.url === address) ?? documents[0];
  const failure = isolate.proxy && PROXY_FAILURES[reply?.status ?? 0];
  if (failure) throw failed(url, failure);
  const refused = effect.requests
    .filter(({ type, status = 0 }) => type === 'Script' && status >= 400 && !PROXY_FAILURES[status])
    .map((one) => `${one.url.slice(0, 150)} ${one.status}`);
  return { effect, reply, refused };
}

async function beginLoading(isolate: Isolate, page: Page, url: string): Promise<void> {
  const { transport, limits } = page;
  const since = performance.now();
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    isolate.stopLoading();
  }, limits.navigationMs);
  isolate.stoppedAt = undefined;
  try {
    await transport.navigate(url);
  } catch (error) {
    if (error instanceof ChromeGone) throw error;
    // Chrome's error page is still on its way, and would cancel the next navigation's record.
    await page.settle(since).catch(() => {});
    throw failed(url, error instanceof NotLoaded ? error.reason : asBrowseError(error).message.replace(/\.$/, ''));
  } finally {
    clearTimeout(timer);
  }
  if (isLate) throw failed(url, `no answer within ${limits.navigationMs} ms`);
  if (isolate.stoppedAt !== undefined)
    throw new BrowseError('URL_BLOCKED', describeBlocked(isolate.gate.takeBlocked()));
}
