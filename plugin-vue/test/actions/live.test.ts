import { compileScript, parse } from '@vue/compiler-sfc';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { drive, servePages } from '../../../core/test/support/browser.ts';
import vue from '../../src/index.ts';
import { sfc } from '../support.ts';

const files = {
  'src/Cart.vue': sfc(
    `import { defineStore } from 'pinia'; import PayButton from './PayButton.vue';
     const cart = defineStore('cart', { state: () => ({ items: [1, 2, 3, 4, 5, 6, 7], paid: false, authToken: 'abc', pin: '4321' }) })();`,
    '<main><input type="password" aria-label="PIN" v-model="cart.pin"><PayButton :amount-due="12" @click="cart.paid = true" /></main>',
  ),
  'src/PayButton.vue': sfc(`defineProps(['amountDue', 'unset']);`, '<button>Pay</button>'),
};
const VUE_3 = `import { createApp } from 'vue'; import { createPinia } from 'pinia'; import Cart from './Cart.vue';
  createApp(Cart).use(createPinia()).mount('#app');`;
const VUE_2 = `import Vue from 'vue2';
  const Pay = { name: 'PayButton', props: ['amountDue'], render: (h) => h('button', 'Pay') };
  new Vue({ name: 'Cart', render: (h) => h('main', [h(Pay, { props: { amountDue: 12 } })]) }).$mount('#app');`;

/** A page with the app bundled as a build tool would: only development builds name their files. */
async function pageOf(contents, mode) {
  const components = {
    name: 'components',
    setup(bundler) {
      bundler.onResolve({ filter: /\.vue$/ }, ({ path }) => ({ path: path.replace('./', 'src/'), namespace: 'sfc' }));
      bundler.onLoad({ filter: /./, namespace: 'sfc' }, ({ path }) => {
        const { descriptor } = parse(files[path], { filename: path });
        const { content } = compileScript(descriptor, { id: path, inlineTemplate: true, genDefaultAs: 'component' });
        const naming = mode === 'development' ? `component.__file = '/build/app/${path}';` : '';
        return { contents: `${content}\n${naming}\nexport default component;`, loader: 'ts', resolveDir: '.' };
      });
    },
  };
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    write: false,
    plugins: [components],
    define: { 'process.env.NODE_ENV': `"${mode}"`, __VUE_PROD_DEVTOOLS__: 'false' },
  });
  site.routes[`/${mode}-${contents.length}.js`] = (_, response) => response.end(outputFiles[0].text);
  return `<meta charset="utf-8"><div id="app"></div><script src="/${mode}-${contents.length}.js"></script>`;
}

let site;
let browser;

beforeAll(async () => {
  site = await servePages({ '/plain': '<button>Pay</button>' });
  site.routes['/development'] = await pageOf(VUE_3, 'development');
  site.routes['/production'] = await pageOf(VUE_3, 'production');
  site.routes['/vue2'] = await pageOf(VUE_2, 'production');
  browser = await drive(site.url, { plugins: [vue], files });
  await browser.say('newtab', '/plain');
});

afterAll(async () => {
  await browser?.close();
  await site?.close();
});

test.each(['/development', '/production', '/vue2'])('component on %s', async (path) => {
  await browser.say('goto', path);
  expect((await browser.say('component', 'Pay')).split('\n')).toEqual([
    '"Pay" is in PayButton src/PayButton.vue',
    '  props: {"amountDue":12}',
    'inside Cart src/Cart.vue',
  ]);
  expect((await browser.say('component')).split('\n').slice(1)).toEqual([
    '  Cart src/Cart.vue',
    '  PayButton src/PayButton.vue',
  ]);
});

test('store shows the live state, short and without secrets', async () => {
  await browser.say('goto', '/production');
  await browser.say('press', 'Pay');
  expect(await browser.say('store')).toBe(
    '1 store in use. Give an id for its state.\n  cart: items, paid, authToken, pin',
  );
  expect(await browser.say('store', 'cart')).toBe(
    'cart: {"items":[1,2,3,4,5,"(2 more)"],"paid":true,"authToken":"••••","pin":"••••"}',
  );
  expect(await browser.run('store', 'carts')).toMatchObject({
    isError: true,
    text: expect.stringContaining('Nearest: cart.'),
  });
});

test('a page without Vue is an error', async () => {
  await browser.say('goto', '/plain');
  expect(await browser.run('component', 'Pay')).toMatchObject({
    isError: true,
    text: expect.stringContaining('No Vue app'),
  });
  expect(await browser.run('store')).toMatchObject({ isError: true, text: expect.stringContaining('Pinia') });
});
