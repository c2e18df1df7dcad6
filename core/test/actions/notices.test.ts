// What a page tells the person, when only its look says that it is a message.
import { expect, test } from 'vitest';
import { useScratchPage } from '../support/scratch-page.ts';

const page = useScratchPage();
const adding = (html) => `<div id="out"></div><button onclick='out.innerHTML = ${JSON.stringify(html)}'>Go</button>`;
const saving = (onFailure) =>
  `<input aria-label="Name"><p id="out"></p><button onclick='fetch("/save", { method: "POST" }).then(() => { ${onFailure} })'>Save</button>`;
const failedSave = () => page.say('simulate', 'POST /save', 500, 'press', 'Save');

test('a coloured strip with one sentence is a notice, for as long as it shows', async () => {
  await page.show(adding('<div style="background: #f0fdf4"><div>Contact created.</div><button>×</button></div>'));
  expect(await page.say('press', 'Go')).toBe('pressed "Go": notice "Contact created."');
  expect(await page.say('state')).toContain('notices: "Contact created."');
  expect(await page.say('press', 'Go')).not.toContain('notice');
});

test.each([
  '<span style="background: green">In stock</span>',
  '<div style="background: green"><div>Open orders</div><div>120 today</div></div>',
  '<div style="background: navy">Acme Corporation</div>',
  '<h2 style="background: gold">Open orders</h2>',
])('this is no notice: %s', async (html) => {
  await page.show(adding(html));
  expect(await page.say('press', 'Go')).toMatch(/^pressed "Go": shows /);
});

test('a failed request says what the person was told, if anything', async () => {
  await page.show(saving(''));
  expect(await failedSave()).toBe('pressed "Save": POST /save 500 (simulated); no message shown');
  await page.show(saving('out.textContent = "Try again"'));
  expect(await failedSave()).toBe('pressed "Save": POST /save 500 (simulated); shows "Try again"');
  expect(await page.say('simulate', 'POST /save', 500, 'request', 'POST /save')).not.toContain('no message');
});

test('an error page in a frame over the app is a dialog', async () => {
  await page.show(
    saving(`const veil = document.body.appendChild(document.createElement("div"));
      veil.style = "position: fixed; inset: 0; padding: 50px; background: #0009";
      veil.innerHTML = "<iframe width=100% height=100%></iframe>";
      veil.firstChild.contentDocument.body.innerHTML = "<h1>Server Error</h1>";`),
  );
  expect(await failedSave()).toBe('pressed "Save": POST /save 500 (simulated); dialog "Server Error" opened');
});

test("another site's files that fail are counted by host", async () => {
  page.site.routes['/gone.js'] = (_, response) => response.writeHead(404).end();
  const host = `localhost:${page.site.port}`;
  const scripts = [1, 2].map((version) => `<script src="http://${host}/gone.js?v=${version}"></script>`);
  expect(await page.show(`${scripts.join('')}<script src="/gone.js"></script>Hi`)).toContain(
    `requests: script from ${host} 404 ×2, GET /gone.js 404`,
  );
});
