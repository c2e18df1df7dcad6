import { expect, test } from 'vitest';
import { openApp, sfc } from '../support.ts';

const files = {
  'src/locales/en.json': { cart: { pay: 'Pay', empty: 'Empty' } },
  'src/locales/es.ts': `export default { cart: { pay: 'Pagar' } };`,
  'src/Cart.vue': `${sfc(
    `const title = t('cart.title');\nconst state = t('cart.' + name);`,
    `<a :title="$t(full ? 'cart.pay' : 'cart.empty')">{{ $t('local') }}</a>`,
  )}<i18n>{ "en": { "local": "Here" } }</i18n>`,
};

test('the keys that the main locale lacks, counts for the others, and computed keys', async () => {
  expect((await (await openApp(files)).run('i18n')).text.split('\n')).toEqual([
    'en lacks 1 of 3 keys in use.',
    '  src/Cart.vue:2 cart.title',
    'Missing elsewhere (i18n <locale> lists them): es 2',
    'unresolved (1):',
    '  src/Cart.vue:3 computed key',
  ]);
});

test('one locale, and one that does not exist', async () => {
  const app = await openApp(files);
  expect((await app.run('i18n', 'es')).text.split('\n').slice(0, 3)).toEqual([
    'es lacks 2 of 3 keys in use.',
    '  src/Cart.vue:5 cart.empty',
    '  src/Cart.vue:2 cart.title',
  ]);
  expect((await app.run('i18n', 'klingon')).isError).toBe(true);
});
