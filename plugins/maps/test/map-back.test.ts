import { expect, test } from 'vitest';
import { call, linesOf, openFacts, place, route, shop } from './support/shop.ts';

test('a module, from its screens to its tables', async () => {
  expect(await linesOf((await openFacts()).run('map_back', 'order'))).toMatchInlineSnapshot(`
    [
      "order: 2 screens, 6 endpoints, 2 tables, 1 call matches no route",
      "screen /orders web/OrderList.vue:1",
      "  GET /api/orders Orders.list server/orders.js:3 ← web/api.js:1 via load > list",
      "    → Order → orders",
      "  POST /api/orders Orders.create server/orders.js:7 ← web/api.js:2",
      "    → checkout server/checkout.js:1 → Order → orders, stock",
      "  POST /api/orders/{id}/ship Orders.ship server/orders.js:15 ← web/api.js:3",
      "screen /orders/:id web/OrderEdit.vue:1",
      "  PUT|PATCH /api/orders/{id} Orders.update server/orders.js:11 ← web/OrderEdit.vue:9",
      "  GET /api/people People.list server/people.js:1 (assumed) ← web/api.js:5",
      "other endpoints",
      "  DELETE /api/orders/{id} Orders.remove server/orders.js:19",
      "calls that match no route",
      "  GET /api/order-report web/api.js:4",
      "assumed: API_PREFIX is /api",
    ]
  `);
});

test.each([
  ['/orders', '/orders: 1 screen, 3 endpoints, 2 tables, 1 call matches no route'],
  ['/orders/7', '/orders/7: 1 screen, 2 endpoints, tables unknown'],
  ['/api/orders/7/ship', '/api/orders/7/ship: 0 screens, 1 endpoint, tables unknown'],
  ['./web/People.vue', './web/People.vue: 1 screen, 1 endpoint, tables unknown'],
  ['web\\Table.vue', 'web\\Table.vue: 2 screens, 4 endpoints, 2 tables, 1 call matches no route'],
  ['checkout.js', 'checkout.js: 0 screens, 1 endpoint, 2 tables'],
])('%s', async (name, summary) => {
  expect((await linesOf((await openFacts()).run('map_back', name)))[0]).toBe(summary);
});

test('a call is never tied to a route by guesswork', async () => {
  const screens = ['web/People.vue'];
  const facts = [
    call('ANY /api/people a.js:1', screens),
    call('ANY /api/orders a.js:2', screens),
    call('POST /api/people a.js:3', screens),
    call('GET /api/orders a.js:4', screens, { origin: 'https://other.test' }),
    call('GET /api/{kind} a.js:5', screens),
    call('GET /api/orders a.js:6', screens, { link: true }),
    call('DELETE /api/orders/{id} a.js:7', screens, { layout: true }),
  ];
  const gaps = [
    { ...place('a.js:8'), reason: 'computed URL' },
    { ...place('far.js:1'), reason: 'computed URL' },
    { ...place('a.js:9'), reason: 'computed on another screen', screens: ['web/OrderList.vue'] },
  ];
  const app = await openFacts({ ...shop, call: { facts, gaps } });
  expect(await linesOf(app.run('map_back', '/people'))).toMatchInlineSnapshot(`
    [
      "/people: 1 screen, 1 endpoint, tables unknown, 2 calls match no route, 2 unresolved",
      "screen /people web/People.vue:1",
      "  GET /api/people People.list server/people.js:1 (assumed) ← a.js:1",
      "  GET https://other.test/api/orders (external) ← a.js:4",
      "  links to GET /api/orders",
      "layout: DELETE /api/orders/{id}",
      "calls that match no route",
      "  POST /api/people a.js:3 (only GET there)",
      "  GET /api/{kind} a.js:5",
      "assumed: API_PREFIX is /api",
      "unresolved (2):",
      "  a.js:8 computed URL",
      "  a.js:2 ANY /api/orders: it may be GET, POST",
    ]
  `);
});

test('a server-rendered screen starts at the route that serves it', async () => {
  const app = await openFacts({
    route: [route('GET /books/<int:pk>/ detail views.py:4')],
    screen: [{ path: '/books/<int:pk>/', ...place('detail.html') }],
    reach: [{ ...place('views.py:4'), services: [], models: [], tables: ['books'] }],
  });
  expect(await linesOf(app.run('map_back', 'detail.html', '--seen'))).toMatchInlineSnapshot(`
    [
      "detail.html: 1 screen, 1 endpoint (0 tested, 1 pending), 1 table",
      "No request has been seen yet: --seen counts what \`test\` did in this server.",
      "screen /books/<int:pk>/ detail.html:1",
      "  GET /books/<int:pk>/ detail views.py:4 pending",
      "    → books",
    ]
  `);
});

test("a screen's map names the screens under it that it leaves out", async () => {
  const app = await openFacts();
  expect(await linesOf(app.run('map_back', '/orders'))).toContain(
    'not included: /orders/:id. map_back orders has them too.',
  );
  expect((await app.run('map_back', 'orders')).text).toContain('screen /orders/:id');
});

test('a failed provider is reported on a repeat too', async () => {
  const app = await openFacts({ ...shop, call: () => Promise.reject(new Error('broken')) });
  await app.run('map_back', 'order');
  expect((await app.run('map_back', 'order')).text).toContain(
    'Incomplete: plugin stated failed to state call facts: broken',
  );
});

test('a miss and a missing argument fail with a remedy', async () => {
  const app = await openFacts();
  expect(await app.run('map_back', 'poeple')).toMatchObject({
    isError: true,
    text: expect.stringContaining('Nearest: people.'),
  });
  expect(await app.run('map_back')).toMatchObject({ isError: true, text: expect.stringMatching(/^Usage/) });
});

test('plan lists each screen, form, row action, state change and error', async () => {
  expect(await linesOf((await openFacts()).run('plan', 'order'))).toMatchInlineSnapshot(`
    [
      "order: 14 cases on 2 screens; map_back order --seen shows what is left",
      "screen /orders web/OrderList.vue:1",
      "  open: state, audit",
      "  error: GET /api/order-report matches no route web/api.js:4",
      "  load GET /api/orders",
      "  form POST /api/orders: note",
      "  error on POST /api/orders: empty (note); past the limit (note); simulate 500",
      "  state change POST /api/orders/{id}/ship",
      "  error on POST /api/orders/{id}/ship: simulate 500",
      "sub-route /orders/:id web/OrderEdit.vue:1",
      "  open: state, audit",
      "  error: open it with an id that does not exist",
      "  form PUT|PATCH /api/orders/{id}",
      "  error on PUT|PATCH /api/orders/{id}: simulate 500",
      "  load GET /api/people",
      "not called from these screens",
      "  row action DELETE /api/orders/{id}",
      "  error on DELETE /api/orders/{id}: simulate 500",
    ]
  `);
});

test('a long map keeps its own endpoints whole and only names the others', async () => {
  const others = Array.from({ length: 250 }, (_, index) => `GET /api/lookups/${index}`);
  const app = await openFacts({
    ...shop,
    route: [...shop.route, ...others.map((name) => route(`${name} Lookups.find server/lookups.js:1`))],
    call: [...shop.call, ...others.map((name) => call(`${name} web/api.js:9`, ['web/OrderList.vue']))],
  });
  const lines = await linesOf(app.run('map_back', 'order'));
  expect(lines[0]).toMatch(/; shortened/);
  expect(lines).toContain('    → checkout server/checkout.js:1 → Order → orders, stock');
  expect(lines).toContain(`  also ${others.join(', ')}`);
});

test("a computed start is unresolved, and a layout's dead call stays on the layout line", async () => {
  const screens = ['web/People.vue'];
  const app = await openFacts({
    ...shop,
    call: [call('GET /{base}/api/people a.js:1', screens), call('POST /gone a.js:2', screens, { layout: true })],
  });
  expect((await linesOf(app.run('map_back', '/people'))).slice(2)).toEqual([
    'layout: POST /gone (no route, a.js:2)',
    'unresolved (1):',
    '  a.js:1 GET /{base}/api/people: its start is computed',
  ]);
});

test('a tie through an unknown part is a guess where another route could fit', async () => {
  const answer = async (text) => {
    const app = await openFacts({
      screen: [{ path: '/kites', ...place('web/Kites.vue') }],
      route: [
        route('POST /kites/{kite} save server/kites.js:1'),
        route('POST /kites/{kite}/fly fly server/kites.js:2'),
        route('DELETE /kites/{kite} remove server/kites.js:3'),
      ],
      call: [call(`${text} web/Kites.vue:4`, ['web/Kites.vue'])],
    });
    return (await app.run('map_back', 'web/Kites.vue')).text;
  };
  expect(await answer('POST /kites/{action}')).toContain(
    'web/Kites.vue:4 POST /kites/{action}: /kites/{kite} is a guess, it may be /kites/{kite}/fly',
  );
  for (const sure of ['POST /kites/{kiteId}', 'DELETE /kites/{action}', 'POST /kites/{which}/fly'])
    expect(await answer(sure)).not.toContain('guess');
});

test('a route pattern that runs out of time is named, for a call and for a URL', async () => {
  const path = `/${'a'.repeat(200)}`;
  const app = await openFacts({
    screen: [{ path: '/kites', ...place('web/Kites.vue') }],
    route: [route('GET /{name} show server/kites.js:1', { constraints: { name: '(a+)+b' } })],
    call: [call(`GET ${path} web/Kites.vue:4`, ['web/Kites.vue'])],
  });
  const reason = 'the route pattern (a+)+b ran out of time';
  expect((await app.run('map_back', 'web/Kites.vue')).text).toContain(`GET ${path}: ${reason}`);
  expect((await app.run('routes', path)).text).toContain(reason);
});
