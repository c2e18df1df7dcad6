import { expect, test } from 'vitest';
import { linesOf, openFacts, place, route, shop } from './support/shop.ts';

test('a short list has names, middleware, assumptions and gaps', async () => {
  const app = await openFacts({
    route: { facts: shop.route, gaps: [{ ...place('server/routes.js:9'), reason: 'computed path' }] },
  });
  expect(await linesOf(app.run('routes', 'GET api'))).toMatchInlineSnapshot(`
    [
      "2 routes for "GET api", 1 unresolved; map_back follows them to tables",
      "GET /api/orders Orders.list server/orders.js:3 name=orders.list [auth, log]",
      "GET /api/people People.list server/people.js:1 (assumed)",
      "assumed: API_PREFIX is /api",
      "unresolved (1):",
      "  server/routes.js:9 computed path",
    ]
  `);
});

test("a filtered list leaves out the gaps of other routes' handlers", async () => {
  const gaps = [{ ...place('server/people.js:1'), reason: 'People has no method list' }];
  const app = await openFacts({ route: { facts: shop.route, gaps } });
  expect((await app.run('routes', 'people')).text).toContain('People has no method list');
  expect((await app.run('routes', 'orders')).text).not.toContain('unresolved');
});

test('a long list names each file once', async () => {
  const many = Array.from({ length: 15 }, (_, index) => route(`GET /a/${index} A.at${index} a.js:${index + 1}`));
  const app = await openFacts({ route: [...many, route('ANY /b B b.js:2', { domain: 'b.test' })] });
  expect(await linesOf(app.run('routes'))).toEqual([
    '16 routes; map_back follows them to tables',
    'ANY /b B b.js:2 domain=b.test',
    'a.js',
    ...many.map((_, index) => `GET /a/${index} A.at${index} :${index + 1}`),
  ]);
});

test.each([
  [['orders.SHIP'], ['POST /api/orders/{id}/ship']],
  [['PATCH'], ['PUT|PATCH /api/orders/{id}']],
  [['DELETE', 'http://shop.test/api/orders/7?x=1'], ['DELETE /api/orders/{id}']],
  [['people.js'], ['GET /api/people']],
])('the filter %j', async (args, expected) => {
  const { text } = await (await openFacts()).run('routes', ...args);
  expect(text.match(/^[A-Z|]+ \S+/gm)).toEqual(expected);
});

test('a miss offers the nearest name', async () => {
  expect(await linesOf((await openFacts()).run('routes', 'ordres'))).toEqual([
    '0 routes for "ordres", of 7. Nearest: orders.',
  ]);
});
