import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isolatedEnvironment } from '../../build/mcp-client.ts';
import { stacks } from '../../src/host/stacks.ts';
import { CLI, tempProject, writeFiles } from '../support/index.ts';
import { packSource } from '../support/packs.ts';
import { serveProject } from '../support/serve.ts';

const everyPack = {
  plugins: Object.values(stacks).map(({ pack }) => pack),
  project: { base_url: 'http://localhost:1' },
};
const withAdapters = (adapters) => ({
  'webscope.json': { plugins: ['./pack.ts'] },
  'pack.ts': packSource('pack', `adapters: { ${adapters} }`),
});

test('with test and four packs, the tool list and instructions fit in 1,000 tokens', async () => {
  const { client } = await serveProject({ 'webscope.json': everyPack });
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['search', 'read', 'run', 'test']));
  expect(countTokens(JSON.stringify(tools) + client.getInstructions())).toBeLessThanOrEqual(1000);
});

test('schemas are of the plain kind that every client accepts, and tools are annotated', async () => {
  const { client, run } = await serveProject({ 'webscope.json': everyPack });
  for (const { name, inputSchema, outputSchema, annotations } of (await client.listTools()).tools) {
    const text = JSON.stringify(inputSchema, (_, value) => {
      if (value?.type === 'array') expect(value.items).toBeTypeOf('object');
      return value;
    });
    expect(text).not.toMatch(/\$ref|\$schema|prefixItems/);
    expect(text.length).toBeLessThan(4000);
    expect([inputSchema.type, outputSchema]).toEqual(['object', undefined]);
    if (name !== 'run') expect(annotations.readOnlyHint).toBe(name === 'search' || name === 'read');
  }
  expect(Object.keys(await client.callTool({ name: 'run', arguments: { script: 'help' } }))).toEqual(['content']);
  expect((await run('rutes')).text).toContain('Nearest: routes');
});

test('instructions stay under 2 KB however many adapters there are', async () => {
  const many = Array.from({ length: 200 }, (_, n) => `a${n}: { description: '${'é'.repeat(300)}', run() {} }`);
  const { client } = await serveProject(withAdapters(many.join()), { env: { WEBSCOPE_TEST: '1' } });
  expect(Buffer.byteLength(client.getInstructions())).toBeLessThan(2048);
  expect(client.getInstructions()).toMatch(/run help lists more.*test crud /s);
});

test('a broken manifest is the answer to every call, until it is mended', async () => {
  const app = await serveProject({ 'webscope.json': '{ "token_limit": "x" }' });
  expect(await app.run('help')).toEqual({ text: expect.stringMatching(/webscope\.json: token_limit/), isError: true });
  writeFiles(app.root, withAdapters('say: { description: "Says", run: () => "mended" }'));
  expect(await app.run('say')).toEqual({ text: 'mended', isError: false });
});

test('a plugin that logs, throws late or has a bug does not reach stdout or end the server', async () => {
  const app = await serveProject(
    withAdapters(`
      noisy: { description: 'Logs', run() {
        console.log('log'); process.stdout.write('raw');
        setTimeout(() => { throw new Error('late') }); Promise.reject(new Error('stray'));
        return 'done';
      } },
      buggy: { description: 'Fails', run: (c) => c.nothing.here }`),
  );
  const faults = [];
  app.client.onerror = (error) => faults.push(error);
  expect((await app.run('noisy')).text).toBe('done');
  await vi.waitFor(() => expect(app.stderr()).toMatch(/log\nraw.*late/s), 30_000);
  expect(await app.run('buggy')).toEqual({ text: expect.stringMatching(/^Plugin pack failed: /), isError: true });
  expect(faults).toEqual([]);
});

test('a long call sends progress and stops when it is cancelled', async () => {
  const app = await serveProject(
    withAdapters(`slow: { description: 'Waits', run: ({ progress, signal }) => new Promise((resolve) => {
      signal.addEventListener('abort', () => resolve(console.error('stopped')));
      progress('half way');
    }) }`),
  );
  const cancel = new AbortController();
  const onprogress = ({ message }) => message && cancel.abort(message);
  await expect(app.call('run', { script: 'slow' }, { signal: cancel.signal, onprogress })).rejects.toThrow('half way');
  await vi.waitFor(() => expect(app.stderr()).toContain('stopped'), 30_000);
});

function rawServer(files = {}) {
  const child = execa(process.execPath, [CLI], { cwd: tempProject(files), env: isolatedEnvironment(), reject: false });
  onTestFinished(() => void child.kill('SIGKILL'));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function send(line) {
    child.stdin.write(`${line}\n`);
    return JSON.parse((await lines.next()).value);
  }
  return { child, send };
}

const PING = '{"jsonrpc":"2.0","id":1,"method":"ping"}';

test('malformed and oversized messages get errors, and the next one is served', async () => {
  const { send } = rawServer();
  expect((await send('{"jsonrpc":')).error.code).toBe(-32700);
  expect((await send('{"id":1}')).error.code).toBe(-32600);
  expect((await send(JSON.stringify('x'.repeat(12 * 2 ** 20)))).error.message).toContain('8 MB');
  const params = { id: 1, text: '"}\\'.repeat(2 * 2 ** 20) };
  const [first, last] = [
    { id: 'a', params },
    { params, id: 7 },
  ].map((message) => JSON.stringify({ method: 'ping', ...message }));
  expect([await send(first), await send(last)]).toMatchObject([
    { id: 'a', error: { code: -32600 } },
    { id: 7, error: { code: -32600 } },
  ]);
  expect(await send(`\r\n${PING}\r`)).toEqual({ jsonrpc: '2.0', id: 1, result: {} });
});

test.each([
  ['the end of stdin', (child) => child.stdin.end(), 0],
  ['SIGTERM', (child) => child.kill('SIGTERM'), 143],
])('%s closes the plugins and ends the server', async (_, end, exitCode) => {
  const { child, send } = rawServer({
    'webscope.json': { plugins: ['./pack.ts'] },
    'pack.ts': `setInterval(() => {}, 1000); ${packSource('lingering', 'close: () => console.error("closed")')}`,
  });
  await send(PING);
  end(child);
  expect(await child).toMatchObject({ exitCode, stderr: 'closed' });
});
