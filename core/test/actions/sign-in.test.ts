import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { definePlugin } from 'webscope/plugin';
import { withPlaywright } from '../flows/support.ts';
import { drive, servePages } from '../support/browser.ts';

const PASSWORD = 'tr0ub4dor & three';
const FIELDS =
  '<label>Email <input name="user"></label><label>Password <input name="password" type="password"></label>';
const form = (inside, action = '/session') => `<form method="post" action="${action}">${inside}</form>`;
const SIGN_IN = form(`${FIELDS}<button>Sign in</button>`);

const pack = definePlugin({
  name: 'office',
  apiVersion: 1,
  facts: { route: () => [{ method: 'GET', path: '/staff/door/log-on', handler: 'door', file: 'app.ts', line: 1 }] },
  actions: {
    twice: {
      description: 'Runs an action again, however it ended',
      run: async ({ runAction }, [action, ...args]) => (await runAction(action, args)) && runAction(action, args),
    },
  },
});

let app;
let other;
let tab;
let sessions;
let users = 0;

const html = (response, body, status = 200) =>
  response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(`<!doctype html>${body}`);
const redirect = (location) => (_, response) => response.writeHead(302, { location }).end();
/** The orders for those who are signed in; a page or a handler for the others. */
const guarded = (otherwise) => (request, response) => {
  const user = sessions.get(request.headers.cookie);
  if (user) return html(response, `<h1>Orders of ${user}</h1>`);
  return typeof otherwise === 'function' ? otherwise(request, response) : html(response, otherwise);
};
const forbidden = (_, response) => html(response, 'Forbidden', 403);
const someone = (password = PASSWORD) => ({ as: { user: `ann${++users}@example.test`, password } });
const sent = () => app.received.map(({ path, body }) => [path, Object.fromEntries(new URLSearchParams(body))]);
const visit = (role, path = '/orders') => tab.run('steps', ['newtab', path, role], ['read'], ['closetab']);

beforeAll(async () => {
  [app, other] = await Promise.all([servePages(), servePages({ '/login': SIGN_IN })]);
  tab = await drive(app.url, {
    project: { origins: ['*'], logins: { clerk: { user: 'clerk', password: 'env:CLERK_PASSWORD' } } },
    allowed_env: ['CLERK_PASSWORD'],
    env: { CLERK_PASSWORD: PASSWORD },
    plugins: [pack],
  });
});

beforeEach(() => {
  sessions = new Map();
  app.received.length = 0;
  for (const path of Object.keys(app.routes)) delete app.routes[path];
  app.routes['/session'] = (_, response, body) => {
    const { user, password } = Object.fromEntries(new URLSearchParams(body));
    if (password !== PASSWORD) return html(response, `<p>No account has the password ${password}.</p>${SIGN_IN}`);
    const cookie = `session=${crypto.randomUUID()}`;
    sessions.set(cookie, user);
    response.writeHead(302, { 'set-cookie': cookie, location: '/home' }).end();
  };
  app.routes['/home'] = '<h1>Home</h1>';
});

afterAll(() => Promise.all([tab.close(), app.close(), other.close()]));

const SIGN_UP = form(`<h2>Join us</h2>${FIELDS}<button>Create account</button>`, '/register');
const BY_SCRIPT = `${FIELDS}<button>Show</button><button onclick="send()">Anmelden</button><button>Mit Google anmelden</button>`;

test.each([
  ['a redirect', { '/orders': guarded(redirect('/gate')), '/gate': form(`${FIELDS}<button>Continue</button>`) }],
  ['a link', { '/orders': guarded('<a href="/gate">Log in</a>'), '/gate': SIGN_IN }],
  [
    'a button that opens a dialog',
    { '/orders': guarded(`<button onclick="box.showModal()">Sign in</button><dialog id="box">${SIGN_IN}</dialog>`) },
  ],
  ["a pack's route", { '/orders': guarded(forbidden), '/staff/door/log-on': SIGN_IN }],
  ['a usual path', { '/orders': guarded(forbidden), '/login': SIGN_IN }],
  [
    'a banner that covers its button',
    { '/orders': guarded(`${SIGN_IN}<p style="position: fixed; inset: 0; margin: 0">We use cookies</p>`) },
  ],
  ['a page that also signs up', { '/orders': guarded(redirect('/gate')), '/gate': SIGN_UP + SIGN_IN }],
  [
    'a page that draws it late, with no form element',
    {
      '/orders': guarded(`<body><script>
        setTimeout(() => { document.body.innerHTML = ${JSON.stringify(BY_SCRIPT)}; }, 900);
        const send = () => fetch('/session', {
          method: 'POST',
          body: new URLSearchParams([...document.querySelectorAll('input')].map(({ name, value }) => [name, value])),
        }).then(() => { document.body.innerHTML = '<h1>Willkommen</h1>'; });
      </script>`),
    },
  ],
])('the form is found through %s, and sent once', async (_, routes) => {
  Object.assign(app.routes, routes);
  const role = someone();
  for (let visits = 0; visits < 2; visits++) expect((await visit(role)).text).toContain(`Orders of ${role.as.user}`);
  expect(sent()).toEqual([['/session', role.as]]);
});

test('the user and the password may be asked for one after the other', async () => {
  Object.assign(app.routes, {
    '/orders': guarded(redirect('/login')),
    '/login': form('<label>Email <input name="user"></label><button>Next</button>', '/second'),
    '/second': (_, response, body) =>
      html(
        response,
        form(`<input type="hidden" name="user" value="${new URLSearchParams(body).get('user')}">
          <label>Password <input name="password" type="password"></label><button>Continue</button>`),
      ),
  });
  expect((await visit({ as: 'clerk' })).text).toContain('Orders of clerk');
  expect(sent()).toEqual([
    ['/second', { user: 'clerk' }],
    ['/session', { user: 'clerk', password: PASSWORD }],
  ]);
});

test('a session that has run out is renewed, also on a page that anyone may see', async () => {
  Object.assign(app.routes, { '/orders': guarded('<a href="/gate">Log in</a>'), '/gate': SIGN_IN });
  const role = someone();
  await visit(role);
  sessions.clear();
  expect((await visit(role)).text).toContain(`Orders of ${role.as.user}`);
  expect(sent()).toHaveLength(2);
});

test("a wrong password is tried once in a call, and the answer has the page's error without it", async () => {
  app.routes['/orders'] = guarded(SIGN_IN);
  const role = someone('not-the-one-7');
  expect(await tab.run('twice', 'newtab', '/orders', role)).toMatchObject({
    isError: true,
    text: `Signing in as ${role.as.user} failed: the app refused it. It says "No account has the password ••••.".`,
  });
  expect(sent()).toEqual([['/session', role.as]]);
});

test.each([
  ['redirects to', () => redirect(`${other.url}/login`)],
  ['posts to', () => form(`${FIELDS}<button>Sign in</button>`, `${other.url}/session`)],
])('another site that the app %s does not get the password', async (_, page) => {
  app.routes['/orders'] = guarded(page());
  expect((await visit(someone())).text).toContain(`the app signs in at ${other.url}, and the password is given only`);
  expect([...app.received, ...other.received]).toEqual([]);
});

test.each([
  ['signs up, and offers to sign in instead', `${FIELDS}<button>Join and register</button><button>Sign in</button>`],
  ['signs up under a plain button', `<h1>Create your account</h1>${form(`${FIELDS}<button>Continue</button>`)}`],
  [
    'changes a password',
    `<h1>Choose a password</h1>${form('<label>Password <input type="password"></label><button>Submit</button>')}`,
  ],
])('a form that %s is left alone', async (_, page) => {
  const missing = (_, response) => html(response, 'Not found', 404);
  const usual = ['staff/door/log-on', 'login', 'signin', 'sign-in', 'accounts/login', 'users/sign_in', 'user/login'];
  for (const path of [...usual, 'auth/login', 'admin/login']) app.routes[`/${path}`] = missing;
  Object.assign(app.routes, { '/orders': redirect('/gate'), '/gate': page });
  expect((await visit(someone())).text).toContain('there is no sign-in form at /orders, /staff/door/log-on, /login');
  expect(sent()).toEqual([]);
});

test('a flow with an inline role replays, and neither it nor its spec holds the password', async () => {
  Object.assign(app.routes, { '/orders': guarded(redirect('/login')), '/login': SIGN_IN });
  const role = someone();
  await tab.say('record', 'start', 'orders');
  await tab.say('steps', ['newtab', '/orders', role], ['expect', `Orders of ${role.as.user}`], ['closetab']);
  await tab.say('record', 'stop');
  sessions.clear();
  expect(await tab.say('replay', 'orders')).toMatch(/^PASS/);
  await tab.say('export', 'orders');
  for (const file of ['flows/orders.json', 'playwright/orders.spec.mjs']) {
    const text = readFileSync(join(tab.root, '.webscope', file), 'utf8');
    expect(text).toContain('"env:CLERK_PASSWORD"');
    expect(text).not.toContain('tr0ub4dor');
  }
  expect(await withPlaywright(tab.root)('orders', { CLERK_PASSWORD: PASSWORD })).toBe('passed');
});
