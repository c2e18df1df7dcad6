import { expect, test } from 'vitest';
import { openApp, routerFor, sfc } from '../support.ts';

const shop = {
  ...routerFor('Items', 'ItemForm', 'About'),
  'src/locales/en.json': { items: { save: 'Save item', name: 'Name' } },
  'src/About.vue': sfc(''),
  'src/Items.vue': sfc(
    `import Row from './Row.vue'; fetch('/api/items'); const drop = (id) => fetch('/api/items/' + id, { method: 'DELETE' });`,
    `<router-link v-if="canAdd" to="/itemform">New</router-link>
     <button v-else @click="asking = true">Ask</button>
     <Row @remove="drop" />`,
  ),
  'src/Row.vue': sfc('', `<button aria-label="Delete" :disabled="locked" @click="$emit('remove')" />`),
  'src/ItemForm.vue': sfc(
    `const save = () => fetch('/api/items', { method: 'POST' });`,
    `<form @submit.prevent="save"><v-text-field v-model="item.name" :label="$t('items.name')" required />
     <label>Price <input v-model="item.price"></label><button>{{ $t('items.save') }}</button></form>`,
  ),
  'e2e/items.spec.ts':
    "const base = '/items'; test('lists', async ({ page }) => { await page.goto(`${base}?page=2`); });",
};

test('each screen with its fields, controls, conditions, requests and specs', async () => {
  expect((await (await openApp(shop)).run('map', 'ITEM')).text.split('\n')).toEqual([
    '2 screens for "ITEM", 1 with no E2E spec or flow. map_back follows the requests to the server.',
    '/items src/Items.vue; E2E: e2e/items.spec.ts',
    '  on load or change: GET /api/items',
    '  "New" :4 (if canAdd) → opens /itemform',
    '  "Ask" :5 (if not (canAdd))',
    '  <Row> @remove :6 → DELETE /api/items/{id}',
    '  src/Row.vue',
    '    "Delete" :4 (disabled if locked) → emits remove',
    '/itemform src/ItemForm.vue; E2E: none',
    '  fields: Name* (item.name), Price (item.price)',
    '  "Save item" :5 → POST /api/items',
  ]);
});

test('--walkthrough numbers the steps, and a saved flow counts', async () => {
  const flow = {
    format: 1,
    steps: [{ action: 'newtab', args: ['/itemform'], caused: { url: '/itemform', requests: [] } }],
  };
  const app = await openApp({ ...shop, '.webscope/flows/add.json': flow });
  expect((await app.run('map', 'itemform', '--walkthrough')).text.split('\n').slice(1)).toEqual([
    '1. open /itemform src/ItemForm.vue; E2E: flow add',
    '  2. fill Name* (item.name), Price (item.price)',
    '  3. press "Save item" :5 → POST /api/items',
  ]);
});

test('a wrong or missing module gets the known ones', async () => {
  const app = await openApp(shop);
  expect(await app.run('map', 'itens')).toMatchObject({
    isError: true,
    text: 'Unknown module "itens". Nearest: items.',
  });
  expect(await app.run('map')).toMatchObject({
    isError: true,
    text: 'Usage: map <module> [--walkthrough]. Modules: items, itemform, about.',
  });
});
