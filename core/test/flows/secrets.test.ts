import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { drive, servePages } from '../support/browser.ts';
import { flowText, PATIENT } from './support.ts';

const madeUp = (tag) => `${'a1B2'.repeat(6)}${tag}`;
let issued = 0;
let server;
let tab;

const PAGE = `<h1>Keys</h1><label>API key <input id="key"></label><label>Password <input type="password"></label>
  <label>Webhook secret <input readonly value="${madeUp('stored')}"></label>
  <label>Access token <textarea>${madeUp('long')}</textarea></label>
  <button onclick="save()">Save</button><p role="status" id="said"></p>
  <script>
    localStorage.token = '${madeUp('kept')}';
    async function save() {
      const reply = await fetch('/api/password', { method: 'POST', body: JSON.stringify({ api_key: key.value }) });
      said.textContent = 'Your password is set. New token: ' + (await reply.json()).secret.plain;
    }
  </script>`;

beforeAll(async () => {
  server = await servePages({
    '/keys': (_, response) => response.setHeader('content-type', 'text/html').end(PAGE),
    '/api/password': (_, response) => response.end(JSON.stringify({ secret: { id: 4, plain: madeUp(++issued) } })),
  });
  tab = await drive(server.url, { browser: PATIENT });
});

afterAll(async () => {
  await tab?.close();
  await server?.close();
});

test('no answer, flow or spec holds a secret of the page, and the flow replays', async () => {
  const answers = [];
  for (const step of [
    ['newtab', '/keys'],
    ['record', 'start', 'keys'],
    ['fill', { 'API key': madeUp('typed'), Password: 'password' }],
    ['press', 'Save'],
    ['evaluate', `window.client = { apiToken: '${madeUp('script')}' }`],
    ['record', 'stop'],
    ['evaluate', "localStorage.getItem('token')"],
    ['state'],
    ['inventory'],
    ['view'],
    ['read'],
    ['payloads', 'POST'],
    ['export', 'keys'],
  ])
    answers.push(await tab.say(...step));
  const flow = flowText(tab.root, 'keys');
  const spec = readFileSync(join(tab.root, '.webscope/playwright/keys.spec.mjs'), 'utf8');
  expect([...answers, flow, spec].join('\n').match(/.*a1B2.*/g)).toBeNull();
  expect(flow).toContain('Your password is set. New token: ••••');
  expect(flow).toContain('POST /api/password 200');
  expect(await tab.say('replay', 'keys')).toMatch(/^PASS/);
});
