import { request } from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { drive, servePages } from '../support/browser.ts';
import { saveButton } from '../support/scratch-page.ts';
import { openUserTab } from './support.ts';

let site;
let server;
let tab;
let pages = 0;
beforeAll(async () => {
  site = await servePages({ '/next': 'Arrived' });
  [server, tab] = await Promise.all([drive(site.url, { browser: { launch: false } }), openUserTab()]);
});
afterAll(() => Promise.all([server?.close(), tab?.close(), site?.close()]));

const emit = async (...call) => tab.evaluate(await server.say('emit', ...call));
const sent = () => site.received.map(({ body }) => body);

async function show(html, { policy, origin = site.url, hasFocus } = {}) {
  const path = `/page${++pages}`;
  site.routes[path] = (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html', ...(policy && { 'content-security-policy': policy }) })
      .end(`<!doctype html>${html}`);
  site.received.length = 0;
  await tab.load(origin + path, { hasFocus });
}

describe('the snippet', () => {
  test('stays under 500 bytes and holds none of the arguments', async () => {
    const text = `"</script>\${x}\` ñ ${'long '.repeat(2000)}end`;
    const snippet = await server.say('emit', 'steps', ['fill', { Notes: text }], ['press', 'Save']);
    expect(Buffer.byteLength(snippet)).toBeLessThan(500);
    await show(`<label>Notes <textarea id=notes></textarea></label>${saveButton('notes.value')}`);
    expect(await tab.evaluate(snippet)).toBe('2 steps done\n1. filled 1 field\n2. pressed "Save": POST /save 200');
    expect(sent()).toEqual([text]);
  });

  test('double-clicks and right-clicks, and refuses to drag or resize', async () => {
    const tell = "fetch('/save', { method: 'POST', body: event.type + event.button })";
    await show(`<p ondblclick="${tell}" oncontextmenu="${tell}">Notes</p>`);
    await emit('steps', ['press', 'Notes', 'double'], ['press', 'Notes', 'right']);
    expect(sent()).toEqual(['dblclick0', 'contextmenu2']);
    await expect(emit('drag', 'Notes', 'Bin')).rejects.toThrow('drag does not work through emit');
    await expect(emit('viewport', 'phone')).rejects.toThrow('viewport does not work through emit');
  });

  test('marks a failure, and removes query strings but not questions', async () => {
    await show(`<button onclick="fetch('/find?q=a,b&key=1'); fetch('/x?y')">Yes/no?</button>`);
    expect(await emit('press', 'Yes/no?')).toBe('pressed "Yes/no?": GET /find 200, GET /x 200');
    expect(await emit('expect', { text: 'Absent', timeout: 0 })).toMatch(/^FAIL "Absent" is not/);
    expect(await emit('row', 'Absent')).toMatch(/^UNSURE /);
  });

  test.each([
    [['newtab', '/'], 'newtab does not work through emit'],
    [['upload', 'File', 'a.txt'], 'upload does not work through emit'],
    [['steps', ['state'], ['observe', 'goto', '/']], 'goto does not work through emit'],
    [['simulate', '/x', 500, 'closetab'], 'closetab does not work through emit'],
    [['press'], 'Wrong args for press'],
    [['prss', 'Save'], 'press'],
  ])('is not given for %j', async (call, reason) => {
    expect(await server.run('emit', ...call)).toEqual({ isError: true, text: expect.stringContaining(reason) });
  });

  test.each([
    ["script-src 'self'", 'script-src-elem'],
    ["connect-src 'self'", 'connect-src'],
  ])('says that the policy %s blocks it', async (policy, directive) => {
    await show('Hello', { policy });
    expect(await emit('state')).toContain(`UNSURE The page's content security policy (${directive}) blocks`);
  });

  test('runs under a policy that allows the server, and says what needs eval', async () => {
    await show('Hello', { policy: "default-src 'self' http://127.0.0.1:*" });
    expect(await emit('read')).toBe('Hello');
    expect(await emit('evaluate', '1')).toMatch(/^UNSURE .*content security policy blocks eval/);
  });
});

describe('the server', () => {
  const addressIn = (snippet) => /import\("(.*?)"\)/.exec(snippet)[1];
  const statusOf = (address, headers, body) =>
    new Promise((resolve, reject) => {
      request(address, { method: body ? 'POST' : 'GET', headers, agent: false }, (response) =>
        resolve(response.resume().statusCode),
      )
        .on('error', reject)
        .end(body);
    });

  test("audits with no eval, and leaves the app's own axe alone", async () => {
    await show('<script>axe = "ours"</script><input name="q">', {
      policy: "script-src 'unsafe-inline' http://127.0.0.1:*",
    });
    expect(await emit('audit')).toBe('FAIL audit 1 flaw\n✗ unlabelled field: q');
    expect(await tab.evaluate('axe')).toBe('ours');
  });

  test("holds a real record's trial save, and puts its value back", async () => {
    await show(`<label>Name <input id=box required value=Anvil></label>${saveButton('box.value')}`);
    expect(await emit('testRequired', { Name: 'ZZ_E2E' })).toMatch(/UNSURE .*\n.*POST \/save was held/);
    expect([sent(), await tab.evaluate('box.value')]).toEqual([[], 'Anvil']);
  });

  test('refuses another origin, a wrong token and an oversized body', async () => {
    const address = addressIn(await server.say('emit', 'state'));
    const own = { origin: site.url };
    expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}$/);
    expect(await statusOf(address, own)).toBe(200);
    expect(await statusOf(address, {})).toBe(403);
    expect(await statusOf(address, { origin: `http://localhost:${site.port}` })).toBe(403);
    expect(await statusOf(address.replace(/\w{32}$/, '0'.repeat(32)), own)).toBe(404);
    expect(await statusOf(address, { ...own, 'content-length': 9e6 }, 'x')).toBe(413);
    expect(await statusOf(address, { ...own, 'transfer-encoding': 'chunked' }, 'x')).toBe(413);
  });

  test('does nothing in a tab at another origin', async () => {
    await show(saveButton('1'), { origin: `http://localhost:${site.port}` });
    expect(await emit('press', 'Save')).toMatch(/^UNSURE Webscope refused/);
    expect(sent()).toEqual([]);
  });

  test('does nothing outside the base path', async () => {
    const narrow = await drive(`${site.url}/admin`, { browser: { launch: false } });
    await show(saveButton('1'));
    const text = await tab.evaluate(await narrow.say('emit', 'press', 'Save')).finally(narrow.close);
    expect(text).toMatch(/^UNSURE .* is outside the app/);
    expect(sent()).toEqual([]);
  });

  test('says when a value is too large, and serves the next snippet', async () => {
    await show('Hello');
    expect(await emit('evaluate', '"x".repeat(9e6)')).toMatch(/^UNSURE A snippet sends at most 8 MB/);
    expect(await emit('read')).toBe('Hello');
  });
});

describe('navigation', () => {
  const form = '<form method=post action=/next><input name=a value=1><button>Save</button></form>';

  test.each([
    ['<a href="/next?token=1">Save</a>', /^The page navigated away \(GET \/next\)/, []],
    [form, /^The page navigated away \(POST \/next\)/, ['a=1']],
    [
      `<button onclick="fetch('/save', {method: 'POST', body: 'x'}).then(() => location.assign('/next'))">Save</button>`,
      /navigated away.*\nbefore that: POST \/save 200$/,
      ['x'],
    ],
  ])('ends the snippet, which says so: %s', async (html, text, bodies) => {
    await show(html);
    const loaded = tab.nextLoad();
    expect(await emit('press', 'Save')).toMatch(text);
    await loaded;
    expect(sent()).toEqual(bodies);
    expect(await emit('read')).toBe('Arrived');
  });

  const keepBusy = 'for (const end = performance.now() + 300; performance.now() < end; );';

  test.each([
    ['location.assign("/next")', 'push'],
    ['location.replace("/next")', 'replace'],
    ['location.reload()', 'reload'],
    ['link.click()', 'push'],
    ['plain.submit()', 'push'],
    ['posting.submit()', 'push'],
  ])('is told although the page stays busy after %s', async (leave, type) => {
    await show(`<a id=link href=/next></a><form id=plain action=/next></form><form id=posting method=post action=/next></form>
      <button onclick='${leave}; ${keepBusy}'>Go</button>`);
    const loaded = tab.nextLoad();
    expect(await emit('press', 'Go')).toMatch(/^The page navigated away \(/);
    await loaded;
    expect(await tab.evaluate('navigation.activation.navigationType')).toBe(type);
  });

  test.each([
    [`<a href=/other onclick="location.assign('/next')">Go</a>`, 'GET /other', true],
    [
      `<form method=post action=/other><button onclick="location.assign('/next'); ${keepBusy}">Go</button></form>`,
      'POST /other',
      true,
    ],
    [
      `<button onclick="location.assign('/other'); file.click()">Go</button><a id=file href=/next download></a>`,
      'GET /other',
      true,
    ],
    [
      `<button onclick="location.assign('/next'); location.assign('/other'); ${keepBusy}">Go</button>`,
      'GET /other',
      true,
    ],
    ['<a href=/other rel=noreferrer>Go</a>', 'GET /other', false],
    ['<base target=_blank><a href=/other target=_self>Go</a>', 'GET /other', true],
  ])('ends where it would without a snippet: %s', async (html, arrival, hasReferrer) => {
    const arrivals = [];
    site.routes['/other'] = ({ method, url, headers }, response) => {
      arrivals.push([`${method} ${url}`, 'referer' in headers]);
      response.writeHead(200, { 'content-type': 'text/html' }).end('Other');
    };
    await show(html);
    const loaded = tab.nextLoad();
    expect(await emit('press', 'Go')).toMatch(/^The page navigated away/);
    await loaded;
    expect(await emit('read')).toBe('Other');
    expect(arrivals).toEqual([[arrival, hasReferrer]]);
  });

  test('names the step at which it happened', async () => {
    await show('<a href=/next>Go</a>');
    const loaded = tab.nextLoad();
    expect(await emit('steps', ['read'], ['press', 'Go'], ['read'])).toMatch(
      /^UNSURE The page navigated away.*UNSURE at step 2 of 3/s,
    );
    await loaded;
  });

  test.each([
    `<button onclick="history.pushState(0, '', '/inner?x=1')">Go</button>`,
    `<a href=/inner>Go</a><script>navigation.addEventListener('navigate', (event) => event.intercept())</script>`,
  ])('inside the document is an ordinary effect: %s', async (html) => {
    await show(html);
    expect(await emit('press', 'Go')).toBe('pressed "Go": now at /inner');
  });

  test('that was to be simulated never reaches the app', async () => {
    await show(form);
    expect(await emit('simulate', 'POST /next', 500, 'press', 'Save')).toMatch(/^UNSURE .*POST \/next was held back/);
    expect(await emit('read', 'a')).toContain('1');
    expect(sent()).toEqual([]);
  });
});

describe('requests', () => {
  const callers = {
    fetch: `fetch(new Request('/save', { method: 'POST', body: '{"password":"hunter22"}' }))
      .then(async (reply) => say(reply.status, await reply.text()), () => say('lost'))`,
    XMLHttpRequest: `const call = new XMLHttpRequest(); call.open('post', '/save'); call.withCredentials = true;
      call.setRequestHeader('content-type', 'application/json');
      call.onload = () => say(call.status, call.responseText); call.onerror = () => say('lost');
      call.send('{"password":"hunter22"}')`,
  };

  test.each(Object.keys(callers))('of %s are observed and simulated', async (name) => {
    await show(`<button onclick="save()">Save</button><p id=out></p>
      <script>const say = (...parts) => { out.textContent = parts.join(' ') }; function save() { ${callers[name]} }</script>`);
    const shown = () => tab.evaluate('out.textContent');
    expect(await emit('simulate', '/save', { status: 422, body: { why: 'ñ' } }, 'press', 'Save')).toBe(
      `pressed "Save": POST /save 422 (simulated); shows ${JSON.stringify('422 {"why":"ñ"}')}`,
    );
    expect(await shown()).toBe('422 {"why":"ñ"}');
    expect(await emit('simulate', '/save', 0, 'press', 'Save')).toContain('POST /save failed');
    expect(await shown()).toBe('lost');
    expect(sent()).toEqual([]);
    expect(await emit('observe', 'press', 'Save')).toMatch(
      /POST \/save 200 \d+ ms\n {2}sent {"password":"••••"}\n {2}got {}$/,
    );
    expect(sent()).toEqual(['{"password":"hunter22"}']);
    expect(await emit('simulate', '/other', 500, 'press', 'Save')).toMatch(/^UNSURE .*Nothing matched/s);
  });

  test('made between two snippets are kept, and are no effect of the second', async () => {
    await show('<button>Idle</button>');
    await emit('state');
    await tab.evaluate(`fetch('/between').then((reply) => reply.text())`);
    expect(await emit('press', 'Idle')).toBe('pressed "Idle": no effect seen');
    expect(await emit('network')).toMatch(/^1 request\nGET \/between 200 \d+ ms$/);
  });

  test('that get past the capture are named', async () => {
    await show(
      `<script>const early = fetch</script><button onclick="early('/unseen').then((r) => r.text())">Save</button>`,
    );
    expect(await emit('press', 'Save')).toContain('The page also called /unseen');
  });

  test('can be sent directly', async () => {
    await show('Hello');
    expect(await emit('request', 'PUT /items/3', { a: 1 })).toBe('PUT /items/3 200\n{}');
    expect(sent()).toEqual(['{"a":1}']);
  });
});

describe('the page', () => {
  const asking = `<button onclick="confirm('Sure?') && fetch('/save', {method: 'POST', body: prompt('Why?')})">Drop</button>`;

  test('has its dialogs answered by later steps, and cancelled otherwise', async () => {
    await show(asking);
    expect(await emit('press', 'Drop')).toMatch(/confirm "Sure\?" is open.*was cancelled/s);
    expect(sent()).toEqual([]);
    const answers = [
      ['press', 'Drop'],
      ['press', 'OK'],
      ['fill', { Why: 'Old' }],
    ];
    expect(await emit('steps', ...answers, ['simulate', '/save', 500, 'press', 'OK'])).toContain('500 (simulated)');
    expect(await emit('steps', ...answers, ['press', 'OK'])).toContain('POST /save 200');
    expect(sent()).toEqual(['Old']);
    expect(await tab.evaluate('String(confirm) + console.error')).toMatch(/native code.*native code/);
  });

  test('has its alerts, errors and frames reported', async () => {
    await show(`<button onclick="alert('Hi'); console.warn('Careful'); missing()">Go</button><iframe></iframe>`);
    const text = await emit('observe', 'press', 'Go');
    expect(text).toContain('alert "Hi" accepted; console error "Uncaught ReferenceError: missing is not defined"');
    expect(text).toContain('warning: Careful');
    expect(text).toContain('The page has frames');
  });

  test.each([true, false])('hears typing, Tab and Enter as from a person (focus: %s)', async (hasFocus) => {
    await show(
      `<form onsubmit="event.preventDefault(); fetch('/save', {method: 'POST', body: new URLSearchParams(new FormData(this))})">
        <label>Code <input name=code maxlength=3></label><label>Gift <input name=gift type=checkbox></label>
        <label>Count <input name=count type=number value=1></label><button>Save</button></form>
      <script>const heard = []; for (const type of ['focusin', 'change', 'focusout'])
        addEventListener(type, ({ target }) => target.name === 'code' && heard.push(type))</script>`,
      { hasFocus },
    );
    await emit('steps', ['press', 'Code'], ['key', 'a b Backspace c d e Tab Space Tab ArrowUp Enter']);
    expect(sent()).toEqual(['code=acd&gift=on&count=2']);
    expect(await tab.evaluate('heard')).toEqual(['focusin', 'change', 'focusout']);
  });

  test.each([
    ['const a = await Promise.resolve(2); a * 2', '4'],
    ['return new Set([1])', '[1]'],
    ['if (true) "await"', '"await"'],
    ['await __f.press("Save"); __e2e.requests.map(({ sent }) => sent)', '[7]\nPOST /save 200'],
  ])('evaluates %s', async (script, text) => {
    await show(saveButton('7'));
    expect(await emit('evaluate', script)).toBe(text);
  });
});
