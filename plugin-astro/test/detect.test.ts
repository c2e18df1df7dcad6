import { expect, test } from 'vitest';
import { openSite } from './support/site.ts';

test('each site of a monorepo is found with its dev server, and the workspace root is not', async () => {
  const requires = (astro, scripts) => ({ devDependencies: { astro }, scripts });
  const site = await openSite({
    'package.json': requires('^5.0.0'),
    'apps/blog/package.json': `\uFEFF${JSON.stringify(requires('^5.1.0'))}`,
    'apps/blog/src/pages/index.astro': '',
    'apps/docs/package.json': requires('^4.0.0', { dev: 'astro dev --port 5000' }),
    'apps/docs/astro.config.mjs': 'export default { server: { port: 1 } }',
    'old/package.json': requires('^2.10.0'),
    'old/astro.config.mjs': '',
    'shop/package.json': '{ broken',
    'shop/astro.config.ts': 'const port: number = 4500;\nexport default defineConfig({ server: { port } });',
  });
  const found = (await site.detect()).map(
    ({ options, project, evidence }) => `${options.dir} ${project.base_url} ${evidence}`,
  );
  expect(found.sort()).toEqual([
    'apps/blog http://localhost:4321 apps/blog/package.json requires astro ^5.1.0',
    'apps/docs http://localhost:5000 apps/docs/package.json requires astro ^4.0.0',
    'old http://localhost:3000 old/package.json requires astro ^2.10.0',
    'shop http://localhost:4500 shop/astro.config.ts exists',
  ]);
});
