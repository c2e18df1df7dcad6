import { afterAll, beforeAll, expect, test } from 'vitest';
import { drive, servePages } from '../support/browser.ts';

let site;
let tab;

beforeAll(async () => {
  site = await servePages({ '/': '<p>Start' });
  tab = await drive(site.url);
  await tab.say('newtab', '/');
});

afterAll(async () => {
  await tab?.close();
  await site?.close();
});

async function audit(html, ...args) {
  site.routes['/'] = `<style>.chip { display: inline-block; padding: 8px 12px; background: silver }</style>${html}`;
  await tab.say('goto', '/');
  return (await tab.run('audit', ...args)).text.split('\n');
}

test.each([
  [
    '<div id="wide" style="width: 3000px">Wide</div>',
    expect.stringMatching(/^✗ horizontal overflow: \d+px by <div#wide>$/),
  ],
  ['<table><tr><th>Name<th>State<tr><td>Ann<td><span class="chip"></span></table>', '✗ empty chip: State'],
  ['<h1>invoices.title</h1><p>errors.not_found</p>', '✗ untranslated key: invoices.title, errors.not_found'],
  [
    '<p>Total: NaN</p><p>Hi {{ name }}</p><label>City <input value="undefined"></label>',
    '✗ raw value: "Total: NaN", "Hi {{ name }}", "undefined"',
  ],
  [
    '<p style="margin: 0">First</p><p style="margin: -18px 0 0">Second</p>',
    expect.stringMatching(/^✗ overlapping text: "First" and "Second"$/),
  ],
  [
    '<p style="height: 2000px">Top</p><div style="position: relative"><button>Pay</button><div id="veil" style="position: absolute; inset: 0"></div></div>',
    '✗ covered control: "Pay" by <div#veil>',
  ],
  ['<input name="q">', '✗ unlabelled field: q'],
  ['<button><i class="icon-star"></i></button><button><i class="icon-star"></i></button>', '✗ unnamed button: star ×2'],
  [
    [7, 8]
      .map((id) => `<a href="/items/${id}/edit"><svg class="fill-gray-400" width="9" height="9"></svg></a>`)
      .join(''),
    '✗ unnamed button: link to /items/{id}/edit ×2',
  ],
])('reports %s', async (html, flaw) => {
  expect(await audit(html)).toEqual([expect.stringMatching(/^FAIL audit \d flaws?$/), flaw]);
});

test('passes what only looks like a flaw, and leaves the page where it was', async () => {
  const lines = await audit(`
    <header style="position: sticky; top: 0; background: white; height: 60px">Shop</header>
    <div style="overflow-x: auto"><p style="width: 3000px">A wide table that scrolls</p></div>
    <h1 style="line-height: 0.9; width: 4em">Close set lines</h1>
    <p>example.com</p><p>report.pdf</p><p>ann.smith</p><p>1.2.3</p><code>{{ x }} undefined</code>
    <span class="chip">Paid</span><span class="badge" style="display: inline-block; width: 8px; height: 8px; background: red"></span>
    <div style="width: 40px; overflow: hidden; white-space: nowrap; float: left">Cut off long before its end</div><p>Beside</p>
    <p hidden>undefined</p><input placeholder="Search"><button aria-label="Star"></button>
    <p style="height: 2000px"></p><button>Far down</button>`);
  expect(lines).toEqual(['PASS audit 0 flaws']);
  expect(await tab.say('evaluate', 'scrollY')).toBe('0');
});

test.each([
  '<footer style="display: flex; gap: 6px">Version: <b>1.2</b> Page: <b>3 ms</b> Template: <b>1 ms</b></footer>',
  '<p>Lost? <br> Then <a href="/help">ask</a> us.</p>',
  '<p>Inbox<span style="position: absolute; left: 8px; clip: rect(0 0 0 0)">three unread</span></p>',
  '<p>Under a panel<span style="position: absolute; left: 8px; background: white">Panel</span></p>',
  '<label><input type="range"><span style="position: absolute; width: 1px; height: 1px; overflow: hidden">Width</span></label>',
  '<input title="Search"><a href="/"><img alt="Home" width="9" height="9"></a>',
])('passes %s', async (html) => {
  expect(await audit(html)).toEqual(['PASS audit 0 flaws']);
});

test('a caption that is not tied to its field is a note', async () => {
  const html = `<div>City <input></div>
    <fieldset><legend>Range</legend><div><input><input></div></fieldset>`;
  expect(await audit(html)).toEqual(['PASS audit 0 flaws', 'named by sight only: "City", "Range" ×2']);
});

test("so are a picture's tooltip, and the words that a select draws in place of a placeholder", async () => {
  const html = `<a href="/ann"><img alt="" title="Ann" width="20" height="20" style="display: inline-block"></a>
    <form><div style="border: 1px solid"><input role="combobox" style="border: 0; background: none"><div>Pick one</div></div></form>`;
  expect(await audit(html)).toEqual(['PASS audit 0 flaws', 'named by sight only: "Ann", "Pick one"']);
});

test('looks into frames and shadow roots, under any content policy, and shows the app no axe', async () => {
  const lines = await audit(`<meta http-equiv="content-security-policy" content="script-src 'none'">
    <div><template shadowrootmode="open"><input name="inner"></template></div><iframe srcdoc="<input name=framed>"></iframe>`);
  expect(lines).toEqual(['FAIL audit 2 flaws', '✗ unlabelled field: inner, framed']);
  expect(await tab.say('evaluate', 'typeof axe')).toContain('undefined');
});

test('a selector narrows it, and one that matches nothing is no pass', async () => {
  expect(await audit('<p>NaN</p><main>Fine</main>', 'main')).toEqual(['PASS audit 0 flaws']);
  expect(await audit('<p>Fine</p>', 'main')).toEqual(['UNSURE audit', '? Nothing shown matches "main".']);
});
