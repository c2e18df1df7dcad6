// What may be gone by the time Node asks: notices, refused fields, and passwords to keep out of answers.
import { displayLabel } from './fields/describe.ts';
import { isPassword, revealed } from './fields/values.ts';
import { cellOf, widgets } from './fields/widgets.ts';
import type { PageEvent } from './protocol.ts';
import { isPinnedMessage, NOTICE, noticesAmong, noticeText } from './screen/notices.ts';
import { all, contains, forget } from './tree.ts';
import { stopWatching, watch } from './watch.ts';

const MOST_EXAMINED = 300;
const listening = new AbortController();
const lastSaid = new WeakMap<Element, string>();
let send: (event: PageEvent) => void = () => {};

export function startReporting(sender: (event: PageEvent) => void): void {
  send = sender;
  const options = { capture: true, signal: listening.signal };
  watch((records) => {
    for (const { attributeName, oldValue, target } of records) {
      if (attributeName === 'type' && oldValue === 'password') revealed.add(target as Element);
    }
    if (document.readyState !== 'loading') reportNotices(records);
  });
  addEventListener('DOMContentLoaded', () => announce(all(NOTICE)), options);
  addEventListener('invalid', reportInvalid, options);
}

export function stopReporting(): void {
  stopWatching();
  listening.abort();
}

export function reportSecrets(): void {
  for (const input of all('input').filter(isPassword)) if (input.value) send({ kind: 'secret', text: input.value });
}

function reportNotices(records: MutationRecord[]): void {
  forget();
  const candidates = new Set<Element>();
  for (const record of records.slice(-MOST_EXAMINED)) {
    const target = record.target instanceof Element ? record.target : record.target.parentElement;
    const around = target?.closest(NOTICE);
    if (around) candidates.add(around);
    // The same words set again are a new notice.
    if (around && record.addedNodes.length > 0 && around === target) lastSaid.delete(around);
    const shown = ['style', 'hidden', 'open'].includes(record.attributeName ?? '') ? [record.target] : [];
    for (const node of [...record.addedNodes, ...shown]) {
      if (!(node instanceof Element) || !node.isConnected) continue;
      const inside = [...node.querySelectorAll(NOTICE)];
      const pinned =
        inside.length === 0 && record.type === 'childList' && !node.closest('table') && isPinnedMessage(node);
      for (const notice of node.matches(NOTICE) || pinned ? [node, ...inside] : inside) candidates.add(notice);
    }
  }
  announce([...candidates].filter((element) => element.textContent?.trim()));
}

function announce(candidates: Element[]): void {
  if (candidates.length === 0) return;
  forget();
  for (const element of candidates) if (noticeText(element) === '') lastSaid.delete(element);
  const whole = candidates.flatMap((element) => [element, ...element.querySelectorAll(NOTICE)]);
  for (const notice of noticesAmong([...new Set(whole)])) {
    const text = noticeText(notice);
    if (lastSaid.get(notice) !== text) send({ kind: 'notice', text });
    lastSaid.set(notice, text);
  }
}

/** The browser's own validation shows a bubble that is not in the document. */
function reportInvalid(event: Event): void {
  const control = event.target as HTMLInputElement;
  forget();
  const widget =
    widgets(document).find((one) => one === control) ?? widgets(document).find((one) => contains(cellOf(one), control));
  send({ kind: 'invalid', label: widget ? displayLabel(widget) : control.name, message: control.validationMessage });
}
