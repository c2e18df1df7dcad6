import { expect, onTestFinished, test } from 'vitest';
import { definePlugin } from 'webscope/plugin';
import { openProject } from 'webscope/testing';
import laravel from '../../../plugin-laravel/src/index.ts';
import vue from '../../../plugin-vue/src/index.ts';
import { shop } from './support/shop.ts';

/** The shop, from a pack that leaves out all that it may, and notes what it was asked. */
async function openShop({ narrows, files = {}, screens = shop.screen }) {
  const asked = [];
  const wanted = (kind, query) => {
    asked.push(`${kind} ${query.screens?.join() ?? 'all'}`.trim());
    return (file) => query.screens?.includes(file) ?? true;
  };
  const facts = {
    route: () => shop.route,
    reach: () => shop.reach,
    screen(_, query) {
      const isWanted = wanted('screen', query);
      return screens.map((screen) => (isWanted(screen.file) ? screen : { ...screen, parts: undefined }));
    },
    call(_, query) {
      const isWanted = wanted('call', query);
      return shop.call.filter((call) => call.screens.some(isWanted));
    },
  };
  const plugin = definePlugin({ name: 'shop', apiVersion: 1, reads: ['.vue'], narrows, facts });
  const app = await openProject({ files, plugins: [plugin] });
  onTestFinished(() => app.close());
  return { asked, mapBack: async (name) => (await app.run('map_back', name)).text };
}

const narrows = ['screen', 'call'];

test.each(['/orders', 'OrderList.vue'])('map_back %s asks about that screen alone, and says the same', async (name) => {
  const [narrow, whole] = [await openShop({ narrows }), await openShop({})];
  const text = await narrow.mapBack(name);
  expect(text).toContain('POST /api/orders/{id}/ship');
  expect(text).toBe(await whole.mapBack(name));
  expect(narrow.asked.toSorted()).toEqual(['call web/OrderList.vue', 'screen', 'screen web/OrderList.vue']);
});

test('a pack that does not narrow states each kind once, whatever is asked', async () => {
  const { asked, mapBack } = await openShop({});
  for (const name of ['/orders', '/people', 'orders']) await mapBack(name);
  expect(asked.toSorted()).toEqual(['call all', 'screen all']);
});

test.each(['people', '/api/people', 'web/api.js', 'web/OrderEdit.vue:9'])(
  'map_back %s has every caller',
  async (name) => {
    const [narrow, whole] = [await openShop({ narrows }), await openShop({})];
    await narrow.mapBack('/orders');
    expect(await narrow.mapBack(name)).toBe(await whole.mapBack(name));
    expect(narrow.asked).toContain('call all');
  },
);

test("another screen's part is not taken for a file that nothing reads", async () => {
  const files = { 'web/Card.svelte': '<p>Card</p>' };
  const screens = shop.screen.map((screen) =>
    screen.path === '/people' ? { ...screen, parts: ['web/Card.svelte'] } : screen,
  );
  const [narrow, whole] = [await openShop({ narrows, files, screens }), await openShop({ files, screens })];
  expect(await narrow.mapBack('/orders')).toBe(await whole.mapBack('/orders'));
  expect(narrow.asked).toContain('screen all');
});

test("one screen's map has no gap of another screen whose file merely holds its path", async () => {
  const gaps = [{ file: 'web/orders/Import.vue', line: 3, reason: 'POST with a computed URL' }];
  const facts = { route: () => shop.route, screen: () => shop.screen, call: () => ({ facts: shop.call, gaps }) };
  const app = await openProject({ files: {}, plugins: [definePlugin({ name: 'shop', apiVersion: 1, facts })] });
  onTestFinished(() => app.close());
  expect((await app.run('map_back', 'orders')).text).toContain('Import.vue:3');
  expect((await app.run('map_back', '/orders')).text).not.toContain('Import.vue');
});

test('each screen of an app with two packs reads as in the whole app, by its path and by its file', async () => {
  const open = async (plugins) => {
    const app = await openProject({ root: 'fixtures/laravel-vue', plugins });
    onTestFinished(() => app.close());
    return app;
  };
  const [narrow, whole] = [
    await open([laravel, vue]),
    await open([laravel, vue].map((pack) => ({ ...pack, narrows: [] }))),
  ];
  const names = (await whole.facts('screen')).flatMap(({ path, file }) => [path, file]);
  expect(names.filter((name) => name.endsWith('.php')).length).toBeGreaterThan(1);
  for (const name of names) expect(await narrow.run('map_back', name)).toEqual(await whole.run('map_back', name));
});

test("a front end's screen has no gap about the template of a handler beside its endpoints", async () => {
  const { file } = shop.route.find(({ path }) => path === '/api/orders/{id}/ship');
  const gaps = [{ file, line: 99, reason: 'computed template' }];
  const facts = { route: () => shop.route, screen: () => ({ facts: shop.screen, gaps }), call: () => shop.call };
  const app = await openProject({ files: {}, plugins: [definePlugin({ name: 'shop', apiVersion: 1, facts })] });
  onTestFinished(() => app.close());
  expect((await app.run('map_back', 'orders')).text).toContain('computed template');
  expect((await app.run('map_back', 'OrderList.vue')).text).not.toContain('computed template');
});
