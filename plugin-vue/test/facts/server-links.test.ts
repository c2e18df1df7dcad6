import { expect, test } from 'vitest';
import { callsIn, openApp, optionsSfc, requiring, routerFor, sfc } from '../support.ts';

/** The calls of one Inertia page, given the links of its props and of each named route's reply. */
function callsOfPage(page, { links, replies = {}, files = {} }) {
  const handlers = [
    { name: 'home', pages: ['Home'], links },
    ...Object.entries(replies).map(([name, replyLinks]) => ({ name, replyLinks })),
  ].map((handler, index) => ({ ...handler, file: 'Server.php', line: index + 1 }));
  const server = {
    name: 'server',
    apiVersion: 1,
    facts: {
      route: () => handlers.map((handler) => ({ method: 'ANY', path: `/${handler.name}`, handler: 'run', ...handler })),
      reach: () => handlers.map((handler) => ({ services: [], models: [], tables: [], ...handler })),
    },
  };
  return callsIn(
    { ...requiring({ '@inertiajs/vue3': '^2' }), 'resources/js/Pages/Home.vue': page, ...files },
    { plugins: [server] },
  );
}

test('a v-if on a field picks the links of that kind of item', async () => {
  const card = sfc(`const props = defineProps(['data']);`, '<a @click="axios.post(data.url)" />');
  const page = sfc(
    `import Notes from '../Notes.vue'; import Calls from '../Calls.vue'; defineProps(['blocks']);`,
    `<div v-for="block in blocks">
      <Notes v-if="block.type === 'notes'" :data="block.data" />
      <Calls v-else-if="'calls' == block.type" :data="block.data" />
      <a v-else-if="block.state === 'new'" @click="axios.delete(block.remove)" />
      <a v-else @click="axios.put(block.data.url)" />
    </div>`,
  );
  const links = {
    'blocks.*.[type=notes].data.url': 'notes.store',
    'blocks.*.[type=calls].data.url': 'calls.store',
    'blocks.*.remove': 'blocks.destroy',
  };
  const files = { 'resources/js/Notes.vue': card, 'resources/js/Calls.vue': card };
  expect(await callsOfPage(page, { links, files })).toEqual([
    'DELETE blocks.destroy ← Home',
    'POST calls.store ← Home',
    'POST notes.store ← Home',
    '? resources/js/Pages/Home.vue:8 PUT to a URL from blocks.*.data.url',
  ]);
});

test("a URL in a reply is the one that the request's handler gives", async () => {
  const page = sfc(
    `import { router } from '@inertiajs/vue3'; import { ref } from 'vue';
    const props = defineProps(['save']); const rows = ref([]);
    axios.get(route('list')).then(({ data }) => { rows.value = data.rows; });
    async function submit() { const reply = await axios.post(props.save); router.visit(reply.data.next);
      router.visit(reply.data.other); }`,
    '<form @submit.prevent="submit" /><a v-for="row in rows" @click="axios.delete(row.url)" />',
  );
  const replies = { store: { next: 'done' }, list: { 'rows.*.url': 'destroy', next: 'wrong' } };
  expect(await callsOfPage(page, { links: { save: 'store' }, replies })).toEqual([
    'DELETE destroy ← Home',
    'GET done ← Home',
    'GET list ← Home',
    'POST store ← Home',
    "? resources/js/Pages/Home.vue:6 GET to a URL from the reply's other",
  ]);
});

test("vuedraggable's change event holds an item of its list", async () => {
  const page = optionsSfc(
    `export default { props: ['rows'], methods: { move(event) { axios.post(event.moved.element.url.move); } } };`,
    `<draggable :list="rows" @change="move" /><draggable :list="rows" @change="axios.put($event.added.element.url.add)" />`,
  );
  const links = { 'rows.*.url.move': 'move', 'rows.*.url.add': 'add' };
  expect(await callsOfPage(page, { links })).toEqual(['POST move ← Home', 'PUT add ← Home']);
});

test.each([
  [
    sfc,
    `import { ref } from 'vue'; defineProps(['rows']); const chosen = ref(null); const drop = () => axios.delete(chosen.value.url);`,
  ],
  [
    optionsSfc,
    `export default { props: ['rows'], data: () => ({ chosen: null }), methods: { drop() { axios.delete(this.chosen.url); } } };`,
  ],
])('an item that the template picks is the one that a dialog acts on (%#)', async (component, script) => {
  const page = component(script, '<a v-for="row in rows" @click="chosen = row" /><button @click="drop" />');
  expect(await callsOfPage(page, { links: { 'rows.*.url': 'destroy' } })).toEqual(['DELETE destroy ← Home']);
});

test('a gap in a shared component names the screens that it is about', async () => {
  const using = (links) => sfc(`import Pager from './Pager.vue'; defineProps(['next']);`, `<Pager ${links} />`);
  const app = await openApp({
    ...routerFor('Home', 'About'),
    'src/Pager.vue': sfc(`defineProps(['links']);`, '<a v-for="link in links" @click="fetch(link.url)" />'),
    'src/Home.vue': using(':links="next"'),
    'src/About.vue': using(`:links="[{ url: '/api/about' }]"`),
  });
  expect((await app.facts('call')).gaps).toMatchObject([{ file: 'src/Pager.vue', screens: ['src/Home.vue'] }]);
});
