import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { tempProject, writeFiles } from '../../../core/test/support/index.ts';
import { call, linesOf, openFacts, shop } from './support/shop.ts';

const methods = ['list', 'create', 'update', 'ship', 'remove', 'helper'];
const orders = `import db from 'db';\nclass Orders {\n${methods.map((name) => `  ${name}() {\n    return '${name}';\n  }\n\n`).join('')}}\n`;

async function openChanged(edits, facts = shop) {
  const repository = tempProject({
    '.gitignore': '.webscope',
    'my app/server/orders.js': orders,
    'my app/server/checkout.js': 'export function checkout() {\n  pay();\n  ship();\n}\n',
    'my app/web/Table.vue': '<table />',
    'my app/.webscope/flows/buy.json': {
      format: 1,
      steps: [{ action: 'newtab', args: ['/'], caused: { url: '/', requests: ['POST /api/orders 201'] } }],
    },
    'my app/.webscope/flows/browse.json': `\uFEFF${JSON.stringify({ format: 1, steps: [{ action: 'newtab', args: ['/people'], caused: { url: '/people', requests: ['GET /api/people 200'] } }] })}`,
  });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.test', ...args], { cwd: repository });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'Start');
  const root = `${repository}/my app`;
  writeFiles(root, edits);
  return openFacts(facts, { root });
}

test('a change inside one handler touches that endpoint alone, and an import none', async () => {
  const app = await openChanged({
    'server/orders.js': orders.replace("'ship'", "'send'").replace("'db'", "'sql'"),
    'notes é.md': '',
  });
  expect(await linesOf(app.run('changed'))).toMatchInlineSnapshot(`
    [
      "2 files changed since HEAD: 1 endpoint, 1 screen, 0 flows",
      "POST /api/orders/{id}/ship Orders.ship server/orders.js:15",
      "screen /orders web/OrderList.vue:1",
      "tied to nothing: notes é.md",
    ]
  `);
});

test('a change in a helper touches every handler of its class', async () => {
  const app = await openChanged({ 'server/orders.js': orders.replace("'helper'", '1') });
  expect((await linesOf(app.run('changed')))[0]).toBe('1 file changed since HEAD: 5 endpoints, 2 screens, 1 flow');
});

test('a line deleted from a service, and a changed component, reach their flows', async () => {
  const app = await openChanged({
    'server/checkout.js': 'export function checkout() {\n  pay();\n}\n',
    'web/Table.vue': '<div />',
    '.webscope/flows/torn.json': '',
  });
  expect(await linesOf(app.run('changed'))).toMatchInlineSnapshot(`
    [
      "2 files changed since HEAD: 1 endpoint, 2 screens, 2 flows, 1 unresolved",
      "POST /api/orders Orders.create server/orders.js:7",
      "screen /orders web/OrderList.vue:1",
      "screen /people web/People.vue:1",
      "flow browse",
      "flow buy",
      "unresolved (1):",
      "  .webscope/flows/torn.json:1 this flow is damaged, so restore it or record it again: not valid JSON: value expected on line 1.",
    ]
  `);
});

test('a ref stays a ref', async () => {
  const app = await openChanged({});
  expect((await app.run('changed')).text).toBe('Nothing changed since HEAD.');
  expect(await app.run('changed', '--output=x')).toMatchObject({
    isError: true,
    text: expect.stringContaining('git cannot compare with'),
  });
});

test.each(['ship', 'remove'])('a screen whose call may go to the changed %s is marked as a guess', async (name) => {
  const app = await openChanged(
    { 'server/orders.js': orders.replace(`'${name}'`, "'other'") },
    {
      ...shop,
      route: [
        { ...shop.route[3], path: '/api/orders/{step}' },
        { ...shop.route[4], method: 'POST', path: '/api/orders/purge' },
      ],
      call: [call('POST /api/orders/{action} web/api.js:3', ['web/OrderList.vue'])],
    },
  );
  expect((await linesOf(app.run('changed'))).slice(2)).toEqual([
    'screen /orders web/OrderList.vue:1 (a guess)',
    'unresolved (1):',
    '  web/api.js:3 POST /api/orders/{action}: /api/orders/{step} is a guess, it may be /api/orders/purge',
  ]);
});
