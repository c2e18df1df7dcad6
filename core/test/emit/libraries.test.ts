// Snippets on every single-page fixture. The judge is what the server received and stored.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { libraries, startApp } from '../../../fixtures/ui/app.ts';
import { sampleFields, sampleProduct } from '../../../fixtures/ui/sample.ts';
import { connectTo, cycle, testRows } from '../conformance/support.ts';
import { openUserTab } from './support.ts';

let app;
let server;
let tab;
beforeAll(async () => {
  app = await startApp({ library: 'classic' });
  [server, tab] = await Promise.all([connectTo(app.url, { browser: { launch: false } }), openUserTab()]);
});
afterAll(() => Promise.all([server?.close(), tab?.close(), app?.close()]));

const emit = async (...call) => tab.evaluate(await server.say('emit', ...call));

async function open(library, options) {
  await app.reset({ library, rows: 3, ...options.app });
  await tab.load(`${app.url}/products`, options);
  expect(await tab.evaluate('[document.hasFocus(), document.hidden]')).toEqual([options.hasFocus, false]);
  expect(await emit('wait', app.store().products[2].name)).toMatch(/^seen/);
}

describe.each(libraries.filter((library) => library !== 'classic'))('%s', { timeout: 600_000 }, (library) => {
  test('snippets fill a form and save it, in a window that lacks the focus', async () => {
    await open(library, { hasFocus: false });
    expect(await emit('state')).toContain('3 rows: Name|Price|Released|Category|Supplier|Active|Actions');
    expect(await emit('press', 'New product')).toContain('dialog "New product" opened');
    expect(await emit('fill', sampleFields)).toMatch(/^filled 9 fields/);
    expect(await emit('simulate', 'POST /api/products', 500, 'press', 'Save')).toMatch(
      /POST \/api\/products 500 \(simulated\).*Something went wrong/,
    );
    expect(app.writes).toEqual([]);
    expect(await emit('observe', 'press', 'Save')).toMatch(
      /POST \/api\/products 201.*Product saved.*sent {.*"ZZ_E2E Chisel".*got {.*"id":4/s,
    );
    expect(testRows(app)).toEqual([{ ...sampleProduct, id: 4 }]);
  });

  test('crud passes, with exactly one create, update and delete', async () => {
    await open(library, { hasFocus: true });
    const before = structuredClone(app.store().products);
    expect((await emit('crud', cycle)).split('\n')).toEqual([
      'PASS crud',
      'create: POST /api/products 201, id 4',
      'reopen: 9 fields kept',
      'edit: PUT /api/products/4 200, kept',
      'delete: DELETE /api/products/4 204, gone',
    ]);
    expect(app.writes.map(({ body }) => body && [body.price, body.category, body.tags])).toEqual([
      [12.5, 'Tools', sampleFields.Tags],
      [99, 'Garden', sampleFields.Tags],
      undefined,
    ]);
    expect(app.store().products).toEqual(before);
  });
});

describe('a check that cannot reload', { timeout: 600_000 }, () => {
  test.each([
    [{ optimistic: true }, /^UNSURE crud\n\? create: This needs the page loaded again/],
    [{ defects: ['field-dropped'] }, /^FAIL crud\n.*✗ reopen: Supplier is ""/s],
  ])('does not pass, and still cleans up: %j', async (options, told) => {
    await open('aria', { hasFocus: true, app: options });
    expect(await emit('crud', cycle)).toMatch(told);
    expect(app.writes.at(-1).method).toBe('DELETE');
    expect(testRows(app)).toEqual([]);
  });

  test('purge says what it went by', async () => {
    await open('aria', { hasFocus: true });
    for (const name of ['ZZ_E2E one', 'ZZ_E2E two']) app.store().save({ ...sampleProduct, name });
    await tab.load(`${app.url}/products`);
    await emit('wait', 'ZZ_E2E two');
    expect(await emit('purge')).toMatch(
      /^PASS purge removed 2 rows with ZZ_E2E, none left\n.*\nDeleting was judged by/,
    );
    expect(app.store().products).toHaveLength(3);
  });
});
