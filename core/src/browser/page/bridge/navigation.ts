// A snippet must resolve before its document goes, or its text is lost with it.
import { WAITS } from '../waits.ts';
import { ask, caveat, tell } from './outbox.ts';
import { replace } from './replace.ts';
import { describeBody, isWeb, pathOf } from './requests.ts';

/** The part of the Navigation API that is used here. */
interface Navigating extends Event {
  destination: { url: string; sameDocument: boolean };
  downloadRequest: string | null;
  formData: FormData | null;
  navigationType: 'push' | 'replace' | 'reload' | 'traverse';
  sourceElement?: Element | null;
  intercept(...args: unknown[]): void;
}

const browser = window as unknown as { navigation?: EventTarget; NavigateEvent?: { prototype: Navigating } };

const onNavigating = (listener: (event: Navigating) => void, signal: AbortSignal) =>
  browser.navigation?.addEventListener('navigate', listener as EventListener, { signal });

const leavesDocument = (event: Navigating) => !event.defaultPrevented && !event.destination.sameDocument;

export function watchNavigation(signal: AbortSignal, finish: (text: string) => void): void {
  const { navigation, NavigateEvent } = browser;
  const routed = new WeakSet<Event>();
  // A router may keep a navigation inside the document, which the event does not show.
  const noting = (intercept: Navigating['intercept']) =>
    function (this: Navigating, ...args: unknown[]) {
      intercept.apply(this, args);
      routed.add(this);
    };
  if (NavigateEvent) replace(NavigateEvent.prototype, 'intercept', noting, signal);
  const onNavigate = (event: Navigating) => {
    const { destination, downloadRequest, formData } = event;
    if (!leavesDocument(event) || routed.has(event)) return;
    if (downloadRequest !== null) {
      const text = downloadRequest || (pathOf(destination.url).split('/').pop() ?? '');
      return tell({ kind: 'event', event: { kind: 'download', text } });
    }
    if (!isWeb(destination.url)) return caveat(`The page opened ${pathOf(destination.url)}.`);
    const method = formData ? 'POST' : 'GET';
    const answer = ask({ kind: 'leaving', method, address: destination.url, ...describeBody(formData, {}) });
    if (!answer) return;
    if (answer.stay) event.preventDefault();
    else postpone(event);
    finish(answer.text);
  };
  onNavigating(onNavigate, signal);
  const onLeaving = () => finish('The page navigated away, which ends a snippet. Call emit again for the new page.');
  addEventListener(navigation ? 'pagehide' : 'beforeunload', onLeaving, { signal });
}

/**
 * A promise resolves only after the script that navigates has returned, and by then the next page may have come.
 * A form's post and a step in history need no delay, since they start outside any script.
 */
function postpone(event: Navigating): void {
  if (!event.cancelable || event.formData) return;
  event.preventDefault();
  const waiting = new AbortController();
  const timer = setTimeout(() => {
    waiting.abort();
    repeat(event);
  }, WAITS.postponedNavigation);
  // As in the browser, the last page that is asked for wins.
  const onLater = (later: Navigating) => {
    if (!leavesDocument(later) || later.downloadRequest !== null || !isWeb(later.destination.url)) return;
    clearTimeout(timer);
    waiting.abort();
    postpone(later);
  };
  onNavigating(onLater, waiting.signal);
}

function repeat({ destination: { url }, navigationType, sourceElement }: Navigating): void {
  if (sourceElement instanceof HTMLAnchorElement) {
    // A new link keeps the referrer rules, and has none of the app's listeners.
    const { rel, referrerPolicy } = sourceElement;
    Object.assign(document.createElement('a'), { href: url, target: '_self', rel, referrerPolicy }).click();
  } else if (navigationType === 'reload') location.reload();
  else if (navigationType === 'replace') location.replace(url);
  else location.assign(url);
}
