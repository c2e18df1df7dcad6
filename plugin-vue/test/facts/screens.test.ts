import { expect, test } from 'vitest';
import { callsOf, openApp, optionsSfc, requiring, sfc } from '../support.ts';

const blank = (...files) => Object.fromEntries(files.map((file) => [file, sfc('')]));
const pathsOf = async (app) => (await app.facts('screen')).map(({ path, file }) => `${path} ${file}`).sort();

test('nested router tables, with a base, redirects and computed paths', async () => {
  const app = await openApp({
    ...blank('src/Shell.vue', 'src/List.vue', 'src/Edit.vue'),
    'src/admin.js': `export default [{ path: '', name: 'list', component: () => import('@/List.vue') },
      { path: ':id/edit', component: () => import('./Edit.vue') },
      { path: window.extra, component: {} }];`,
    'src/router.js': `import { createRouter, createWebHistory } from 'vue-router'; import Shell from './Shell.vue'; import admin from './admin';
      createRouter({ history: createWebHistory('/app/'), routes: [{ path: '/', redirect: '/items' }].concat({ path: '/items', component: Shell, children: [...admin] }) });`,
  });
  const screens = await app.facts('screen');
  expect([...screens]).toEqual([
    { path: '/app/items', name: 'list', file: 'src/List.vue', line: 1, parts: ['src/Shell.vue'] },
    { path: '/app/items/:id/edit', file: 'src/Edit.vue', line: 1, parts: ['src/Shell.vue'] },
  ]);
  expect(screens.gaps).toEqual([{ file: 'src/admin.js', line: 3, reason: "a route's path is computed" }]);
});

test('vue-router 3 uses the hash by default', async () => {
  const app = await openApp({
    ...blank('src/A.vue'),
    'src/router.js': `import Router from 'vue-router'; export default new Router({ routes: [{ path: '/a', component: require('./A.vue').default }] });`,
  });
  expect([...(await app.facts('screen'))]).toEqual([{ path: '/a', hash: true, file: 'src/A.vue', line: 1, parts: [] }]);
});

test('Nuxt: file routes, layouts, auto-imports, plugins, runtime configuration and server routes', async () => {
  const app = await openApp({
    ...requiring({ nuxt: '^4.0.0' }),
    'nuxt.config.ts': `export default defineNuxtConfig({ runtimeConfig: { public: { apiBase: '/backend' } } });`,
    ...blank('app/pages/(shop)/[...rest].vue'),
    'app/layouts/default.vue': sfc(`useFetch('/api/me')`),
    'app/plugins/api.ts': `export default defineNuxtPlugin(() => ({ provide: { api: $fetch.create({ baseURL: useRuntimeConfig().public.apiBase }) } }));`,
    'app/composables/useUsers.ts': `export const useUsers = () => ({ remove: (id) => useNuxtApp().$api(\`/users/\${id}\`, { method: 'DELETE' }) });`,
    'app/components/user/Card.vue': sfc('const { remove } = useUsers();', '<button @click="remove(user.id)" />'),
    'app/pages/index.vue': sfc('', '<LazyUserCard />'),
    'app/pages/users/[id].vue': sfc(
      'definePageMeta({ layout: false }); const route = useRoute(); useFetch(() => `/api/users/${route.params.id}`);',
    ),
    'server/api/users/[id].get.ts': '',
  });
  expect(await pathsOf(app)).toEqual([
    '/ app/pages/index.vue',
    '/[...rest] app/pages/(shop)/[...rest].vue',
    '/users/[id] app/pages/users/[id].vue',
  ]);
  expect(await callsOf(app)).toEqual([
    'DELETE /backend/users/{id} ← index',
    'GET /api/me ← [...rest],index',
    'GET /api/users/{id} ← [id]',
  ]);
  expect((await app.facts('call')).filter(({ layout }) => layout).map(({ path }) => path)).toEqual(['/api/me']);
  expect((await app.facts('route')).map(({ method, path }) => `${method} ${path}`)).toEqual(['GET /api/users/[id]']);
  expect((await app.facts('stack')).map(({ name, version }) => `${name} ${version}`)).toEqual(['Nuxt 4.0.0']);
});

test('Nuxt 2: underscores, $axios and store files', async () => {
  const app = await openApp({
    ...requiring({ nuxt: '^2.17.0' }),
    'nuxt.config.js': `export default { axios: { baseURL: '/api' } };`,
    'store/posts.js': `export const actions = { like() { return this.$axios.$post('/likes'); } };`,
    'pages/posts/_id.vue': optionsSfc(
      'export default { asyncData: ({ $axios, params }) => $axios.$get(`/posts/${params.id}`) };',
      `<a @click="$store.dispatch('posts/like')" />`,
    ),
  });
  expect(await pathsOf(app)).toEqual(['/posts/:id pages/posts/_id.vue']);
  expect(await callsOf(app)).toEqual(['GET /api/posts/{id} ← _id', 'POST /api/likes ← _id']);
});

test('Inertia: pages, forms, links, Ziggy names and URLs that the server passes', async () => {
  const handler = { file: 'Users.php', line: 1 };
  const server = {
    name: 'server',
    apiVersion: 1,
    facts: {
      route: () => [{ method: 'GET', path: '/users/{user}', handler: 'show', pages: ['Users/Show'], ...handler }],
      reach: () => [
        { ...handler, services: [], models: [], tables: [], links: { 'tags.*.url.destroy': 'tags.destroy' } },
      ],
    },
  };
  const app = await openApp(
    {
      ...requiring({ '@inertiajs/vue3': '^2' }),
      'resources/js/Pages/Users/Show.vue': sfc(
        `import { Link, router, useForm } from '@inertiajs/vue3'; import Tags from '@/Tags.vue'; defineProps(['user', 'tags']);
         const form = useForm({ _method: 'put', name: '' });`,
        `<form @submit.prevent="form.transform(trim).post(\`/users/\${user.id}\`)" /><Link href="/logout" method="post" />
         <Link :href="route('users.index')" /><a @click="router.delete(route('users.destroy', user))" /><Tags :all="tags" />`,
      ),
      'resources/js/Tags.vue': optionsSfc(
        `export default { props: ['all'], data: () => ({ local: [] }), mounted() { this.local = this.all; },
           methods: { drop(tag) { axios.delete(tag.url.destroy); } } };`,
        '<a v-for="tag in local" @click="drop(tag)" />',
      ),
    },
    { plugins: [server] },
  );
  expect(await pathsOf(app)).toEqual(['/users/{user} resources/js/Pages/Users/Show.vue']);
  expect(await callsOf(app)).toEqual([
    'DELETE tags.destroy ← Show',
    'DELETE users.destroy ← Show',
    'GET users.index ← Show',
    'POST /logout ← Show',
    'PUT /users/{id} ← Show',
  ]);
});
