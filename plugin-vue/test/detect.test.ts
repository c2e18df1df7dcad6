import { expect, test } from 'vitest';
import { openApp, requiring } from './support.ts';

const detect = async (files) => (await openApp(files)).detect();
const served = (port) => ({ base_url: `http://localhost:${port}`, origins: [`http://localhost:${port}`] });

test.each([
  ['Vite', requiring({ vue: '^3', vite: '^6' }), 5173],
  ['Vue CLI', requiring({ vue: '^2.7', '@vue/cli-service': '^5' }), 8080],
  ['Nuxt', requiring({ nuxt: '^4' }), 3000],
  ['a script', requiring({ vue: '^3', vite: '^6' }, { scripts: { dev: 'vite --port 4100' } }), 4100],
  [
    'a configuration',
    {
      ...requiring({ vue: '^3', vite: '^6' }),
      'vite.config.ts': `import { defineConfig } from 'vite';
        export default defineConfig(() => ({ preview: { port: 1 }, server: { port: Number(process.env.PORT) || 4200 } }));`,
    },
    4200,
  ],
])('the dev server of %s', async (_, files, port) => {
  expect((await detect(files)).map(({ project }) => project)).toEqual([served(port)]);
});

test('a front end inside a back end sets no base URL', async () => {
  expect(await detect({ ...requiring({ '@inertiajs/vue3': '^2.0', vite: '^6' }), artisan: '' })).toEqual([
    { stack: 'vue', evidence: 'package.json requires @inertiajs/vue3 ^2.0', options: { dir: '.' } },
  ]);
});

test('a monorepo gives each app, and neither its root nor other packages', async () => {
  const found = await detect({
    'apps/shop/package.json': `\uFEFF${JSON.stringify({ dependencies: { nuxt: '^3' } })}`,
    'admin/package.json': { devDependencies: { vue: '^3' } },
    'api/package.json': { dependencies: { express: '^5' } },
    'broken/package.json': '{',
  });
  expect(found.map(({ options }) => options.dir).sort()).toEqual(['admin', 'apps/shop']);
});
