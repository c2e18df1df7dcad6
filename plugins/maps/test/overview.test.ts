import { expect, test } from 'vitest';
import { linesOf, openFacts, route } from './support/shop.ts';

test('stacks, totals and modules', async () => {
  expect(await linesOf((await openFacts()).run('overview'))).toMatchInlineSnapshot(`
    [
      "7 routes, 3 screens, 1 model, 1 table; next: map_back <module>",
      "Shopkit 2.1 in server: server/routes.js",
      "modules (routes/screens): orders 5/2, people 1/1",
    ]
  `);
});

test('an area that holds most of the app is not a module', async () => {
  const paths = ['users', 'roles', 'logs'].flatMap((name) =>
    ['', '/new', '/{id}'].map((tail) => `/admin/${name}${tail}`),
  );
  const app = await openFacts({ route: [...paths, '/login'].map((path) => route(`GET ${path} h a.js:1`)) });
  expect((await linesOf(app.run('overview'))).at(-1)).toBe(
    'modules (routes/screens): users 3/?, roles 3/?, logs 3/?, login 1/?',
  );
});

test('a project that no pack knows is told so', async () => {
  expect((await (await openFacts({})).run('overview')).text).toMatch(/^No pack recognises this project/);
});
