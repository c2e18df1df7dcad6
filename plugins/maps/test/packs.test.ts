import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { openProject } from 'webscope/testing';
import { tempProject } from '../../../core/test/support/index.ts';

async function open(root, plugins) {
  const app = await openProject({ root, plugins });
  onTestFinished(() => app.close());
  return app;
}

const all = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);

test('Vue on Laravel: the fixture shows its planted defects and no others', async () => {
  const root = fileURLToPath(new URL('../../../fixtures/laravel-vue', import.meta.url));
  const app = await open(root, ['webscope-plugin-laravel', 'webscope-plugin-vue']);
  const { text } = await app.run('map_back', 'resources/js/pages/orders/OrderList.vue');
  expect(all(text, /^ {2}(\S+ \S+) \S+ app\/.* ← /gm).sort()).toMatchInlineSnapshot(`
    [
      "DELETE /api/orders/{order}",
      "GET /api/orders",
      "GET /api/orders/{order}",
      "POST /api/orders",
      "PUT|PATCH /api/orders/{order}",
    ]
  `);
  expect(all(text, /^calls that match no route\n {2}(\S+ \S+)/gm)).toEqual(['POST /api/order-exports']);
  expect(all((await app.run('audit_types')).text, /^\S+:\d+ (.*?);/gm)).toEqual([
    'delivery_note: validated but not fillable',
    'name: longer than the column (120 > 80)',
    'country: nullable into NOT NULL',
    'credit_days: wrong type (string)',
    'city: no bound',
  ]);
});

test('Astro on FastAPI, with no code for the pair', async () => {
  const root = tempProject({
    'web/src/pages/hikes.astro': "<script>\nfetch(`/api/hikes/${id}`, { method: 'DELETE' });\n</script>",
    'api/requirements.txt': 'fastapi',
    'api/main.py': [
      'from fastapi import FastAPI',
      'from sqlmodel import Field, SQLModel',
      'app = FastAPI()',
      'class Hike(SQLModel, table=True):',
      '    id: int = Field(primary_key=True)',
      '@app.delete("/api/hikes/{hike_id}")',
      'def forget(hike_id: int, session):',
      '    session.delete(session.get(Hike, hike_id))',
    ].join('\n'),
  });
  const app = await open(root, [
    ['webscope-plugin-astro', { dir: 'web' }],
    ['webscope-plugin-python', { dir: 'api' }],
  ]);
  expect((await app.run('map_back', 'hikes')).text.split('\n')).toMatchInlineSnapshot(`
    [
      "hikes: 1 screen, 2 endpoints, 1 table",
      "screen /hikes web/src/pages/hikes.astro:1",
      "  DELETE /api/hikes/{hike_id} forget api/main.py:7 ← web/src/pages/hikes.astro:2",
      "    → Hike → writes hike",
    ]
  `);
});

test('a Blade page makes the calls of the Vue components that it mounts', async () => {
  const sends = (path, inside = '') =>
    `<template><p @click="go">${inside}</p></template><script>export default { methods: { go() { fetch('${path}', { method: 'POST' }); } } };</script>`;
  const root = tempProject({
    'composer.json': { require: { 'laravel/framework': '^12.0' } },
    'package.json': { dependencies: { vue: '^3.0.0' } },
    'routes/web.php': `<?php Route::view('new', 'new');
      Route::post('kites', fn () => 1); Route::post('lines', fn () => 1); Route::post('other', fn () => 1);`,
    'resources/views/new.blade.php': '<wizard></wizard><button></button>\n<wind-map></wind-map>{{-- <Button /> --}}',
    'resources/js/app.js': `import Steps from './Steps.vue';\nimport { Map } from 'wind';
      app.component('wizard', Steps);\napp.component('wind-map', Map);`,
    'resources/js/Steps.vue': sends('/kites', '<line-picker />'),
    'resources/js/LinePicker.vue': sends('/lines'),
    'resources/js/Button.vue': sends('/other'),
  });
  const app = await open(root, ['webscope-plugin-laravel', 'webscope-plugin-vue']);
  const { text } = await app.run('map_back', '/new');
  expect(all(text, /^ {2}POST (\S+)/gm).sort()).toEqual(['/kites', '/lines']);
  expect(text).toContain('<wind-map> (resources/views/new.blade.php:2)');
});
