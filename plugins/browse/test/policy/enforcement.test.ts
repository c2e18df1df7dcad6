import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { launchChrome } from '../../../../core/src/browser/chrome/launch.ts';
import { servePages } from '../../../../core/test/support/browser.ts';
import { AgentBrowser } from '../../src/library.ts';
import { failureOf, forgetConfiguredChrome, newBrowser, refOf } from '../support/library.ts';

const script = (source) => (_, response) => response.setHeader('content-type', 'text/javascript').end(source);

/** A server that notes whatever reaches it. */
async function serveWitness() {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push({ url: request.url, headers: request.headers });
    response.setHeader('content-type', 'text/html').end('Reached');
  });
  server.on('upgrade', (request, socket) => {
    seen.push({ url: request.url });
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  return { seen, host, url: `http://${host}`, close: () => server.close().closeAllConnections() };
}

let site;
let other;
beforeAll(async () => {
  other = await serveWitness();
  const tryIt = `fetch('${other.url}/from-worker', { mode: 'no-cors' }).then(() => 'reached', () => 'failed')`;
  site = await servePages({
    '/': 'Start',
    '/away': (_, response) => response.writeHead(302, { location: `${other.url}/landed` }).end(),
    '/worker.js': script(`${tryIt}.then(postMessage)`),
    '/shared.js': script(`const tried = ${tryIt}; onconnect = async ({ ports }) => ports[0].postMessage(await tried)`),
    '/service.js': script(`const tried = ${tryIt}; onmessage = async ({ source }) => source.postMessage(await tried)`),
    '/inner': `<img src="${other.url}/inner.png" onerror="parent.postMessage('failed', '*')">`,
    '/popup': `Popup <img src="${other.url}/popup.png">`,
  });
});
afterAll(() => Promise.all([site.close(), other.close()]));
beforeEach(() => {
  other.seen.length = 0;
});

describe.each(['a Chrome that it started', 'a Chrome that was running'])('in %s', (which) => {
  const isOwn = which.endsWith('started');
  let chrome;
  let browser;
  beforeAll(async () => {
    forgetConfiguredChrome();
    chrome = isOwn ? undefined : await launchChrome(process.env.WEBSCOPE_CHROME);
    if (chrome) process.env.WEBSCOPE_CDP = chrome.socketUrl;
    browser = new AgentBrowser({ timeout: 90_000, allowHosts: [site.url, `localhost:${site.port}`] });
    forgetConfiguredChrome();
  });
  afterAll(async () => {
    await browser.close();
    await chrome?.close();
  });
  const show = (html) => {
    site.routes['/page'] = html;
    return browser.navigate(`${site.url}/page`);
  };

  test('an address, a redirect, a batch and a replay are stopped, and the host is named', async () => {
    const blocked = expect.stringMatching(new RegExp(`^URL_BLOCKED: .*${other.host}`));
    await browser.navigate(site.url);
    expect(await failureOf(browser.navigate(other.url))).toEqual(blocked);
    expect(await failureOf(browser.navigate(`${site.url}/away`))).toEqual(blocked);
    const steps = [{ action: 'navigate', params: { url: other.url } }];
    for (const run of [await browser.batch(steps), await browser.replay(steps)])
      expect(run).toMatchObject({ completed: 0, steps: [{ code: 'URL_BLOCKED' }] });
    expect((await browser.snapshot()).view).toBe('Start');
    expect(other.seen).toEqual([]);
  });

  test('frames, pictures, styles, scripts and beacons are stopped', async () => {
    const { url } = other;
    const { meta } = await show(`<link rel="stylesheet" href="${url}/a.css"><script src="${url}/a.js"></script>
      <img src="${url}/a.png"><img src="/away"><iframe src="${url}/frame"></iframe>
      <script>navigator.sendBeacon('${url}/beacon'); window.told = new Promise((done) => onmessage = ({ data }) => done(data))</script>
      <iframe src="http://localhost:${site.port}/inner"></iframe>`);
    expect(await browser.evaluate('told')).toBe('failed');
    expect(meta.notes).toEqual([expect.stringContaining(other.host)]);
    expect(other.seen).toEqual([]);
  });

  test('workers of every kind are stopped', async () => {
    await browser.navigate(site.url);
    const outcomes = await browser.evaluate(`
      const heard = (port) => new Promise((done) => port.onmessage = ({ data }) => done(data));
      navigator.serviceWorker.register('/service.js');
      navigator.serviceWorker.ready.then(({ active }) => active.postMessage(''));
      Promise.all([new Worker('/worker.js'), new SharedWorker('/shared.js').port, navigator.serviceWorker].map(heard))`);
    expect(outcomes).toEqual(['failed', 'failed', 'failed']);
    expect(other.seen).toEqual([]);
  });

  test('links and popups are stopped, and an allowed popup is checked too', async () => {
    const page = await show(`<a href="${other.url}/a">Same</a> <a href="${other.url}/b" target="_blank">Blank</a>
      <button onclick="window.open('${other.url}/c')">Open</button> <a href="/popup" target="_blank">Allowed</a>`);
    for (const name of ['Same', 'Blank', 'Open']) {
      await browser.click(refOf(page, name));
      await expect.poll(async () => (await browser.snapshot()).meta.url, { timeout: 30_000 }).toBe(`${site.url}/page`);
    }
    await browser.click(refOf(page, 'Allowed'));
    await browser.waitFor({ text: 'Popup' });
    expect(other.seen).toEqual([]);
  });

  if (isOwn) {
    test('a WebSocket is stopped', async () => {
      await browser.navigate(site.url);
      await browser.evaluate(`new Promise((done) => new WebSocket('ws://${other.host}/').onclose = () => done())`);
      expect(other.seen).toEqual([]);
    });
  }
});

test('headers go only to the origin that they were given for', async () => {
  const browser = newBrowser({ headers: { 'X-Team': 'blue' } });
  onTestFinished(() => browser.close());
  site.routes['/echo'] = ({ headers }, response) =>
    response
      .setHeader('content-type', 'text/html')
      .setHeader('set-cookie', 'kept=1')
      .end(`${headers['x-team']} ${headers.authorization} ${headers.cookie}<img src="${other.url}/a.png">`);
  await browser.navigate(`${site.url}/echo`, { headers: { Authorization: 'secret' } });
  expect((await browser.navigate(`${site.url}/echo`)).view).toBe('blue secret kept=1');
  await browser.navigate(`${site.url}/away`);
  expect(other.seen.map(({ url }) => url)).toEqual(expect.arrayContaining(['/a.png', '/landed']));
  expect(other.seen.filter(({ headers }) => headers['x-team'] || headers.authorization)).toEqual([]);
});

test('a proxy gets the requests, with its password', async () => {
  const browser = newBrowser({ proxy: `http://ada:pw@${other.host}` });
  onTestFinished(() => browser.close());
  expect((await browser.navigate(`${site.url}/through`)).view).toBe('Reached');
  expect(other.seen.find(({ url }) => url === `${site.url}/through`).headers['proxy-authorization']).toBe(
    `Basic ${btoa('ada:pw')}`,
  );
});
