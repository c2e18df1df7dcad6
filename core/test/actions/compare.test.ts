import { expect, test } from 'vitest';
import { showsText } from '../../src/browser/actions/fill/compare.ts';
import { requestMatcher } from '../../src/browser/actions/mock.ts';
import { showsDate } from '../../src/browser/page/months.ts';

test.each([
  ['12.50', '12.5', true],
  ['$1,234.50', '1234.5', true],
  ['1.234,50 €', '1234.5', true],
  ['(555) 123-4567', '5551234567', true],
  ['(555) 123-4567', '555-123-4567', true],
  ['AB-12', 'ab12', true],
  ['(___) ___', '', true],
  ['125', '12.5', false],
  ['5', '-5', false],
  ['-5', '5', false],
  ['12.50', '1250', false],
  ['adaexample.com', 'ada@example.com', false],
  ['Ad', 'Ada', false],
  ['Zo', 'Zoë', false],
  ['0', '', false],
  ['', '!?', false],
  ['9007199254740992', '9007199254740993', false],
])('a field that shows %j holds %j: %s', (shown, wanted, holds) => {
  expect(showsText(shown, wanted)).toBe(holds);
});

test.each([
  ['POST /api/items', 'POST', '/api/items?x=1', true],
  ['post /api/items/', 'POST', '/api/items', true],
  ['POST /api/items', 'GET', '/api/items', false],
  ['/api/items', 'DELETE', '/api/items', true],
  ['/api/items', 'GET', '/api/items/3', false],
  ['/api/*/3', 'GET', '/api/items/3', true],
  ['/api/items/:id', 'GET', '/api/items/3/notes', false],
  ['/api/*', 'GET', '/api/items/3', true],
  ['/api/items?page=2', 'GET', '/api/items?page=1', false],
  ['http://localhost:2/api', 'GET', '/api', false],
])('the pattern %s matches %s %s: %s', (pattern, method, path, matches) => {
  expect(requestMatcher(pattern)(method, `http://localhost:1${path}`)).toBe(matches);
});

test.each([
  ['March 4th, 2025', true],
  ['4 mars 2025', true],
  ['04.03.2025', true],
  ['3/4/25', true],
  ['2025年3月4日', true],
  ['2025-04-03', false],
  ['April 4, 2025', false],
  ['March 4, 2024', false],
  ['', false],
])('%j is 2025-03-04: %s', (shown, isSame) => {
  expect(showsDate(shown, '2025-03-04')).toBe(isSame);
});
