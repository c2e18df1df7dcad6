import { expect, test } from 'vitest';
import { useScratchPage } from '../support/scratch-page.ts';

const wire = {
  name: 'wire',
  apiVersion: 1,
  requests: {
    csrf: [{ header: 'X-Seal', field: 'seal' }],
    operationOf: ({ url, sent }) =>
      url.endsWith('/wire')
        ? {
            name: sent.call,
            shown: sent.args,
            shownReply: (reply) => reply.said,
            errorsIn: (reply) => reply.faults ?? [],
          }
        : undefined,
  },
};
const page = useScratchPage({ plugins: [wire] });
const answer = (status, body) => (_, response) => response.writeHead(status).end(JSON.stringify(body));
const script = (source) => (_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(source);
const post = (url, body) => `fetch('${url}', { method: 'POST', body: JSON.stringify(${body}) })`;

test("a beacon and a new worker's first request are the step's own, and a service worker still starts", async () => {
  page.site.routes['/worker.js'] = script(post('/broken', '{}'));
  page.site.routes['/idle/service.js'] = script('');
  page.site.routes['/broken'] = answer(500);
  await page.show(`<button onclick="navigator.sendBeacon('/draft', 'Kit')">Keep</button>
    <button onclick="new Worker('/worker.js')">Sync</button>`);
  expect(await page.say('press', 'Keep')).toBe('pressed "Keep": POST /draft 200');
  await page.say('press', 'Sync');
  await expect.poll(() => page.say('network', '/broken'), { timeout: 30_000 }).toMatch(/^1 request\nPOST \/broken 500/);
  const starting = `const { installing: worker } = await navigator.serviceWorker.register('/idle/service.js');
    await new Promise((resolve) => { worker.onstatechange = resolve; }); return 'started'`;
  expect(await page.say('evaluate', starting)).toMatch(/^"?started/);
});

test('a save that is left to a service worker is not said to be unsent', async () => {
  page.site.routes['/outbox/service.js'] = script(
    `onactivate = () => clients.claim(); onmessage = () => ${post('/letters', '{}')}`,
  );
  page.site.routes['/outbox/'] = `<p id="said"></p>
    <form onsubmit="navigator.serviceWorker.controller.postMessage(1); return false"><button>Save</button></form>
    <script>navigator.serviceWorker.oncontrollerchange = () => { said.textContent = 'controlled'; };
    navigator.serviceWorker.register('service.js')</script>`;
  await page.show('');
  await page.say('steps', ['goto', '/outbox/'], ['wait', 'controlled']);
  expect(await page.say('press', 'Save')).toContain("no request sent by the page (its service worker's are not seen)");
  await expect.poll(() => page.site.received.length, { timeout: 30_000 }).toBe(1);
});

test('a guard holds the write of a worker that was running before it', async () => {
  page.site.routes['/deleting.js'] = script(
    "onmessage = () => fetch('/notes/1', { method: 'DELETE' }).catch(() => {}).then(() => postMessage('done')); postMessage('ready')",
  );
  await page.show(`<p id="said"></p><button onclick="worker.postMessage(1)">New note</button>
    <script>const worker = new Worker('/deleting.js'); worker.onmessage = ({ data }) => { said.textContent = data; }</script>`);
  await page.say('wait', 'ready');
  await page.run('inventory', 'New note');
  await page.say('wait', 'done');
  expect(page.site.received).toEqual([]);
});

test("a pack's hook names a request, shortens its bodies and finds its errors, all masked", async () => {
  page.site.routes['/wire'] = answer(200, { state: 'bulk', said: { token: 'abc' }, faults: ['Too late'] });
  await page.show(
    `<button onclick="${post('/wire', "{ call: 'Cart.add', state: 'bulk', args: { password: 'hunter22' } }")}">Add</button>`,
  );
  expect((await page.say('observe', 'press', 'Add')).replace(/ \d+ ms/, '').split('\n')).toEqual([
    'pressed "Add": POST /wire Cart.add 200 with error "Too late"; no message shown',
    'POST /wire Cart.add 200 with error "Too late"',
    '  sent {"password":"••••"}',
    '  got {"token":"••••"}',
  ]);
});

test.each([
  ['<input type="hidden" name="seal" value="abc">', 'x-seal'],
  ['<input type="hidden" name="csrfmiddlewaretoken" value="abc">', 'x-csrftoken'],
  [
    '<input type="hidden" name="reset_token" value="no"><input type="hidden" name="_token" value="abc">',
    'x-csrf-token',
  ],
  ['<input type="hidden" name="authenticity_token" value="abc">', 'x-csrf-token'],
  ['<input name="api_token" value="typed"><input type="hidden" name="form_token" value="abc">', 'x-csrf-token'],
  ['<meta name="csrf-param" content="authenticity_token"><meta name="csrf-token" content="abc">', 'x-csrf-token'],
  ['<script>document.cookie = "csrftoken=abc; path=" + location.pathname</script>', 'x-csrftoken'],
  ['<script>document.cookie = "XSRF-TOKEN=a%62c; path=" + location.pathname</script>', 'x-xsrf-token'],
  ['<script>document.cookie = "XSRF-TOKEN=abc; path=" + location.pathname</script>', 'x-xsrftoken'],
  ['<meta name="csp-nonce" content="no"><input type="hidden" name="formToken" value="abc">', 'x-csrf-token'],
])('request finds the token in %s', async (html, header) => {
  page.site.routes['/sealed'] = ({ headers }, response) => response.end(headers[header]);
  await page.show(html);
  expect(await page.say('request', 'POST /sealed', {})).toBe('POST /sealed 200\nabc');
});

test('pictures and reads that went well are left out, and a write keeps its query', async () => {
  page.site.routes['/gone.png'] = answer(404);
  page.site.routes['/stats'] = answer(500);
  const save = post('/?controller=Task&action=save&csrf_token=0a1b2c3d4e5f', '{}');
  await page.show(`<button onclick="new Image().src = '/gone.png'; ${save}; fetch('/list'); fetch('/stats')">Save</button>
    <button onclick="fetch('/list')">Search</button>`);
  expect(await page.say('press', 'Save')).toBe(
    'pressed "Save": POST /?controller=Task&action=save&csrf_token=•••• 200, GET /stats 500; no message shown',
  );
  expect(await page.say('press', 'Search')).toBe('pressed "Search": GET /list 200');
});

test('a short animation is sped up, and one that times an Undo is not', async () => {
  await page.show(`<style>@keyframes shrink { to { width: 0 } }</style><p id="bar"></p><p id="toast"></p>
    <button onclick="bar.style.animation = 'shrink 600s'; window.fade = toast.animate({ opacity: [0, 1] }, 1400)">Remove</button>`);
  await page.say('press', 'Remove');
  expect(await page.say('evaluate', '[bar.getAnimations()[0].playbackRate, fade.playbackRate]')).toBe('[1,20]');
});
