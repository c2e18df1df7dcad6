import { expect, test } from 'vitest';
import { Redactor } from '../../src/browser/chrome/redact.ts';
import { isAnsweredAfter } from '../../src/browser/chrome/settle.ts';
import { Exchange, Traffic } from '../../src/browser/chrome/traffic.ts';

/** Requests to one address, each 10 ms long. */
function sentAt(method, times) {
  const traffic = new Traffic();
  for (const startedAt of times) {
    const exchange = new Exchange(
      { method, url: 'http://app.test/update', type: 'Fetch', headers: {}, startedAt },
      new Redactor(),
    );
    traffic.add(exchange);
    exchange.endedAt = startedAt + 10;
  }
  return { traffic };
}

test.each([
  ['a write just after another to its address', 'POST', [900, 1010], true],
  ['a read just after the same read before the step', 'GET', [900, 1010], true],
  ['the last of many writes', 'POST', [1010, 1110, 1210, 1310], true],
  ['the next beat of a poll', 'GET', [1010, 1110, 1210, 1310], false],
  ['a long poll that was open when the step began', 'GET', [995, 1010], false],
])('whether a step that began at 1000 waits for the drawing of %s', (_, method, times, isAwaited) => {
  expect(isAnsweredAfter(sentAt(method, times), 1000, times.at(-1))).toBe(isAwaited);
});
