import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { connect } from '../build/mcp-client.ts';
import { type Figure, median, residentMegabytes, timed } from './measure.ts';

const MODULES = 400;
const ROUNDS = 3;
const FIELDS = ['name', 'code', 'city', 'phone', 'email', 'notes'];

/** Five files, as a list screen with a form is usually written. */
const moduleFiles = (n: number): Record<string, string> => ({
  [`src/m${n}/api.ts`]: `import { http } from '@/http';
    export const api = {
      list: (params: object) => http.get('/m${n}', { params }),
      save: (item: { id?: number }) => (item.id ? http.put(\`/m${n}/\${item.id}\`, item) : http.post('/m${n}', item)),
      remove: (id: number) => http.delete(\`/m${n}/\${id}\`),
    };`,
  [`src/m${n}/store.ts`]: `import { defineStore } from 'pinia'; import { api } from './api';
    export const useItems = defineStore('m${n}', { state: () => ({ items: [], busy: false }), actions: {
      async load(page = 1) { this.busy = true; try { this.items = (await api.list({ page })).data; } finally { this.busy = false; } },
      async save(item) { await api.save(item); await this.load(); },
      async remove(id) { await api.remove(id); this.items = this.items.filter((item) => item.id !== id); } } });`,
  [`src/m${n}/List.vue`]: `<script setup lang="ts">import { computed, onMounted, ref } from 'vue'; import { useItems } from './store';
    import Row from './Row.vue'; import Editor from './Editor.vue';
    const store = useItems(); const open = ref(false); const term = ref('');
    const shown = computed(() => store.items.filter((item) => item.name.includes(term.value))); onMounted(() => store.load());</script>
    <template><main class="page"><input v-model="term" placeholder="Search"><button @click="open = true">New</button>
    <table><Row v-for="item in shown" :key="item.id" :item="item" @remove="store.remove(item.id)" /></table><Editor v-if="open" /></main></template>`,
  [`src/m${n}/Row.vue`]: `<script setup lang="ts">defineProps<{ item: Record<string, string> }>(); const emit = defineEmits(['remove']);</script>
    <template><tr>${FIELDS.map((field) => `<td class="cell">{{ item.${field} }}</td>`).join('\n')}<td><button @click="emit('remove')">Delete</button></td></tr></template>`,
  [`src/m${n}/Editor.vue`]: `<script setup lang="ts">import { reactive } from 'vue'; import { useItems } from './store';
    const store = useItems(); const form = reactive({ ${FIELDS.map((field) => `${field}: ''`)} });
    async function submit() { if (!form.name.trim()) return; await store.save({ ...form }); }</script>
    <template><form @submit.prevent="submit">${FIELDS.map((field) => `<label class="field">${field}<input v-model="form.${field}"></label>`).join('\n')}<button>Save</button></form></template>`,
});

function writeApp(modules: number): string {
  const root = mkdtempSync(join(tmpdir(), 'webscope-vue-'));
  const numbers = Array.from({ length: modules }, (_, n) => n);
  const files: Record<string, string> = Object.assign({}, ...numbers.map(moduleFiles), {
    'package.json': '{ "dependencies": { "vue": "^3.5.0" } }',
    'src/http.ts': `import axios from 'axios'; export const http = axios.create({ baseURL: '/api' });`,
    'src/router.ts': `import { createRouter, createWebHistory } from 'vue-router'; createRouter({ history: createWebHistory(), routes: [
      ${numbers.map((n) => `{ path: '/m${n}/list', component: () => import('./m${n}/List.vue') }`)}] });`,
  });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

/** Vue's own compiler reads and parses every file once, in a process as cold as the server's. */
const PARSE_ALL = `const fs = require('node:fs'); const root = process.argv[1]; const start = performance.now();
  const { parse, babelParse } = require('@vue/compiler-sfc');
  for (const file of fs.readdirSync(root, { recursive: true }).filter((name) => /\\.(vue|ts)$/.test(name))) {
    const text = fs.readFileSync(root + '/' + file, 'utf8');
    const code = file.endsWith('.vue') ? parse(text, { sourceMap: false }).descriptor.scriptSetup.content : text;
    babelParse(code, { sourceType: 'module', plugins: ['typescript'] });
  }
  console.log(performance.now() - start);`;

async function measure(root: string) {
  const parsing = Number((await execa(process.execPath, ['-e', PARSE_ALL, root])).stdout);
  const server = await connect({ cwd: root });
  const ask = async (expected: string) => {
    const { text } = await server.call('run', { script: 'map', args: ['m7/'] });
    if (!text.includes(expected)) throw new Error(`map did not show ${expected}:\n${text}`);
  };
  try {
    const first = await timed(() => ask('DELETE /api/m7/{id}'));
    const repeat = await timed(() => ask('DELETE /api/m7/{id}'));
    const memory = residentMegabytes(server.pid);
    appendFileSync(join(root, 'src/m7/api.ts'), `\napi.remove = () => http.delete('/edited');`);
    await ask('DELETE /api/edited');
    writeFileSync(join(root, 'src/m7/api.ts'), moduleFiles(7)['src/m7/api.ts'] ?? '');
    return { parsing, first, repeat, memory };
  } finally {
    await server.close();
  }
}

export default async function vue(): Promise<Figure[]> {
  const [root, small] = [writeApp(MODULES), writeApp(MODULES / 10)];
  try {
    const rounds: Awaited<ReturnType<typeof measure>>[] = [];
    while (rounds.length < ROUNDS) rounds.push(await measure(root));
    const of = (key: keyof (typeof rounds)[number]) => median(rounds.map((round) => round[key]));
    return [
      { name: `first map of ${MODULES * 5} Vue files`, value: of('first'), unit: 'ms' },
      { name: 'first map / parsing every file', value: of('first') / of('parsing'), unit: 'ratio', atMost: 2 },
      { name: 'repeated map / first', value: of('repeat') / of('first'), unit: 'ratio', atMost: 0.1 },
      { name: 'peak memory of map', value: of('memory'), unit: 'MB', atMost: 300 },
      {
        name: 'first map / a tenth of the tree',
        value: of('first') / (await measure(small)).first,
        unit: 'ratio',
        atMost: 10,
      },
    ];
  } finally {
    for (const folder of [root, small]) rmSync(folder, { recursive: true });
  }
}
