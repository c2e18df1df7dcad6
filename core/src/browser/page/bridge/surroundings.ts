// What the browser itself would tell a debugger: dialogs, console messages and new tabs.
import { isShown } from '../looks.ts';
import { ask, caveat, tell } from './outbox.ts';
import { replace } from './replace.ts';
import { intercept, pathOf } from './requests.ts';

const LONGEST_MESSAGE = 2000;

export function watchSurroundings(signal: AbortSignal): void {
  relayDialogs(signal);
  watchConsole(signal);
  watchNewTabs(signal);
  if (document.hidden) caveat('The tab is hidden, so the app draws late or not at all. Bring it to the front.');
  mentionFrames();
}

export function mentionFrames(): void {
  if ([...document.querySelectorAll('iframe')].some((frame) => frame.offsetHeight > 1 && isShown(frame)))
    caveat('The page has frames, which a snippet does not look into.');
}

function relayDialogs(signal: AbortSignal): void {
  const relay = (type: 'confirm' | 'prompt', message: unknown, reply: unknown = '') => {
    const answer = ask({ kind: 'dialog', type, message: String(message), reply: String(reply) });
    intercept(answer?.intercepts ?? false);
    return answer;
  };
  const alert = (message = '') => tell({ kind: 'event', event: { kind: 'alert', text: String(message) } });
  const confirm = (message = '') => relay('confirm', message)?.accept ?? false;
  const prompt = (message = '', reply = '') => {
    const answer = relay('prompt', message, reply);
    return answer?.accept ? (answer.reply ?? '') : null;
  };
  replace(window, 'alert', () => alert, signal);
  replace(window, 'confirm', () => confirm, signal);
  replace(window, 'prompt', () => prompt, signal);
}

function watchConsole(signal: AbortSignal): void {
  const report = (level: 'error' | 'warning', parts: unknown[]) =>
    tell({ kind: 'console', level, text: parts.map(show).join(' ').slice(0, LONGEST_MESSAGE) });
  const reporting =
    (level: 'error' | 'warning') =>
    (log: typeof console.log) =>
    (...parts: unknown[]) => {
      report(level, parts);
      log.apply(console, parts);
    };
  replace(console, 'error', reporting('error'), signal);
  replace(console, 'warn', reporting('warning'), signal);
  addEventListener('error', ({ error, message }) => report('error', ['Uncaught', error ?? message]), { signal });
  addEventListener('unhandledrejection', ({ reason }) => report('error', ['Uncaught', reason]), { signal });
}

function show(part: unknown): string {
  try {
    return typeof part === 'object' && !(part instanceof Error) ? JSON.stringify(part) : String(part);
  } catch {
    return '{…}';
  }
}

function watchNewTabs(signal: AbortSignal): void {
  const mention = (address: unknown) =>
    caveat(`The page asked for a new tab at ${pathOf(String(address ?? 'about:blank'))}, which a snippet cannot use.`);
  const mentioning =
    (open: typeof window.open) =>
    (...args: Parameters<typeof open>) => {
      if (!['_self', '_top', '_parent'].includes(args[1] ?? '')) mention(args[0]);
      return open.apply(window, args);
    };
  replace(window, 'open', mentioning, signal);
  const onClick = (event: Event) => {
    for (const target of event.defaultPrevented ? [] : event.composedPath()) {
      if (target instanceof HTMLAnchorElement && target.target === '_blank') mention(target.href);
      if (target instanceof HTMLInputElement && target.type === 'file')
        tell({ kind: 'event', event: { kind: 'chooser', text: '' } });
    }
  };
  addEventListener('click', onClick, { signal });
}
