import { expect, test } from 'vitest';
import { callsFrom, callsIn, openApp, optionsSfc, routerFor, sfc } from '../support.ts';

test('a screen is credited with the Pinia actions that it calls, not with the whole store', async () => {
  expect(
    await callsIn({
      ...routerFor('List', 'Edit'),
      'src/stores.js': `import { defineStore } from 'pinia';
        export const useItems = defineStore('items', { state: () => ({ base: '/items' }), actions: {
          load() { return fetch(this.base); },
          async save(id) { await fetch(\`\${this.base}/\${id}\`, { method: 'PUT' }); useLog().note(); },
          purge() { return fetch('/purge', { method: 'POST' }); } } });
        const useLog = defineStore('log', () => ({ note: () => fetch('/log', { method: 'POST' }) }));`,
      'src/List.vue': sfc(
        `import { onMounted } from 'vue'; import { useItems } from './stores'; const { load } = useItems(); onMounted(load);`,
      ),
      'src/Edit.vue': optionsSfc(
        `import { mapActions } from 'pinia'; import { useItems } from './stores'; export default { methods: { ...mapActions(useItems, ['save', 'purge']) } };`,
        '<button @click="save(id)" />',
      ),
    }),
  ).toEqual(['GET /items ← List', 'POST /log ← Edit', 'POST /purge ←', 'PUT /items/{id} ← Edit']);
});

test('Vue 2: Vuex modules, mixins, watchers and the prototype', async () => {
  expect(
    await callsIn({
      ...routerFor('Home'),
      'src/main.js': `import Vue from 'vue'; import Vuex from 'vuex'; import axios from 'axios';
        Vue.prototype.$api = axios.create({ baseURL: '/api' });
        const LOAD = 'load';
        new Vuex.Store({ modules: { cart: { namespaced: true, actions: {
          [LOAD]: ({ dispatch }) => dispatch('count'), count: () => axios.get('/count'), pay: () => axios.post('/pay') } } } });`,
      'src/search.js': `export default { watch: { term: 'search' }, methods: { search() { this.$api.get(this.endpoint); } } };`,
      'src/Home.vue': optionsSfc(
        `import Vue from 'vue'; import { mapActions } from 'vuex'; import search from './search';
        export default { mixins: [search], data: () => ({ endpoint: '/search' }), created() { this.$store.dispatch('cart/load'); },
          methods: { ...mapActions('cart', ['pay']), forgotten() { Vue.axios.get('/never'); } } };`,
        '<button v-on:click="pay" />',
      ),
    }),
  ).toEqual(['GET /api/search ← Home', 'GET /count ← Home', 'GET /never ←', 'POST /pay ← Home']);
});

test('a URL passed as a prop belongs to the screen that passes it', async () => {
  const using = (path) => sfc(`import Panel from './Panel.vue';`, `<Panel source="${path}" />`);
  expect(
    await callsIn({
      ...routerFor('Users', 'Tags'),
      'src/Users.vue': using('/users'),
      'src/Tags.vue': using('/tags'),
      'src/Panel.vue': sfc('defineProps<{ source: string }>();', '<data-table :data-url="source" />'),
      'src/shared/DataTable.vue': sfc(`const props = defineProps(['dataUrl']); fetch(props.dataUrl);`),
    }),
  ).toEqual(['GET /tags ← Tags', 'GET /users ← Users']);
});

test('async and dynamic children, methods called through a ref, and callbacks kept in lists', async () => {
  expect(
    await callsFrom(
      `import { defineAsyncComponent, ref } from 'vue'; import Dialog from './Dialog.vue'; import Unused from './Unused.vue';
       const Chart = defineAsyncComponent(() => import('./Chart.vue')); const dialog = ref();
       const menu = [{ run: () => fetch('/menu') }];`,
      {
        'src/Chart.vue': sfc(`fetch('/chart')`),
        'src/Unused.vue': sfc(`fetch('/unused')`),
        'src/Dialog.vue': optionsSfc(`export default { methods: { open() { fetch('/open'); } } };`),
      },
      '<component :is="Chart" /><Dialog ref="dialog" /><a @click="dialog.open()" /><a v-for="{ run } in menu" @click="run" />',
    ),
  ).toEqual(['GET /chart ← Home', 'GET /menu ← Home', 'GET /open ← Home', 'GET /unused ←']);
});

test('functions that keep making functions are tried once', async () => {
  expect(
    await callsFrom(`const make = () => ({ again: () => make(), send: () => fetch('/sent') }); const made = make();`),
  ).toEqual(['GET /sent ← Home']);
});

test('getters that read each other are followed once each', async () => {
  const chain = Array.from({ length: 30 }, (_, n) => `const c${n + 1} = computed(() => c${n}.value * c${n}.value);`);
  const script = `import { computed, ref } from 'vue'; const c0 = ref(1); ${chain.join('')} if (c30.value) fetch('/deep');`;
  expect(await callsFrom(script)).toEqual(['GET /deep ← Home']);
});

test("a list component's slot gets its items", async () => {
  const template =
    '<draggable :list="tabs"><template #item="{ element }"><a @click="open(element.url)" /></template></draggable>';
  expect(
    await callsFrom(`const tabs = [{ url: '/one' }, { url: '/two' }]; const open = (url) => fetch(url);`, {}, template),
  ).toEqual(['GET /one ← Home', 'GET /two ← Home']);
});

test('each screen has its own way to a shared request', async () => {
  const calling = (name) =>
    sfc(`import { find } from './api'; const ${name} = () => find();`, `<a @click="${name}" />`);
  const app = await openApp({
    ...routerFor('List', 'Detail'),
    'src/api.js': `export const find = () => fetch('/item');`,
    'src/List.vue': calling('edit'),
    'src/Detail.vue': calling('refresh'),
  });
  expect((await app.facts('call')).map(({ via, screens }) => `${screens} ${via}`)).toEqual([
    'src/List.vue edit,find',
    'src/Detail.vue refresh,find',
  ]);
});

test('a shared component sends only what the text passed to it selects', async () => {
  const using = (attribute) => sfc("import Picker from './Picker.vue';", `<Picker ${attribute} />`);
  expect(
    await callsIn({
      ...routerFor('Invoice', 'Estimate', 'Any'),
      'src/Invoice.vue': using('type="invoice"'),
      'src/Estimate.vue': using('type="estimate"'),
      'src/Any.vue': using(':type="chosen"'),
      'src/Picker.vue': sfc(
        `const props = defineProps(['type']);
        function pick() { if (props.type === 'estimate') fetch('/estimates'); else fetch('/invoices'); }`,
        '<button @click="pick" />',
      ),
    }),
  ).toEqual(['GET /estimates ← Any,Estimate', 'GET /invoices ← Any,Invoice']);
});
