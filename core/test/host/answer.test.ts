import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutToLimit, toAnswer } from '../../src/host/answer.ts';

test('any text is cut within the limit, well formed, and accounts for what is missing', () => {
  const piece = fc.constantFrom('a', '\n', '😀', '\uD83D', 'é', 'word '.repeat(20));
  const texts = fc.array(piece, { maxLength: 600, size: 'max' }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(texts, fc.integer({ min: 200, max: 900 }), (text, limit) => {
      const shown = cutToLimit(text, limit);
      expect(shown.length).toBeLessThanOrEqual(limit);
      expect(shown.isWellFormed()).toBe(true);
      if (text.length <= limit) return;
      const [, kept, missing] = /^(.*)\n\[cut: \d+ more lines?, (\d+) characters\. .+\]$/s.exec(shown);
      expect(text.toWellFormed().startsWith(kept)).toBe(true);
      expect([0, 1]).toContain(text.length - kept.length - Number(missing));
    }),
    { seed: 1 },
  );
});

test.each([
  ['plain', 'plain'],
  [{ text: 'an answer', isError: true }, 'an answer'],
  [{ text: 'a row', id: 9007199254740993n }, '{"text":"a row","id":"9007199254740993"}'],
  [null, 'null'],
  [undefined, 'No value.'],
])('reply %# is shown as its text', (reply, text) => {
  expect(toAnswer(reply).text).toBe(text);
});
