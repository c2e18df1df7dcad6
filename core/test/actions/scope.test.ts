import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isLoopback, Scope } from '../../src/browser/actions/session/scope.ts';

const scope = new Scope({
  base_url: 'http://localhost:8000/app',
  origins: ['http://*.localhost:8000', 'https://login.example.test:443', 'api.example.test:*'],
});

test.each([
  ['http://localhost:8000/app', true],
  ['http://LOCALHOST:8000/app/items?x=1', true],
  ['http://localhost:8000/application', false],
  ['http://localhost:8000/app/../admin', false],
  ['http://localhost:80001/app', false],
  ['https://localhost:8000/app', false],
  ['http://localhost:8000@other.test/app', false],
  ['http://acme.localhost:8000/', true],
  ['http://acme.localhost.other.test:8000/', false],
  ['https://login.example.test/start', true],
  ['https://loginxexample.test/start', false],
  ['https://api.example.test/', true],
  ['http://api.example.test:81/', true],
  ['blob:http://acme.localhost:8000/1', false],
  ['file:///app', false],
])('%s is in the app: %s', (url, included) => {
  expect(scope.includes(url)).toBe(included);
});

test.each([
  ['', undefined, 'http://localhost:8000/app'],
  ['items', undefined, 'http://localhost:8000/app/items'],
  ['/items', undefined, 'http://localhost:8000/app/items'],
  ['/app/items', undefined, 'http://localhost:8000/app/items'],
  ['?page=2', 'http://localhost:8000/app/items', 'http://localhost:8000/app/items?page=2'],
  ['/items', 'http://acme.localhost:8000/home', 'http://acme.localhost:8000/items'],
])('%j from %s is %s', (given, current, url) => {
  expect(scope.resolve(given, current)).toBe(url);
});

test('whatever is given resolves into the app or is refused', () => {
  const piece = fc.constantFrom(
    '/',
    '//',
    '\\',
    '..',
    '%2e%2e',
    'app',
    'other.test',
    'http:',
    'javascript:',
    '@',
    '?',
    '#',
    ' ',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      let url;
      try {
        url = scope.resolve(pieces.join(''));
      } catch (error) {
        return error.message.includes('is outside the app');
      }
      return new URL(url).host === 'localhost:8000' && /^\/app($|\/)/.test(new URL(url).pathname);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('with no address the remedy is named', () => {
  expect(() => new Scope({ origins: [] })).toThrow(/set project.base_url/);
});

test.each([
  ['acme.localhost', [], true],
  ['[::1]', [], true],
  ['app.test', ['127.0.0.1', '::1'], true],
  ['app.test', ['127.0.0.1', '192.168.1.5'], false],
  ['127.0.0.1.example.test', ['203.0.113.9'], false],
  ['unknown.test', [], false],
])('%s resolving to %j is this machine: %s', async (hostname, addresses, local) => {
  expect(await isLoopback(hostname, async () => addresses.map((address) => ({ address })))).toBe(local);
});
