import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { chromeExecutable, launchChrome } from '../../src/browser/chrome/launch.ts';
import { drive, servePages } from '../support/browser.ts';
import { connect, tempProject } from '../support/index.ts';

// Chrome takes every name here to loopback. Webscope is told that only shop.test is this machine.
vi.mock('node:dns/promises', () => ({
  lookup: async (name) => (name === 'shop.test' ? [{ address: '127.0.0.1' }] : []),
}));

const CREDENTIALS = { user: 'kit', password: 'open sesame/7' };
const AUTHORIZATION = `Basic ${btoa('kit:open sesame/7')}`;

let chrome;
let cdp;

beforeAll(async () => {
  const program = chromeExecutable(process.env.WEBSCOPE_CHROME);
  const script = `#!/bin/sh\nexec "${program}" --host-resolver-rules="MAP * 127.0.0.1" --no-proxy-server "$@"\n`;
  const wrapper = join(tempProject({ chrome: script }), 'chrome');
  chmodSync(wrapper, 0o755);
  chrome = await launchChrome(wrapper);
  cdp = `http://${new URL(chrome.socketUrl).host}`;
});

afterAll(() => chrome.close());

async function open(baseUrl, project) {
  const tab = await drive(baseUrl, { project, env: { WEBSCOPE_CDP: cdp } });
  onTestFinished(() => tab.close());
  return tab;
}

/** Every path asks for the credentials. `given` holds each Authorization header that came. */
async function guardedSite(page) {
  const given = [];
  const serve = ({ headers: { authorization } }, response) => {
    if (authorization) given.push(authorization);
    if (authorization === AUTHORIZATION) response.writeHead(200, { 'content-type': 'text/html' }).end(page);
    else response.writeHead(401, { 'www-authenticate': 'Basic realm="staging"' }).end('Who are you?');
  };
  const site = await servePages({ '/': serve, '/save': serve });
  onTestFinished(() => site.close());
  return { ...site, given };
}

test("the base URL's credentials answer its origin, and no other", async () => {
  const other = await guardedSite('<h1>Other</h1>');
  const site = await guardedSite(`<h1>Staging</h1><iframe src="${other.url}/"></iframe>
    <button onclick="fetch('/save', { method: 'POST' })">Save</button>`);
  const tab = await open(site.url.replace('//', '//kit:open%20sesame%2F7@'), { origins: [other.url] });
  const said = await tab.say('steps', ['newtab', '/', 'isolated'], ['press', 'Save'], ['network']);
  expect(said).toContain('POST /save 200');
  expect(said).not.toContain('sesame');
  expect(await tab.run('goto', other.url)).toMatchObject({ isError: true, text: expect.stringContaining('401') });
  expect(other.given).toEqual([]);
});

test("a role's credentials answer too, and wrong ones are sent once", async () => {
  const site = await guardedSite('<h1>Staging</h1>');
  const tab = await open(site.url);
  expect((await tab.run('newtab', '/', 'isolated')).text).toContain('asks for HTTP authentication');
  expect((await tab.run('newtab', '/', { as: { user: 'kit', password: 'guess-again' } })).text).toBe(
    'Signing in as kit failed: the app refused it (401 to HTTP authentication).',
  );
  expect(site.given).toHaveLength(1);
  for (let tabs = 0; tabs < 2; tabs++) expect(await tab.say('newtab', '/', { as: CREDENTIALS })).toContain('Staging');
});

test('a self-signed certificate passes on this machine, and on no other', async () => {
  const folder = tempProject();
  const request = 'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=shop.test';
  execFileSync('openssl', request.split(' '), { cwd: folder, stdio: 'ignore' });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(folder, name)));
  const hosts = new Set();
  const server = createServer({ key, cert }, ({ headers }, response) => {
    hosts.add(headers.host.split(':')[0]);
    response.writeHead(200, { 'content-type': 'text/html', connection: 'close' });
    response.end(`<button onclick="fetch('/save', { method: 'POST' })">Save</button>`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  const tab = await open(`https://shop.test:${port}`, { origins: [`https://far.test:${port}`] });
  expect(await tab.say('steps', ['newtab', '/', 'isolated'], ['press', 'Save'])).toContain('POST /save 200');
  expect((await tab.run('goto', `https://far.test:${port}/`)).text).toContain(
    `The certificate of far.test:${port} is not valid (ERR_CERT_`,
  );
  expect([...hosts]).toEqual(['shop.test']);
});

test.each(['http', 'ws'])("a Chrome is reached by a container's host name, over %s", async (scheme) => {
  const site = await servePages({ '/': '<h1>Home</h1>' });
  onTestFinished(() => site.close());
  const cwd = tempProject({
    'webscope.json': { project: { base_url: site.url } },
    'names.cjs': `const dns = require('node:dns'), { lookup } = dns;
      dns.lookup = (name, ...rest) => lookup(name === 'browser' ? '127.0.0.1' : name, ...rest);`,
  });
  const named = (scheme === 'ws' ? chrome.socketUrl : cdp).replace('127.0.0.1', 'browser');
  const server = await connect({ cwd, env: { WEBSCOPE_CDP: named, NODE_OPTIONS: '--require ./names.cjs' } });
  onTestFinished(() => server.close());
  expect((await server.call('test', { action: 'newtab', args: ['/', 'isolated'] })).text).toContain('Home');
});
