import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { cli } from '../../../core/test/support/cli.ts';
import { laravelApp } from '../../../core/test/support/packs.ts';
import { tempProject } from '../../../core/test/support/temp-project.ts';
import { webscope } from './support/app.ts';

const contents = (root) =>
  Object.fromEntries(
    readdirSync(root, { recursive: true }).map((file) => {
      const path = join(root, file);
      return [file, statSync(path).isFile() ? readFileSync(path, 'latin1') : 'a folder'];
    }),
  );
const FLASK = 'from flask import Flask\napp = Flask(__name__)\n\n@app.get("/")\ndef home():\n    return "é"\n';
const flaskProject = (source) => tempProject({ 'webscope.json': {}, 'requirements.txt': 'flask', 'app.py': source });

test('in Laravel it changes nothing that Git sees, twice is once, and --remove leaves no byte', async () => {
  const root = tempProject({ ...laravelApp('back end'), 'webscope.json': {} });
  const git = async (...args) => (await execa('git', args, { cwd: root })).stdout;
  await git('init');
  const [before, status] = [contents(root), await git('status', '--short', '--untracked-files')];
  expect((await webscope(root, 'probe')).split('\n').slice(0, 4)).toEqual([
    'The probe is set up:',
    '  wrote back end/.webscope-probe/, which Git ignores',
    '  wrote back end/config/webscope-probe.php, which loads it into Laravel',
    '  listed the new file in .git/info/exclude',
  ]);
  expect(await git('status', '--short', '--untracked-files')).toBe(status);
  const installed = contents(root);
  await webscope(root, 'probe');
  expect(contents(root)).toEqual(installed);
  expect(await webscope(root, 'probe', '--remove')).toContain('deleted back end/config/webscope-probe.php');
  expect(contents(root)).toEqual(before);
});

test.each([
  ['a BOM, CRLF and no last line break', `\uFEFF${FLASK.replaceAll('\n', '\r\n').trimEnd()}`],
  ['Latin-1', Buffer.from(`# coding: latin-1\n${FLASK}`, 'latin1')],
])('a Python file with %s keeps its routes, and comes back as it was', async (_, source) => {
  const root = flaskProject(source);
  const [before, routes] = [contents(root), await webscope(root, 'run', 'routes')];
  expect(await webscope(root, 'probe')).toContain('added lines to app.py that load it into Flask');
  expect(await webscope(root, 'run', 'routes')).toBe(routes);
  await webscope(root, 'probe', '--remove');
  expect(contents(root)).toEqual(before);
});

test('the lines come before the server is started, and later work in the file survives --remove', async () => {
  const main = 'if __name__ == "__main__":\n    app.run()\n';
  const root = flaskProject(FLASK + main);
  const file = join(root, 'app.py');
  await webscope(root, 'probe');
  expect(readFileSync(file, 'utf8')).toContain(`    pass\n${main}`);
  writeFileSync(file, `import os\n${readFileSync(file, 'utf8')}`);
  await webscope(root, 'probe', '--remove');
  expect(readFileSync(file, 'utf8')).toBe(`import os\n${FLASK}${main}`);
});

test('lines that were changed are left, and said to be', async () => {
  const root = flaskProject(FLASK);
  await webscope(root, 'probe');
  const changed = readFileSync(join(root, 'app.py'), 'utf8').replace('    pass', '    start_mine()');
  writeFileSync(join(root, 'app.py'), changed);
  const { stdout, stderr, exitCode } = await cli(['probe', '--remove'], { cwd: root });
  expect([exitCode, stdout + stderr]).toEqual([1, expect.stringContaining('left its lines in app.py')]);
  expect(readFileSync(join(root, 'app.py'), 'utf8')).toBe(changed);
  expect(existsSync(join(root, '.webscope-probe'))).toBe(false);
});

test("a file of the user's under the loader's name stops it", async () => {
  const root = tempProject({ ...laravelApp(), 'webscope.json': {}, 'config/webscope-probe.php': '<?php return [1];' });
  const before = contents(root);
  const { stdout, stderr } = await cli(['probe'], { cwd: root });
  expect(stdout + stderr).toContain("config/webscope-probe.php exists and is not the probe's");
  expect(contents(root)).toEqual(before);
});

test('with no probe, trace and probe both say how to get one', async () => {
  const root = tempProject({ 'webscope.json': { project: { base_url: 'http://127.0.0.1:1' } } });
  const said = async (...args) => Object.values(await cli(args, { cwd: root })).join();
  expect(await said('test', 'trace', 'press', 'Save')).toMatch(/nothing was run.*"webscope probe".*otlp_port/);
  expect(await said('probe')).toMatch(/No loaded pack has a probe.*otlp_port/);
});
