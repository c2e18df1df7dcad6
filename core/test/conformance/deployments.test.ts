// Apps as people run them: behind a login, with roles, an API elsewhere and tenants.
import { expect, onTestFinished, test } from 'vitest';
import { accounts, startApp } from '../../../fixtures/ui/app.ts';
import { connectTo, testRows } from './support.ts';

const cycle = { open: 'New product', fields: { Name: 'ZZ_E2E Saw', Price: 3, Category: 'Toys' }, edit: { Price: 4 } };

async function open(options, manifestFor) {
  const app = await startApp({ library: 'aria', rows: 2, ...options });
  onTestFinished(() => app.close());
  const tab = await connectTo(app.url, manifestFor(app));
  onTestFinished(() => tab.close());
  return { app, tab };
}

const signIn = (role) => [
  ['goto', '/login'],
  ['fill', { Email: accounts[role].email, Password: `env:${role.toUpperCase()}` }],
  ['press', 'Sign in'],
];

test('two roles behind a login, with the API on another port', async () => {
  const { app, tab } = await open({ login: true, separateApi: true }, ({ apiUrl }) => ({
    project: { origins: [apiUrl], logins: { admin: signIn('admin'), viewer: signIn('viewer') } },
    env: { ADMIN: accounts.admin.password, VIEWER: accounts.viewer.password },
  }));
  await tab.say('newtab', '/products');
  expect(await tab.lines('crud', cycle)).toEqual(['UNSURE crud', expect.stringContaining('landed on a login page')]);

  await tab.say('newtab', '/products', { as: 'viewer' });
  expect(await tab.lines('crud', cycle)).toEqual([
    'UNSURE crud',
    expect.stringMatching(/^\? create: POST \S+ 403; notice "You are not allowed/),
  ]);

  await tab.say('newtab', '/products', { as: 'admin' });
  expect(await tab.say('crud', cycle)).toMatch(/^PASS/);
  expect(await tab.say('matrix', { open: cycle.open, fields: cycle.fields, only: ['Category'] })).toContain(
    'Category|form+server|',
  );
  expect(
    app.writes.filter(({ path }) => path !== '/login').map(({ role, method, status }) => `${role} ${method} ${status}`),
  ).toEqual([
    'viewer POST 403',
    ...['POST 201', 'PUT 200', 'DELETE 204', 'POST 201', 'DELETE 204', 'POST 422'].map((write) => `admin ${write}`),
  ]);
  expect(testRows(app)).toEqual([]);
});

test('a tenant on a subdomain', async () => {
  const { app, tab } = await open({}, ({ tenantUrl }) => ({ project: { origins: [tenantUrl('*')] } }));
  await tab.say('newtab', `${app.tenantUrl('acme')}/products`);
  expect(await tab.say('crud', cycle)).toMatch(/^PASS/);
  expect(app.writes.map(({ tenant, method }) => `${tenant} ${method}`)).toEqual([
    'acme POST',
    'acme PUT',
    'acme DELETE',
  ]);
});
