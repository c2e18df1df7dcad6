import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serveProject } from '../support/serve.ts';

// Each process holds a socket to the test, which closes when it ends, whether or not anyone reaps it.
const FAMILY = `
const [port, mode] = process.argv.slice(2);
process.on('SIGTERM', () => {});
const socket = require('net').connect(port, '127.0.0.1');
if (mode !== 'child') {
  require('child_process').spawn(process.execPath, [__filename, port, 'child'], { stdio: 'inherit', detached: mode === 'detach' });
  console.log('started');
  socket.on('data', () => process.exit(0));
}`;

const PACK = `export default { name: 'pack', apiVersion: 1, adapters: { exec: {
  description: 'Runs', run: ({ exec }, [call]) => exec(...JSON.parse(call)),
} } };`;

async function family({ timeout = 100 } = {}) {
  const sockets = [];
  const listener = createServer((socket) => sockets.push(socket.on('error', () => {}).resume()));
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    listener.close();
  });
  const cmd = ['node', 'family.cjs', String(listener.address().port)];
  const server = await serveProject({
    'webscope.json': { scripts: { family: { cmd, timeout } }, plugins: ['./pack.mjs'] },
    'family.cjs': FAMILY,
    'pack.mjs': PACK,
  });
  const until = (check) => vi.waitFor(check, { timeout: 60_000 });
  return {
    ...server,
    cmd,
    sockets,
    exec: (command, options) => server.run('exec', JSON.stringify([command, options ?? {}])),
    started: () => until(() => expect(sockets).toHaveLength(2)),
    ended: () => until(() => expect(sockets.map(({ destroyed }) => destroyed)).toEqual([true, true])),
  };
}

test('a timeout ends the whole tree, a child in its own session too', async () => {
  const { run, ended } = await family({ timeout: 6 });
  expect(await run('family', 'detach')).toEqual({
    isError: true,
    text: 'family: timed out after 6 s and was stopped (raise its timeout in the manifest)\nstarted',
  });
  await ended();
});

test('cancelling ends the tree of a script and of exec, and the server lives on', async () => {
  for (const script of ['family', 'exec']) {
    const { call, run, cmd, started, ended } = await family();
    const cancel = new AbortController();
    const args = script === 'exec' ? [JSON.stringify([[...cmd, 'detach']])] : ['detach'];
    const pending = call('run', { script, args }, { signal: cancel.signal });
    await started();
    cancel.abort();
    await expect(pending).rejects.toThrow();
    await ended();
    expect((await run('help')).isError).toBe(false);
  }
});

test('what a script leaves running neither holds the answer nor outlives it', async () => {
  const { run, sockets, started, ended } = await family();
  const pending = run('family');
  await started();
  for (const socket of sockets) socket.write('exit');
  expect(await pending).toEqual({ isError: false, text: 'family: exit 0\nstarted' });
  await ended();
});

test.each([
  ['close', 'detach'],
  ['SIGTERM', 'detach'],
  ['SIGKILL', 'group'],
])('children end with the server on %s', async (how, mode) => {
  const { run, close, pid, started, ended } = await family();
  const pending = run('family', mode).catch(() => {});
  await started();
  await (how === 'close' ? close() : process.kill(pid, how));
  await Promise.all([pending, ended()]);
});

test('exec gives input, variables and whole output, or fails', async () => {
  const { exec } = await family();
  const options = { input: 'in ', env: { NOTE: 'seen', DB_PASSWORD: 'hidden' } };
  const { text } = await exec(['sh', '-c', 'cat; echo $NOTE $DB_PASSWORD; echo bad >&2; exit 2'], options);
  expect(JSON.parse(text)).toEqual({ exitCode: 2, timedOut: false, stdout: 'in seen ••••', stderr: 'bad' });
  expect(JSON.parse((await exec(['sleep', '99'], { timeout: 0.1 })).text)).toEqual({
    timedOut: true,
    stdout: '',
    stderr: '',
  });
  expect(await exec(['yes'])).toEqual({ isError: true, text: 'yes printed more than 32 MB and was stopped.' });
});
