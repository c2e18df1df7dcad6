import { readFileSync } from 'node:fs';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../../../core/src/config/package.ts';
import { connect, tempProject } from '../../../../core/test/support/index.ts';
import { APPLICATION, apply, serveApplication } from '../support/application.ts';
import { ownChrome } from '../support/http.ts';

let site;
beforeAll(async () => {
  site = await serveApplication();
});
beforeEach(() => {
  site.applications.length = 0;
});
afterAll(() => site.close());

async function start({ env, cwd = tempProject({ 'cv.txt': APPLICATION.cv }), ...launch }) {
  const server = await connect({ cwd, env: { WEBSCOPE_ALLOW_HOSTS: site.url, ...env }, ...launch });
  onTestFinished(() => server.close());
  const say = async (tool, args) => {
    const { text, isError } = await server.call(tool, args);
    if (isError) throw new Error(`${tool}: ${text}`);
    return text;
  };
  const sizes = async (name, args) =>
    (await server.client.callTool({ name, arguments: args }, undefined, { timeout: 110_000 })).content
      .slice(1)
      .map(({ data }) => {
        const png = Buffer.from(data, 'base64');
        return [png.readUInt32BE(16), png.readUInt32BE(20)];
      });
  return { ...server, say, sizes, tools: (await server.client.listTools()).tools };
}

const script = packageFile('dist/mcp.js');

test('webscope-mcp serves the 25 operations, as the shipped definitions list them', async () => {
  const { tools } = await start({ script, cwd: '/' });
  expect(tools.map(({ name }) => name.replace('webscope_', '')).join(' ')).toBe(
    'navigate back snapshot click type select upload press scroll wait_for assert_field evaluate find diff batch network ' +
      'record_start record_stop record_export replay storage_save storage_load devices session_list session_close',
  );
  expect(JSON.parse(readFileSync(packageFile('dist/tool_definitions.json'), 'utf8'))).toEqual(
    tools.map(({ name, description, inputSchema }) => ({
      type: 'function',
      function: { name, description, parameters: inputSchema },
    })),
  );
});

test("given a manifest, webscope-mcp serves that manifest's tools", async () => {
  const { tools } = await start({
    script,
    args: ['--manifest', 'm.json'],
    cwd: tempProject({ 'm.json': { tools: 'shot' } }),
  });
  expect(tools.map(({ name }) => name)).toEqual(['screenshot', 'page_text']);
});

test('the set grid sends a form of several steps', async () => {
  const { say } = await start({ script, env: ownChrome });
  const seen = await apply((name, args) => say(`webscope_${name}`, args), site.url, 'cv.txt');
  expect(site.applications).toEqual([APPLICATION]);
  expect(seen).not.toContain(APPLICATION.password);
});

test('the tool browse does too, and answers with what changed', async () => {
  const { say, call } = await start({ args: ['--tools', 'browse'], env: ownChrome });
  const run = (action, args) => say('browse', { action, args });
  await apply(run, site.url, 'cv.txt');
  expect(site.applications).toEqual([APPLICATION]);
  site.routes['/count'] =
    `<title>Count</title><p>${'Words that stay. '.repeat(5)}</p><p><button onclick="n.textContent++">Up</button></p><p id="n">0</p>`;
  const ref = Number(/\[(\d+) Up/.exec(await run('navigate', { url: `${site.url}/count` }))[1]);
  expect(await run('click', { ref })).toBe('- 0\n+ 1');
  expect(await run('press', { key: 'Escape' })).toBe('No change seen.');
  site.routes['/form'] =
    `<p><label><input type="checkbox" onclick="sum.textContent = 'Total 9'; pay.disabled = true"> Gift</label></p>
    <p><input aria-label="Name" value="Al"></p><p id="sum">Total 7</p><button id="pay">Pay</button>`;
  await run('navigate', { url: `127.0.0.1:${site.port}/form` });
  await run('click', { ref: 1 });
  expect((await run('diff')).split('\n')).toEqual([
    ...['0 added, 1 removed, 1 changed', '- [3] button "Pay"', '~ [1] checkbox "Gift": unchecked → checked'],
    ...['Text:', '- Total 7', '+ Total 9', '+ [- Pay]'],
  ]);
  await run('type', { ref: 2, text: 'Bo' });
  expect(await run('diff')).toBe('0 added, 0 removed, 1 changed\n~ [2] input "Name": "Al" → "Bo"');
  site.routes['/fails'] = (_, response) => response.writeHead(500).end();
  site.routes['/late'] = `<p>${'Words that stay. '.repeat(5)}</p>
    <button onclick="setTimeout(() => fetch('/fine').then(() => fetch('/fails', { method: 'POST' })), 150)">Pay</button>`;
  const pay = Number(/\[(\d+) Pay/.exec(await run('navigate', { url: `${site.url}/late` }))[1]);
  expect(await run('click', { ref: pay })).toBe('Requests: POST /fails 500.\nThe page looks the same.');
  expect(await call('browse', { action: 'clik' })).toEqual({ text: expect.stringContaining('click'), isError: true });
  expect(await run('help')).toContain('\ntype {ref, text}: ');
});

async function browseWith(browser) {
  const cwd = tempProject({ 'webscope.json': JSON.stringify({ browser }) });
  const { say } = await start({ cwd, args: ['--tools', 'browse'], env: ownChrome });
  return (action, args) => say('browse', { action, args });
}

test('browse waits for as long as browser.settle_ms says', async () => {
  site.routes['/slowly'] = (_, response) => setTimeout(() => response.end('Arrived'), 4500);
  site.routes['/waits'] =
    `<script>fetch('/slowly').then((reply) => reply.text()).then((text) => out.append(text))</script><p id="out"></p>`;
  const run = await browseWith({ settle_ms: 30_000 });
  expect(await run('navigate', { url: `${site.url}/waits` })).toBe(`(${site.url}/waits)\nArrived`);
});

test("browse waits for the late write of a button that the manifest's words make a Save", async () => {
  site.routes['/fails'] = (_, response) => response.writeHead(500).end();
  site.routes['/finnish'] = `<p id="out"></p>
    <button onclick="out.append('Hetki'); setTimeout(() => fetch('/fails', { method: 'POST' }), 400)">Tallenna</button>`;
  const run = await browseWith({ words: { save: ['Tallenna'] } });
  await run('navigate', { url: `${site.url}/finnish` });
  expect(await run('click', { ref: 1 })).toContain('Requests: POST /fails 500.');
});

test('browse and shot add at most 400 tokens to the tool list', async () => {
  const { tools } = await start({ args: ['--tools', 'browse,shot'] });
  expect(countTokens(JSON.stringify(tools))).toBeLessThanOrEqual(400);
});

test('shot gives bounded pictures and text, and refuses an error page', async () => {
  const { say, call, sizes } = await start({ args: ['--tools', 'shot'], env: { WEBSCOPE_LAUNCH: '1' } });
  site.routes['/tall'] = `<title>Tall</title><body style="margin:0"><div style="height:3000px">Top<p hidden>No</p></div>
    <div id="card" style="width:300px;height:100px">Card<script>document.write(document.cookie); document.cookie = 'a=1'</script></div>`;
  site.routes['/gone'] = (_, response) => response.writeHead(404).end('Gone');
  const url = `${site.url}/tall`;
  expect(await sizes('screenshot', { url, width: 800, height: 600, selector: '#card' })).toEqual([[600, 200]]);
  const [view] = await sizes('screenshot', { url });
  expect(view).toEqual([2000, 1250]);
  const tiles = await sizes('screenshot', { url, fullPage: true });
  expect([tiles.length, Math.max(...tiles.flat())]).toEqual([2, 2000]);
  const facts = JSON.stringify({ finalUrl: url, title: 'Tall', httpStatus: 200 });
  expect(await say('page_text', { url })).toBe(`${facts}\nTop\nCard`);
  expect(await say('page_text', { url, selector: '#card' })).toBe(`${facts}\nCard`);
  expect(await call('screenshot', { url: `${site.url}/gone` })).toEqual({
    text: `${site.url}/gone answered with HTTP status 404.`,
    isError: true,
  });
});

test('shot starts no Chrome unless told to', async () => {
  const { call } = await start({ args: ['--tools', 'shot'] });
  expect(await call('page_text', { url: site.url })).toEqual({
    text: expect.stringMatching(/^No Chrome answers/),
    isError: true,
  });
});

test('test has view and screenshot, and takes a ref as a target, and goes back', async () => {
  const { say, call, sizes } = await start({ env: { WEBSCOPE_BASE_URL: site.url, WEBSCOPE_LAUNCH: '1' } });
  const run = (action, ...args) => say('test', { action, args });
  site.routes['/refs'] =
    `<input id="a"> <button style="width:50px;height:30px" onclick="this.textContent = a.value">1</button>`;
  await run('newtab', '/refs');
  expect(await run('view')).toBe('/refs: 2 refs\n[1:___] [2 1]');
  expect((await call('test', { action: 'press', args: [1] })).text).toBe(
    `1 is both a ref and a control's name. Say "[1]" or "1#1".`,
  );
  await run('fill', { 1: 'Hi' });
  await run('press', 2);
  expect(await run('view')).toBe('/refs: 2 refs\n[1:Hi___] [2 Hi]');
  expect(await sizes('test', { action: 'screenshot', args: ['[2]'] })).toEqual([[100, 60]]);

  site.routes['/manual'] = `${'<p>Filler</p>'.repeat(50)}<h2 id="price">Price</h2><p><s>$25</s> $19<sup>99</sup></p>`;
  const section = '═══ Price ═══ h2\n~~$25~~ $19⁹⁹';
  await run('goto', `127.0.0.1:${site.port}/manual#price`);
  expect(await run('view')).toBe(`/manual#price: 0 refs, in this section; view [0] shows all\n${section}`);
  expect(await run('view', 'Price')).toBe(`/manual#price: 0 refs\n${section}`);
  expect(await run('view', 0)).toContain('refs\nFiller');
  expect(await run('read')).toMatch(/Filler Price ~~\$25~~ \$19⁹⁹$/);
  expect(await run('back')).toMatch(/^\w+ \/refs\n/);
  expect(await run('evaluate', '() => location.pathname')).toBe('"/refs"');
  expect((await call('test', { action: 'back' })).text).toBe('There is no page before this one.');
});
