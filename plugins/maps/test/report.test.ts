import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cli, tempProject } from '../../../core/test/support/index.ts';
import { openFacts, place, route, shop } from './support/shop.ts';

const MARKUP = '<img src=x onerror="window.ran=1"></script>';

const facts = {
  ...shop,
  route: [
    ...shop.route,
    { ...route('GET /odd h odd.js:1'), handler: MARKUP },
    ...Array.from({ length: 500 }, (_, index) => route(`GET /bulk/${index} bulk bulk.js:${index + 1}`)),
  ],
  rule: [{ ...shop.rule[0], maxLength: 30 }],
};

async function writeReport(...args) {
  const root = tempProject({
    'webscope.json': { plugins: ['./pack.js'] },
    'pack.js': `const facts = ${JSON.stringify(facts)};
      export default { name: 'stated', apiVersion: 1, facts: Object.fromEntries(Object.keys(facts).map((kind) => [kind, () => facts[kind]])) };`,
    '.webscope/flows/buy.json': {
      format: 1,
      steps: [{ action: 'newtab', args: ['/orders'], caused: { url: '/orders', requests: ['POST /api/orders 201'] } }],
    },
  });
  await cli(['report', ...args], { cwd: root });
  return readFileSync(join(root, '.webscope', args.length > 0 ? 'module-map.json' : 'report.html'), 'utf8');
}

test('--json joins screens, endpoints, tables, findings and flows', async () => {
  const map = JSON.parse(await writeReport('--json'));
  expect(map.screens[0]).toEqual({
    path: '/orders',
    ...place('web/OrderList.vue'),
    endpoints: [0, 1, 3],
    flows: ['buy'],
  });
  expect(map.endpoints[1]).toEqual({
    ...shop.route[1],
    services: [{ name: 'checkout', ...place('server/checkout.js') }],
    models: ['shop.Order'],
    tables: ['orders', 'stock'],
    flows: ['buy'],
  });
  expect(map).toMatchObject({
    format: 1,
    tables: [{ name: 'orders', ...place('db/schema.js') }, { name: 'stock' }],
    findings: [{ column: 'note', faults: ['longer than the column (30 > 20)'], endpoints: [1] }],
    unmatched: [{ call: 'GET /api/order-report', ...place('web/api.js:4') }],
  });
});

test('in Chrome, the keyboard finds a screen and its diagram, and project text stays text', async () => {
  const page = await writeReport();
  const asked = [];
  const server = createServer(({ url }, reply) => {
    asked.push(url);
    reply.setHeader('content-type', 'text/html').end(page);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const base_url = `http://127.0.0.1:${server.address().port}`;
  const app = await openFacts(
    {},
    { project: { base_url }, browser: { launch: true }, env: { WEBSCOPE_CDP_PORT: '1' } },
  );
  const shown = async (selector) => {
    const script = `[...document.querySelectorAll('${selector}')].filter((each) => each.checkVisibility()).map((each) => each.textContent)`;
    return JSON.parse((await app.test('evaluate', [script])).text.split('\n')[0]);
  };
  const find = async (words) => {
    await app.test('fill', [{ Search: words }]);
    await app.test('key', ['/']);
    await app.test('key', ['Enter']);
  };

  await app.test('newtab', ['/']);
  expect(await shown('h2')).toEqual(['3 screens, 508 endpoints, 2 tables']);

  await find('orderlist');
  expect(await shown('#index a')).toEqual(['flow/orders']);
  expect(await shown('.box b')).toEqual([
    '/orders',
    'GET /api/orders',
    'POST /api/orders',
    'POST /api/orders/{id}/ship',
    'orders',
    'stock',
  ]);
  expect(await shown('path')).toHaveLength(6);
  expect(await shown('li')).toEqual(['orders.note: longer than the column (30 > 20) server/rules.js:2']);

  await find('/odd');
  expect(await shown('.box small')).toEqual([MARKUP, 'odd.js:1']);
  expect(await shown('img')).toEqual([]);
  expect(asked.filter((url) => url !== '/favicon.ico')).toEqual(['/']);
});
