import { expect, test } from 'vitest';
import { servePages } from '../support/browser.ts';
import { failure, saveButton, useScratchPage } from '../support/scratch-page.ts';

const page = useScratchPage({ project: { origins: ['http://127.0.0.1:*'] } });
const withoutTimes = (text) => text.replace(/ \d+ ms/g, '');

test('a stream, a long poll and a clock leave nothing pending, and are not taken for an effect', async () => {
  page.site.routes['/live'] = (_, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: 1\n\n');
  page.site.routes['/hold'] = () => {};
  await page.show(`<p id="clock"></p>${saveButton("''")}<button>Dead</button>
    <script>new EventSource('/live'); fetch('/hold'); setInterval(() => { clock.textContent = Date.now(); }, 10)</script>`);
  expect(await page.say('press', 'Save')).toBe('pressed "Save": POST /save 200');
  expect(await page.say('press', 'Dead')).toBe('pressed "Dead": no effect seen');
});

test('a request that outlasts the step is said to be pending', async () => {
  page.site.routes['/slow'] = () => {};
  await page.show(`<button onclick="fetch('/slow', { method: 'POST' })">Save</button>`);
  expect(await page.say('press', 'Save')).toBe('pressed "Save": POST /slow pending');
});

test.each([
  ['is waited for', 1000],
  ['and ends there has its reply drawn', 0],
])('a request that begins while the settled page is being read %s', async (_, ms) => {
  page.site.routes['/late'] = (_, response) => setTimeout(() => response.end(), ms);
  // A sandboxed frame has a process of its own: while it is busy the page runs on, but cannot be read to the end.
  await page.show(`<iframe sandbox="allow-scripts" srcdoc="<script>
      onmessage = () => { for (const end = Date.now() + 800; Date.now() < end; ); }</script>"></iframe>
    <button onclick="frames[0].postMessage('', '*'); setTimeout(() => fetch('/late', { method: 'POST' }).then(() => ask.showModal()), 400)">Save</button>
    <dialog id="ask">Sure?</dialog>`);
  expect(await page.say('press', 'Save')).toMatch(/^pressed "Save": POST \/late 200; .*"Sure\?"/);
});

test('the step after a debounced search waits for its target', async () => {
  await page.show(`<input aria-label="Search" oninput="clearTimeout(this.t); this.t = setTimeout(() => { found.hidden = false; }, 700)">
    <div id="found" hidden>${saveButton("'late'")}</div>`);
  await page.say('steps', ['fill', { Search: 'x' }], ['press', 'Save']);
  expect(page.sent()).toEqual(['late']);
});

test('network, payloads and observe show requests across reloads, form posts too', async () => {
  page.site.routes['/form'] = (_, response) => response.writeHead(303, { location: '/' }).end();
  page.site.routes['/refuse'] = (_, response) => response.writeHead(422).end('{"error":"no","token":"abc"}');
  await page.show(`<button onclick="console.warn('careful'); fetch('/refuse', { method: 'PUT', body: '{&quot;n&quot;:1}' })">Try</button>
    <form method="post" action="/form" enctype="multipart/form-data"><input type="hidden" name="_token" value="t0ken"><input name="q" value="é"><button>Send</button></form>`);
  expect(withoutTimes(await page.say('observe', 'press', 'Try')).split('\n')).toEqual([
    'pressed "Try": PUT /refuse 422; no message shown',
    'PUT /refuse 422',
    '  sent {"n":1}',
    '  got {"error":"no","token":"••••"}',
    'warning: careful',
    expect.stringMatching(/^error: Failed to load resource/),
  ]);
  expect(await page.say('press', 'Send')).toBe('pressed "Send": POST /form 303, GET / 200; now at /');
  expect(withoutTimes(await page.say('payloads', '/form'))).toBe(
    '1 request\nPOST /form 303\n  sent {"_token":"••••","q":"é"}',
  );
  expect(withoutTimes(await page.say('payloads', 'put'))).toContain('got {"error":"no"');
  expect(await page.say('network', '422')).toMatch(/^1 request\nPUT \/refuse 422 \d+ ms$/);
});

const reporter = (
  url,
) => `<p id="out"></p><button onclick="fetch('${url}', { method: 'POST', credentials: 'include', headers: { 'x-custom': '1' } })
  .then(async (reply) => reply.status + ' ' + await reply.text(), () => 'offline').then((text) => { out.textContent = text; })">Go</button>`;

test('simulate answers for one call only, and says when nothing matched', async () => {
  await page.show(reporter('/api/items/3'));
  expect(await page.say('simulate', 'POST /api/items/{id}', { status: 403, body: 'No' }, 'press', 'Go')).toBe(
    'pressed "Go": POST /api/items/3 403 (simulated); shows "403 No"',
  );
  expect(await page.say('read', 'css=#out')).toBe('css=#out="403 No"');
  expect(await page.say('simulate', '/api/*', 0, 'press', 'Go')).toBe(
    'pressed "Go": POST /api/items/3 failed (ERR_CONNECTION_RESET) (simulated); shows "offline"',
  );
  expect((await page.run('simulate', '/api/*', 500, 'press', 'Gone')).isError).toBe(true);
  expect(page.site.received).toEqual([]);
  expect(await page.run('simulate', 'POST /api/items', 500, 'press', 'Go')).toEqual(
    failure(
      'UNSURE Nothing matched POST /api/items, so nothing was simulated.\npressed "Go": POST /api/items/3 200',
      'UNSURE',
    ),
  );
});

test('a simulated reply from another origin passes the preflight', async () => {
  const api = await servePages();
  await page.show(reporter(`${api.url}/items`));
  await page.say('simulate', 'POST /items', { status: 409, body: { a: 1 } }, 'press', 'Go');
  expect(await page.say('expect', '409 {"a":1}')).toMatch(/^PASS/);
  expect(api.received).toEqual([]);
  await api.close();
});

test('simulate catches what a service worker would have fetched', async () => {
  page.site.routes['/worker/sw.js'] = (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/javascript' })
      .end('onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))');
  page.site.routes['/worker/'] =
    `${reporter('/items')}<script>navigator.serviceWorker.oncontrollerchange = () => { out.textContent = 'controlled'; }; navigator.serviceWorker.register('sw.js')</script>`;
  await page.show('');
  await page.say('steps', ['goto', '/worker/'], ['wait', 'controlled']);
  expect(await page.say('simulate', '/items', 503, 'press', 'Go')).toContain('POST /items 503 (simulated); shows "503');
  expect(page.site.received).toEqual([]);
});

test("request carries the tab's cookies and CSRF token, and stays inside the app", async () => {
  page.site.routes['/guarded'] = ({ headers }, response, body) =>
    response.writeHead(headers['x-csrf-token'] === 'abc' && headers.cookie === 'who=ada' ? 422 : 419).end(body);
  await page.show(`<meta name="csrf-token" content="abc"><script>document.cookie = 'who=ada'</script>`);
  expect(await page.say('request', 'PUT /guarded', { price: -1 })).toBe('PUT /guarded 422\n{"price":-1}');
  expect((await page.run('request', `GET http://localhost:${page.site.port}/`)).text).toMatch(/is outside the app/);
});

test("request repeats the credentials among the page's own headers, and no other", async () => {
  page.site.routes['/named'] = ({ headers }, response) =>
    response.end(['apikey', 'x-auth', 'x-tenant', 'x-idempotency-key'].filter((name) => headers[name]).join(' '));
  await page.show('');
  const headers = "{ apikey: 'a', 'x-auth': 'b', 'x-tenant': 'c', 'x-idempotency-key': 'd' }";
  await page.say('evaluate', `fetch('/named', { headers: ${headers} }).then((reply) => reply.text())`);
  expect(await page.say('request', 'GET /named')).toBe('GET /named 200\napikey x-auth x-tenant');
});

test('evaluate gives JSON for expressions, promises and function bodies, and the message of an error', async () => {
  await page.show('<p class="x">Hi</p>');
  expect(await page.say('evaluate', 'const n = 2n; ({ n, at: new Date(0), p: document.querySelector("p") })')).toBe(
    '{"n":"2","at":"1970-01-01T00:00:00.000Z","p":"<p class=\\"x\\">Hi</p>"}',
  );
  expect(await page.say('evaluate', 'fetch("/x").then((reply) => reply.status)')).toBe('200\nGET /x 200');
  expect(await page.say('evaluate', 'return await Promise.resolve([typeof webscope])')).toBe('["undefined"]');
  expect(await page.run('evaluate', 'nope()')).toEqual(failure('ReferenceError: nope is not defined'));
});

test('expect and steps fail where the page differs', async () => {
  await page.show('<p>25 items</p><dl><dt>Total<dd>9.50</dl><label>Name <input value="Ada"></label>');
  expect(await page.say('read', 'Total', 'name')).toBe('Total="9.50"\nname="Ada"');
  expect(
    await page.say('expect', { text: '25 items', gone: 'Error', url: '/page', field: 'Name', value: 'Ada' }),
  ).toMatch(/^PASS/);
  expect(await page.run('expect', { field: 'Name', value: 'Bob', timeout: 0 })).toEqual(
    failure('FAIL Name is "Ada", not "Bob"', 'FAIL'),
  );
  expect(
    await page.run(
      'steps',
      ['wait', 'items'],
      ['expect', { text: '5 items', timeout: 0 }],
      ['fill', { Name: 'never' }],
    ),
  ).toEqual(
    failure(
      'FAIL at step 2 of 3 (expect)\n1. seen: "items"\n2. FAIL "5 items" is not on the page, which starts "25 items Total 9.50 Name"',
      'FAIL',
    ),
  );
  await page.show('<label>Password <input type="password"></label><button>Sign in</button>');
  expect(await page.run('expect', { gone: 'Error' })).toEqual(failure('UNSURE this is a login page', 'UNSURE'));
});

test('wrong actions and arguments say what was expected', async () => {
  expect(await page.run('pres', 'Save')).toEqual(failure('Unknown action "pres". Nearest: press. "help" lists them.'));
  expect((await page.run('fill', 'Name')).text).toMatch(/^Wrong args for fill \[\{label: value\}\]: /);
  expect((await page.run('simulate', '/x', 42, 'state')).text).toMatch(/^Wrong args for simulate /);
  expect(await page.say('help', 'row')).toMatch(/^row \[text, button or "#N"\] ✎: /);
});

test("help marks a plugin's check as it marks the host's", async () => {
  expect(await page.say('help', 'crud')).toContain('] ✎✓: ');
  expect(await page.say('help', 'verify')).toContain('] ✎✓: ');
});

test('expect does not find a word inside another, or a path inside a query', async () => {
  page.site.routes['/orders/12'] = '<p>Unsaved changes, inactive</p><p><b>Status</b><b>Paid</b> Ítems  sold 已保存</p>';
  await page.say('goto', '/orders/12?next=/products');
  const holds = async (wanted) => !(await page.run('expect', { ...wanted, timeout: 0 })).isError;
  for (const text of ['Saved', 'active']) expect(await holds({ text }), text).toBe(false);
  for (const text of ['unsaved change', 'Paid', 'items sold', '保存']) expect(await holds({ text }), text).toBe(true);
  for (const url of ['/products', '/orders/1']) expect(await holds({ url }), url).toBe(false);
  for (const url of ['/orders', '/orders/12', 'next=/products']) expect(await holds({ url }), url).toBe(true);
});

test('observe reports what happens outside a step', async () => {
  await page.show(`<script>
    setInterval(async () => {
      console.error('Tick');
      await (await fetch('/tick')).text();
    }, 200);
  </script>`);
  const { text } = await page.run('observe', 'wait', { text: 'Never', timeout: 1500 });
  expect(text).toMatch(/\nGET \/tick 200 \d+ ms\n.*\nerror: Tick/s);
});

test("a shared worker's script is not waited for", async () => {
  page.site.routes['/shared.js'] = (_, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end();
  expect(await page.show(`<h1>Inbox</h1><script>new SharedWorker('/shared.js')</script>`)).toBe('headings: Inbox');
});
