import { afterAll, beforeAll, expect, test } from 'vitest';
import { servePages } from '../support/browser.ts';
import { connect, tempProject } from '../support/index.ts';

let site;
let server;
beforeAll(async () => {
  site = await servePages({ '/': `<button onclick="window.open('/popup', '', 'width=400,height=300')">Open</button>` });
  const manifest = { project: { base_url: site.url }, browser: { launch: true } };
  server = await connect({ cwd: tempProject({ 'webscope.json': manifest }) });
  await server.call('test', { action: 'newtab' });
});
afterAll(() => Promise.all([server?.close(), site?.close()]));

test.each([
  ['window.close()', ['press', 'Done'], /^pressed "Done": the window closed$/],
  [
    "fetch('/save', { method: 'POST' }).then(() => window.close())",
    ['press', 'Done'],
    /POST \/save 200; the window closed$/,
  ],
  ['window.close()', ['key', 'Tab Enter'], /^pressed Tab Enter: the window closed$/],
])('a step that closes its own window says so: %s %j', async (script, [action, ...args], told) => {
  site.routes['/popup'] = `<button onclick="${script}">Done</button>`;
  const [, tab] = /new tab (\w+)/.exec((await server.call('test', { action: 'press', args: ['Open'] })).text);
  expect(await server.call('test', { action, args, tab })).toEqual({
    isError: false,
    text: expect.stringMatching(told),
  });
  expect((await server.call('test', { action: 'state' })).text).toContain('Open');
});
