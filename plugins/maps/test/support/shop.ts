import { onTestFinished } from 'vitest';
import { definePlugin } from 'webscope/plugin';
import { openProject } from 'webscope/testing';
import { tempProject } from '../../../../core/test/support/index.ts';

export const place = (where) => ({ file: where.split(':')[0], line: Number(where.split(':')[1] ?? 1) });

export function route(text, more = {}) {
  const [method, path, handler, where] = text.split(' ');
  return { method, path, handler, ...place(where), ...more };
}

export function call(text, screens, more = {}) {
  const [method, path, where] = text.split(' ');
  return { method, path, ...place(where), screens, ...more };
}

export const column = (name, type, declaredType, more = {}) => ({
  name,
  type,
  declaredType,
  nullable: false,
  ...place('db/schema.js:2'),
  ...more,
});

/** The facts of a small shop, in no framework at all: the maps must need nothing else. */
export const shop = {
  stack: [{ name: 'Shopkit', version: '2.1', dir: 'server', entryPoints: ['server/routes.js'] }],
  route: [
    route('GET /api/orders Orders.list server/orders.js:3', { name: 'orders.list', middleware: ['auth', 'log'] }),
    route('POST /api/orders Orders.create server/orders.js:7'),
    route('PUT|PATCH /api/orders/{id} Orders.update server/orders.js:11', { name: 'orders.update' }),
    route('POST /api/orders/{id}/ship Orders.ship server/orders.js:15'),
    route('DELETE /api/orders/{id} Orders.remove server/orders.js:19'),
    route('GET /api/people People.list server/people.js:1', { assumed: 'API_PREFIX is /api' }),
    route('GET /{rest:path} shell server/shell.js:1'),
  ],
  screen: [
    { path: '/orders', ...place('web/OrderList.vue'), parts: ['web/Table.vue'] },
    { path: '/orders/:id', ...place('web/OrderEdit.vue') },
    { path: '/people', ...place('web/People.vue'), parts: ['web/Table.vue'] },
  ],
  call: [
    call('GET /api/orders web/api.js:1', ['web/OrderList.vue'], { via: ['load', 'list'] }),
    call('POST /api/orders web/api.js:2', ['web/OrderList.vue']),
    call('POST /api/orders/{id}/ship web/api.js:3', ['web/OrderList.vue']),
    call('GET /api/order-report web/api.js:4', ['web/OrderList.vue']),
    call('PATCH  web/OrderEdit.vue:9', ['web/OrderEdit.vue'], { routeName: 'orders.update' }),
    call('GET /api/people web/api.js:5', ['web/OrderEdit.vue', 'web/People.vue']),
  ],
  reach: [
    { ...place('server/orders.js:3'), services: [], models: ['shop.Order'], tables: [] },
    {
      ...place('server/orders.js:7'),
      services: [{ name: 'checkout', ...place('server/checkout.js:1') }],
      models: ['shop.Order'],
      tables: ['stock'],
    },
  ],
  model: [
    {
      name: 'shop.Order',
      table: 'orders',
      ...place('server/order.js:4'),
      casts: { total: 'money', label: 'text' },
      relations: [
        {
          name: 'buyer',
          kind: 'belongsTo',
          model: 'shop.Person',
          foreignKey: 'buyer_id',
          ...place('server/order.js:9'),
        },
      ],
      assignable: { only: ['note', 'total'] },
    },
  ],
  table: [
    {
      name: 'orders',
      ...place('db/schema.js:1'),
      columns: [
        column('id', 'integer', 'bigint'),
        column('note', 'string', 'varchar(20)', { length: 20, nullable: true }),
        column('total', 'decimal', 'decimal(5,2)', { precision: 5, scale: 2, default: '0' }),
        column('buyer_id', 'integer', 'int', { references: { table: 'people', column: 'id' } }),
      ],
      indexes: [{ columns: ['id'], unique: true, primary: true, ...place('db/schema.js:2') }],
    },
  ],
  rule: [
    {
      field: 'note',
      text: 'required|max:20',
      required: true,
      maxLength: 20,
      table: 'orders',
      ...place('server/rules.js:2'),
      handlers: [place('server/orders.js:7')],
    },
  ],
};

/** Opens a project whose one pack states these facts. A function is used as the provider itself. */
export async function openFacts(facts = shop, { root = tempProject(), ...manifest } = {}) {
  const providers = Object.entries(facts).map(([kind, stated]) => [
    kind,
    typeof stated === 'function' ? stated : () => stated,
  ]);
  const plugin = definePlugin({ name: 'stated', apiVersion: 1, facts: Object.fromEntries(providers) });
  const app = await openProject({ root, plugins: [plugin], ...manifest });
  onTestFinished(() => app.close());
  return app;
}

export const linesOf = async (answer) => (await answer).text.split('\n');
