import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { tempProject } from '../../../core/test/support/temp-project.ts';
import { ORDERS_ROOT, startOrders } from '../../../fixtures/express-otel/start.ts';
import { startEngine } from '../../database/test/support/engines.ts';
import { openApp, writeManifest } from './support/app.ts';

let postgres;
let database;

beforeAll(async () => {
  postgres = await startEngine('postgres');
  database = await postgres.createDatabase('orders');
});
afterAll(() => postgres?.stop());

async function open(databaseUrl, variables) {
  const { project, stop } = await startOrders(databaseUrl, variables);
  onTestFinished(stop);
  const folder = tempProject();
  writeManifest(folder, project, { root: ORDERS_ROOT });
  const app = await openApp(folder, ORDERS_ROOT);
  onTestFinished(app.close);
  return { ...app, project };
}

test.each([
  ['http/protobuf', 'none'],
  ['http/json', 'gzip'],
])("the Node SDK's spans are read from %s, with compression %s", async (protocol, compression) => {
  const app = await open(database.url, {
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
    OTEL_EXPORTER_OTLP_COMPRESSION: compression,
  });
  await app.test('newtab', '/');
  await app.test('fill', { Customer: `ZZ_E2E ${protocol}` });
  expect(await app.trace('POST', 'press', 'Order')).toEqual([
    'POST /orders 303 route /orders, 5 queries',
    'insert orders',
    '×4 select products by id',
  ]);
  expect(await app.trace('GET', 'goto', '/average')).toEqual([
    'GET /average 500 route /average, 0 queries',
    `threw RangeError: There is no order to average ${app.at('app.cjs', 'RangeError')}`,
  ]);
});

test('a span with a code location gives its line, and the receiver refuses what is no export', async () => {
  const app = await open(`sqlite:${join(tempProject(), 'orders.db')}`);
  await app.test('newtab', '/');
  const endpoint = `http://127.0.0.1:${app.project.otlp_port}`;
  const post = async (path, type, body) =>
    (await fetch(endpoint + path, { method: 'POST', headers: { 'content-type': type }, body })).status;
  expect(await post('/v1/traces', 'application/json', '{"resourceSpans": 1}')).toBe(400);
  expect(await post('/v1/traces', 'application/x-protobuf', 'not protobuf')).toBe(400);
  expect(await post('/v1/traces', 'text/plain', '{}')).toBe(415);
  expect(await post('/v1/metrics', 'application/json', '{}')).toBe(200);
  expect(await post('/', 'application/json', '{}')).toBe(404);

  await app.test('fill', { Customer: 'ZZ_E2E Bakery' });
  expect((await app.trace('POST', 'press', 'Order')).slice(1)).toEqual([
    `insert orders ${app.at('app.cjs', 'INSERT')}`,
    `×4 select products by id ${app.at('app.cjs', 'SELECT price')} (N+1)`,
  ]);
});

test('a request that was not tagged is listed with the reason', async () => {
  const app = await open(`sqlite:${join(tempProject(), 'orders.db')}`);
  await app.test('newtab', '/');
  const send = "(event) => { event.preventDefault(); navigator.sendBeacon('/average') }";
  await app.test('evaluate', `void (document.querySelector('button').onclick = ${send})`);
  const answer = await app.test('trace', 'press', 'Order');
  expect(answer).toMatch(/^POST \S+\/average \w+ not traced: only a page's loads/m);
});

test('a port that is taken is named, and the step still runs', async () => {
  const app = await open(database.url);
  const squatter = createServer((socket) => socket.destroy()).listen(app.project.otlp_port, '127.0.0.1');
  await once(squatter, 'listening');
  onTestFinished(() => void squatter.close());
  const answer = await app.test('newtab', '/');
  expect(answer).toContain('Order a hamper');
  expect(answer).toContain(`Not traced: project.otlp_port ${app.project.otlp_port} cannot be opened (EADDRINUSE)`);
});
