import { expect, onTestFinished, test } from 'vitest';
import { openProject } from 'webscope/testing';
import vue from '../../src/index.ts';
import { openApp, optionsSfc, requiring, routerFor, sfc } from '../support.ts';

const NAMES = ['A', 'B', 'C', 'D', 'E', 'F', 'G'];
const MANY = [...'ABCDEFGHIJKL'];
const NUXT = requiring({ nuxt: '^3.15.0' });

const sending = (path) => sfc(`const send = () => fetch('${path}');`, '<button v-if="can" @click="send" />');
const showing = (tag, from) => sfc(from ? `import ${tag} from '${from}';` : '', `<${tag} />`);
const pages = (names, content) => Object.fromEntries(names.map((name) => [`src/${name}.vue`, content]));
const two = (a, b, more) => ({ ...routerFor('A', 'B'), 'src/A.vue': a, 'src/B.vue': b, ...more });
const WIDGET = { 'src/parts/Widget.vue': sending('/widget') };
const WITH_WIDGET = showing('Widget', './parts/Widget.vue');
const starting = (code) => ({
  'src/main.js': `import { createApp } from 'vue'; const app = createApp({}); ${code}`,
});

/** In each, what `/a` says depends on a screen that `/a` does not lead to. */
const APPS = {
  'an import': [two(WITH_WIDGET, WITH_WIDGET, WIDGET), 'only if can'],
  'a tag alone': [two(WITH_WIDGET, showing('widget'), WIDGET), 'only if can'],
  'a barrel': [
    two(WITH_WIDGET, sfc("import { Box } from './parts';", '<Box />'), {
      ...WIDGET,
      'src/parts/index.js': "export { default as Box } from './Widget.vue';",
    }),
    'only if can',
  ],
  'a glob': [
    two(WITH_WIDGET, sfc("const [Box] = Object.values(import.meta.glob(['./parts/*.vue']));", '<Box />'), WIDGET),
    'only if can',
  ],
  'a glob that ran at boot': [
    two(WITH_WIDGET, sfc("import { all } from './all'; const [Box] = Object.values(all);", '<Box />'), {
      ...WIDGET,
      ...starting("import './all';"),
      'src/all.js': "export const all = import.meta.glob('./parts/*.vue');",
    }),
    'only if can',
  ],
  "settings that another screen's module changes": [
    {
      ...routerFor('B', 'A'),
      'src/api.js': "export const settings = { root: '/v1' }; export const list = () => fetch(settings.root + '/a');",
      'src/v2.js': "import { settings } from './api';\nsettings.root = '/v2';\nexport const on = true;",
      'src/A.vue': sfc("import { list } from './api'; list();"),
      'src/B.vue': sfc("import { on } from './v2'; console.log(on);"),
    },
    'GET /v2/a',
  ],
  'a computed import': [
    two(
      WITH_WIDGET,
      sfc(`const load = (name) => import(\`./parts/W\${name}.vue\`); const Box = load('idget');`, '<Box />'),
      WIDGET,
    ),
    'only if can',
  ],
  'a global component': [
    two(WITH_WIDGET, showing('x-box'), {
      ...WIDGET,
      ...starting("import Widget from './parts/Widget.vue'; app.component('x-box', Widget);"),
    }),
    'only if can',
  ],
  'a global that opens a dialog': [
    two(WITH_WIDGET, optionsSfc('export default { mounted() { this.$ask(); } }'), {
      ...WIDGET,
      ...starting("import Box from './parts/Widget.vue'; app.config.globalProperties.$ask = () => open(Box);"),
    }),
    'only if can',
  ],
  "one of Nuxt's automatic imports": [
    {
      ...NUXT,
      'pages/a.vue': showing('ShopCart'),
      'pages/b.vue': sfc('useAsk();'),
      'composables/ask.ts': "import Box from '~/components/shop/Cart.vue'; export const useAsk = () => open(Box);",
      'components/shop/Cart.vue': sending('/cart'),
    },
    'only if can',
  ],
  'a component on most screens': [
    { ...routerFor(...NAMES), ...pages(NAMES, WITH_WIDGET), ...WIDGET },
    'layout: GET /widget',
  ],
  'a component on so many screens that all are read': [
    { ...routerFor(...MANY), ...pages(MANY, WITH_WIDGET), ...WIDGET },
    'layout: GET /widget',
  ],
  'a service that is provided under a constant': [
    {
      ...routerFor('B', 'A'),
      'src/keys.js': "export const KEY = 'api';",
      'src/A.vue': sfc("import { inject } from 'vue'; inject('api').load();"),
      'src/B.vue': sfc("import { KEY } from './keys'; provide(KEY, { load: () => fetch('/provided') });"),
    },
    'GET /provided',
  ],
  'a store module that a page registers': [
    {
      ...routerFor('B', 'A'),
      'src/A.vue': sfc("useStore().dispatch('load');"),
      'src/B.vue': sfc("useStore().registerModule('b', { actions: { load: () => fetch('/stored') } });"),
    },
    'GET /stored',
  ],
  'a function that only another screen gives an address': [
    two(sfc("import { one } from './api'; one();"), sfc("import { any } from './api'; any('/b/1');"), {
      'src/api.js': "export const one = () => fetch('/one');\nexport const any = (start) => fetch(start + id);",
    }),
    /GET \/one[^\n]*$/,
  ],
  'the names of parameters': [
    {
      ...routerFor('B', 'A'),
      'src/A.vue': sfc("import { find } from './api'; find(kite);"),
      'src/B.vue': sfc("import { find } from './api'; find(boat);"),
      'src/api.js': `export const find = (id) => fetch(\`/things/\${id}\`);`,
    },
    'GET /things/{kite}',
  ],
  'a broken script that only a script imports': [
    two(sfc("import { one } from './api'; one();"), sfc('let let'), {
      'src/api.js': "export { two } from './broken'; export const one = () => fetch('/one');",
      'src/broken.js': 'export const two = (',
    }),
    'src/broken.js:1 syntax error',
  ],
};

async function open(project, plugin) {
  const app = await openProject({ ...project, plugins: [plugin] });
  onTestFinished(() => app.close());
  return app;
}

async function expectAsWhole(project) {
  const whole = await open(project, { ...vue, narrows: [] });
  const files = [...new Set((await whole.facts('screen')).map(({ file }) => file))];
  expect(files.length).toBeGreaterThan(1);
  const [forwards, backwards] = [await open(project, vue), await open(project, vue)];
  await backwards.facts('call');
  for (const [app, order] of [
    [forwards, files],
    [backwards, files.toReversed()],
  ])
    for (const file of order) expect(await app.run('map_back', file)).toEqual(await whole.run('map_back', file));
  expect([...(await forwards.facts('call'))]).toEqual([...(await whole.facts('call'))]);
  return forwards;
}

test.each(Object.entries(APPS))('one screen reads as in the whole app, with %s', async (_, [files, expected]) => {
  const app = await expectAsWhole({ files: { ...requiring({ vue: '^3.5.0' }), ...files } });
  expect((await app.run('map_back', '/a')).text).toMatch(expected);
});

test('each screen of the fixture reads as in the whole app', async () => {
  await expectAsWhole({ root: 'fixtures/laravel-vue' });
});

test('a screen that shares nothing is answered without the others', async () => {
  const app = await openApp(two(sending('/a'), sending('/b')));
  const query = { screens: ['src/A.vue'] };

  expect((await app.facts('call', query)).map(({ path }) => path)).toEqual(['/a']);
  expect((await app.facts('screen', query)).map(({ path, parts }) => [path, parts])).toEqual([
    ['/a', []],
    ['/b', undefined],
  ]);
  app.write({ 'src/A.vue': sending('/edited') });
  expect((await app.facts('call', query)).map(({ path }) => path)).toEqual(['/edited']);
});

test("what a page's own code sends is not the layout's, however many pages send it", async () => {
  const app = await openApp({
    ...routerFor(...NAMES),
    ...pages(NAMES, sfc("import { list } from './api'; list();")),
    'src/api.js': "export const list = () => fetch('/list');",
  });
  expect((await app.run('map_back', '/a')).text).toContain('\n  GET /list (external) ← src/api.js:1 via list');
});
