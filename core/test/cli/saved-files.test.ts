import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, tempProject } from '../support/index.ts';

test("a client's file in Latin-1 keeps its bytes", async () => {
  const saved = Buffer.from('{"mcpServers": {"other": {"command": "/home/josé/run"}}}', 'latin1');
  const cwd = tempProject({ 'webscope.json': {}, '.mcp.json': saved });
  expect(await cli(['--client', 'claude'], { cwd })).toEqual({
    stdout: '',
    stderr: '.mcp.json was left as it is: it is not saved as UTF-8. Save it as UTF-8.',
    exitCode: 1,
  });
  expect(readFileSync(join(cwd, '.mcp.json'))).toEqual(saved);
});

test('a manifest in Latin-1 is refused, since its rules would match nothing', async () => {
  const manifest = '{"scripts": {"db": {"cmd": ["echo"], "rejects": ["vacía"]}}}';
  const cwd = tempProject({ 'webscope.json': Buffer.from(manifest, 'latin1') });
  expect(await cli(['run', 'db', 'vacía'], { cwd })).toEqual({
    stdout: '',
    stderr: `${join(cwd, 'webscope.json')}: it holds text that is not UTF-8. Save it as UTF-8.`,
    exitCode: 1,
  });
});

test('a misspelt key is a warning in the shell too', async () => {
  const cwd = tempProject({ 'webscope.json': { scripts: { db: { cmd: ['echo'], reject: ['drop'] } } } });
  const { stderr } = await cli(['run', 'help'], { cwd });
  expect(stderr).toBe('webscope: unknown key "scripts.db.reject"; did you mean "rejects"?');
});

test.each([
  ['webscope.JSON', '{"scripts": {"hi": {"cmd": ["echo", "hello"]}}}'],
  ['webscope.YAML', 'scripts: {hi: {cmd: [echo, hello]}}'],
])('a manifest named %s loads', async (name, text) => {
  const { stdout } = await cli(['--manifest', name, 'run', 'hi'], { cwd: tempProject({ [name]: text }) });
  expect(stdout).toBe('hi: exit 0\nhello');
});
