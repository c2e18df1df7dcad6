import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useScratchPage } from '../support/scratch-page.ts';

const page = useScratchPage({ browser: { settle_ms: 1000 } });

const PIECES = [
  'Save',
  'all',
  'é',
  '保存',
  '"',
  "'",
  '`',
  '\\',
  '${a}',
  '(',
  '[',
  '.*',
  '</b>',
  '&amp;',
  '#',
  '=',
  '%',
];
const label = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(' '));
const escaped = (text) => text.replace(/[&<]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const button = (name, index) =>
  `<button onclick="fetch('/save', { method: 'POST', body: '${index}' })">${escaped(name)}</button>`;

test('a name of any characters, in any letter case and spacing, presses its own button or none', async () => {
  let pressed = 0;
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(label, { minLength: 2, maxLength: 4 }), async (names) => {
      await page.show(names.map(button).join(''));
      const { text, isError } = await page.run('press', ` ${names[0].toUpperCase().replaceAll(' ', '  ')} `);
      expect(page.sent()).toEqual(isError ? [] : ['0']);
      if (isError) expect(text).toMatch(/ fits \d: /);
      else pressed++;
    }),
    { seed: 9, numRuns: 40 },
  );
  expect(pressed).toBeGreaterThan(35);
});

test('a target of selector and position marks is answered in words', async () => {
  await page.show(['One', 'Two'].map(button).join(''));
  const marks = fc.constantFrom('css=', '#', '0', '1', '99999999999999999999', '-', '[', ':', 'button', '\ud83d', '\0');
  await fc.assert(
    fc.asyncProperty(fc.array(marks, { minLength: 1, maxLength: 4 }), async (pieces) => {
      const { text } = await page.run('hover', pieces.join(''));
      expect(text).toMatch(/^(hover|No target |There are only |No ref |".*" (fits \d|is not a valid CSS selector))/s);
    }),
    { seed: 9, numRuns: 15 },
  );
});

test('a control whose text is #4 goes by that name, and other numbers stay positions', async () => {
  const posting = (text, body = text) =>
    `<button onclick="fetch('/save', { method: 'POST', body: '${body}' })">${text}</button>`;
  await page.show(['#4', 'Two', '#5', 'Four'].map((text) => posting(text)).join('') + posting('', 'nameless'));
  for (const target of ['#4', '#2', '#5#1']) await page.say('press', target);
  expect((await page.run('press', '#5')).text).toMatch(/^"#5" is both a name and the position .* Say "#5#1"/);
  expect(page.sent()).toEqual(['#4', 'Two', '#5']);
});
