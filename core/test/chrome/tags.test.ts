import { afterAll, beforeAll, expect, test } from 'vitest';
import { definePlugin } from 'webscope/plugin';
import { drive, servePages } from '../support/browser.ts';

const arrived = [];
let issued = 0;
let isOn = true;
let site;
let api;
let app;

const note = (reply) => (request, response) => {
  arrived.push({ line: `${request.method} ${request.url}`, headers: request.headers });
  reply(response, request);
};
const plugin = definePlugin({
  name: 'tagger',
  apiVersion: 1,
  tracer: async () => (isOn ? () => ({ headers: { 'x-tag': String(++issued) }, trace: traceOf(issued) }) : undefined),
  actions: {
    tags: {
      description: 'The tag of each request',
      async run({ page }) {
        const requests = await page.requests();
        return (await Promise.all(requests.map(async ({ trace }) => (await trace?.())?.handler ?? 'none'))).join(' ');
      },
    },
  },
});
const traceOf = (tag) => async () => ({
  handler: String(tag),
  exceptions: [{ type: 'Oops', message: 'no stock', frames: [{ file: 'shop.php', line: 7 }] }],
});

beforeAll(async () => {
  api = await servePages({
    '/open': note((response) => response.setHeader('access-control-allow-origin', '*').end('read')),
    '/closed': note((response) => response.end('hidden')),
  });
  const form = '<form method="post" action="/form"><input name="a" value="é"><button>Send</button></form>';
  site = await servePages({
    '/form': note((response, { method }) =>
      method === 'POST'
        ? response.writeHead(303, { location: '/form' }).end()
        : response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'set-cookie': 'seen=1' }).end(form),
    ),
    '/broken': (_, response) => response.writeHead(500).end('{}'),
  });
  app = await drive(site.url, { plugins: [plugin] });
  await app.say('newtab', '/form');
});
afterAll(() => Promise.all([app.close(), site.close(), api.close()]));

test('each hop of a redirect has its own tag, and nothing else about a request changes', async () => {
  await app.say('press', 'Send');
  expect(await app.say('tags')).toBe(arrived.map(({ headers }) => headers['x-tag']).join(' '));
  expect(arrived.map(({ headers }) => headers['x-tag'])).toEqual(['1', '2', '3']);

  isOn = false;
  await app.say('press', 'Send');
  isOn = true;
  const [, post, get, ...untagged] = arrived.map(({ headers }) => headers);
  expect(untagged).toEqual([post, get].map((headers) => ({ ...headers, 'x-tag': undefined })));
  expect(site.received.map(({ body }) => body)).toEqual(['a=%C3%A9', 'a=%C3%A9']);
});

test('a tagged call to another origin needs no preflight, and CORS still decides what the page reads', async () => {
  const read = (path) => app.say('evaluate', `fetch("${api.url}${path}").then((r) => r.text(), () => "blocked")`);
  expect(await read('/open')).toContain('read');
  expect(await read('/closed')).toContain('blocked');
  expect(arrived.slice(-2).map(({ line, headers }) => [line, 'x-tag' in headers])).toEqual([
    ['GET /open', true],
    ['GET /closed', true],
  ]);
  expect(api.received).toEqual([]);
});

test('a server error carries its exception and line', async () => {
  site.routes['/page'] = `<button onclick="fetch('/broken')">Load</button>`;
  await app.say('goto', '/page');
  expect((await app.run('press', 'Load')).text).toContain('GET /broken 500 (Oops: no stock shop.php:7)');
});
