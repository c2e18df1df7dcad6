import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Host } from '../../src/host/host.ts';
import { diagnoseScripts } from '../../src/tools/run/doctor.ts';
import { TrimmedOutput } from '../../src/tools/run/output.ts';
import { cli, tempProject } from '../support/index.ts';
import { serveProject } from '../support/serve.ts';

const node = (code, more) => ({ cmd: ['node', '-e', code, '--'], ...more });
const echo = (more) => node('console.log(JSON.stringify(process.argv.slice(1)))', more);
const serveScripts = (scripts, { env, files, ...manifest } = {}) =>
  serveProject({ 'webscope.json': { scripts, ...manifest }, ...files }, { env });
const refusal = (cause) => ({ isError: true, text: expect.stringContaining(cause) });

test('arguments reach the program as text, with no shell and no stdin', async () => {
  const { run, root } = await serveScripts({ echo: echo(), cat: { cmd: ['cat'] } });
  const args = ['$(id); echo *', 'a b', '--flag', 'main..topic', 'https://example.test/a'];
  const text = `echo: exit 0\n${JSON.stringify(args)}`;
  expect(await run('echo', ...args)).toEqual({ isError: false, text });
  expect((await cli(['run', 'echo', ...args], { cwd: root })).stdout).toBe(text);
  expect((await run('cat')).text).toBe('cat: exit 0, no output');
});

test('a failure shows its exit code or its cause, without colour codes', async () => {
  const { run } = await serveScripts(
    {
      fails: node('console.error("10%\\r\\x1b[31mbroken\\x1b[0m\\r"); process.exit(3)'),
      dies: node('process.kill(process.pid, "SIGKILL")'),
      absent: { cmd: ['no-such-program'] },
      plain: { cmd: ['./plain.sh'] },
      unset: { cmd: ['node', '{adapters}/a.js'] },
    },
    { files: { 'plain.sh': '' } },
  );
  expect(await run('fails')).toEqual({ isError: true, text: 'fails: exit 3\nbroken' });
  expect(await run('dies')).toEqual({ isError: true, text: 'dies: killed by SIGKILL, no output' });
  expect(await run('absent')).toEqual(refusal('no-such-program was not found'));
  expect(await run('plain')).toEqual(refusal('./plain.sh is not executable'));
  expect(await run('unset')).toEqual(refusal('no adapters_dir'));
  expect(await run('fials')).toEqual(refusal('Nearest: fails'));
  expect(await run('constructor')).toEqual(refusal('Unknown script'));
});

test('the environment is built from nothing, and its secrets are masked', async () => {
  const env = { API_TOKEN: 'hunter-two', DB_URL: 'mysql://app:p%40ssword@db/shop', APP_ENV: 'local', OTHER: 'unseen' };
  const { run, root } = await serveScripts(
    { env: { cmd: ['node', '{adapters}/env.cjs'] } },
    {
      env,
      allowed_env: ['API_TOKEN', 'DB_URL', 'APP_ENV', 'UNSET'],
      adapters_dir: 'tools',
      files: { 'tools/env.cjs': 'console.log(JSON.stringify(process.env))' },
    },
  );
  expect(JSON.parse((await run('env')).text.split('\n')[1])).toEqual({
    API_TOKEN: '••••',
    DB_URL: 'mysql://app:••••@db/shop',
    APP_ENV: 'local',
    HOME: process.env.HOME,
    PATH: process.env.PATH,
    WEBSCOPE_ROOT: root,
    WEBSCOPE_MANIFEST: join(root, 'webscope.json'),
  });
});

test('paths that leave the project are refused', async () => {
  const { run } = await serveScripts({ echo: echo(), url: echo({ accepts_slash: true }) });
  for (const path of ['/tmp/a', '--out=/tmp/a', '-o/tmp/a', 'C:\\a']) {
    expect(await run('echo', path)).toEqual(refusal('is an absolute path'));
    expect((await run('url', path)).isError).toBe(false);
  }
  for (const path of ['..', 'a/../../b', '--out=../a', 'a\\..\\b']) {
    expect(await run('url', path)).toEqual(refusal('".." segment'));
  }
  expect(await run('echo', 'a\0b')).toEqual(refusal('NUL'));
  expect(await run('echo', 'a'.repeat(100_001))).toEqual(refusal('longer than 100000'));
});

test('rejects holds for every spelling of an argument', async () => {
  const { run } = await serveScripts({
    echo: echo({ rejects: ['--force', '-x', '--env=prod', 'migrate:fresh', 'seed'] }),
  });
  const refused = [
    '--force',
    '--force=1',
    '--forc',
    '-force',
    '-vx',
    '--env prod',
    '--en=prod',
    'm:fr',
    'SEED',
    '-v see',
  ];
  for (const line of refused) expect(await run('echo', ...line.split(' ')), line).toEqual(refusal('echo rejects'));
  const allowed = ['--format', '--', '-v', '--env=test', 'migrate', 'migrate:status', 'list se', 'force'];
  for (const line of allowed) expect((await run('echo', ...line.split(' '))).isError, line).toBe(false);
});

const PACK = `export default { name: 'pack', apiVersion: 1, adapters: { tidy: {
  description: 'Tidies', usage: '[--apply]', details: 'More.', writes: ['--apply'], rejects: ['--all'],
  run: (_, args) => 'got ' + args.join(' '),
} } };`;
const writing = (env) =>
  serveScripts(
    { lint: echo({ writes: ['--fix'] }), reset: echo({ writes: true }) },
    { env, plugins: ['./pack.mjs', './absent.mjs'], token_limt: 1, files: { 'pack.mjs': PACK } },
  );

test('writing needs both run_write and WEBSCOPE_WRITE=1, for scripts and adapters', async () => {
  const [off, on] = await Promise.all([writing(), writing({ WEBSCOPE_WRITE: '1' })]);
  for (const [script, ...args] of [['lint', '--fi'], ['reset'], ['tidy', '--apply=yes']]) {
    expect(await on.run(script, ...args)).toEqual(refusal('Call run_write'));
    expect(await off.call('run_write', { script, args })).toEqual(refusal('WEBSCOPE_WRITE=1'));
    expect((await on.call('run_write', { script, args })).isError).toBe(false);
  }
  expect(await on.call('run_write', { script: 'tidy', args: ['--all'] })).toEqual(refusal('tidy rejects "--all"'));
  expect(await off.run('tidy', '/a/../b')).toEqual({ isError: false, text: 'got /a/../b' });
});

test('help lists what runs and what failed to load', async () => {
  const { run } = await writing();
  const { text } = await run('help');
  expect(text).toMatch(/^\d+ scripts\..*\nProblem: Plugin \.\/absent\.mjs .*\nWarning: .*token_limt/s);
  expect(text.split('\n')).toContain('tidy [--apply]: Tidies (may write)');
  expect((await run('help', 'tidy')).text).toBe(
    'tidy [--apply]: Tidies\nMore.\nRefused: --all\nNeeds run_write and WEBSCOPE_WRITE=1 with --apply',
  );
  expect(await run('help tidi')).toEqual(refusal('Nearest: tidy'));
});

test('annotations tell whether run can execute a project script', async () => {
  const annotations = async ({ client }) =>
    Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool.annotations]));
  const readOnly = { readOnlyHint: true };
  expect(await annotations(await serveProject({}))).toEqual({ search: readOnly, read: readOnly, run: readOnly });
  expect(await annotations(await writing())).toEqual({
    search: readOnly,
    read: readOnly,
    run: { readOnlyHint: false, destructiveHint: false },
    run_write: { readOnlyHint: false, destructiveHint: true },
  });
});

test('a flood is trimmed to head and tail, in a heap far smaller than it', async () => {
  const { run } = await serveScripts(
    {
      lines: { cmd: ['seq', '3000000'] },
      line: { cmd: ['sh', '-c', 'head -c 300000000 /dev/zero | tr "\\0" a; echo; echo done'] },
    },
    { trim: { head: 2, tail: 2 }, env: { NODE_OPTIONS: '--max-old-space-size=100' } },
  );
  expect((await run('lines')).text).toBe(
    'lines: exit 0\n1\n2\n[2999996 lines left out: narrow the arguments, or raise trim]\n2999999\n3000000',
  );
  expect((await run('line')).text).toMatch(/^line: exit 0\na{10000,20000} \[line cut\]\ndone$/);
});

test('trimmed output fits, keeps its end and hides a secret, however it arrives', () => {
  const line = fc.array(fc.constantFrom('word ', 'topsecret', 'x'.repeat(90)), { minLength: 1, maxLength: 12 });
  const property = fc.property(
    fc.array(line, { maxLength: 40, size: 'max' }),
    fc.integer({ min: 1, max: 300 }),
    (lines, step) => {
      const text = [...lines.map((parts) => parts.join('')), 'end'].join('\n');
      const output = new TrimmedOutput({ head: 3, tail: 10 }, 1000);
      for (let at = 0; at < text.length; at += step) output.add('stdout', text.slice(at, at + step));
      const shown = output.finish((part) => part.replaceAll('topsecret', '••••'));
      const kept = shown.filter((row) => !row.includes('left out'));
      expect(kept.length + Number(/\[(\d+) lines? left/.exec(shown.join())?.[1] ?? 0)).toBe(lines.length + 1);
      expect(kept.join('\n').length).toBeLessThanOrEqual(1000);
      expect(kept.at(-1)).toBe('end');
      expect(kept.join()).not.toContain('top');
    },
  );
  fc.assert(property, { seed: 1 });
});

test('the doctor names what each script lacks, and the fix', async () => {
  const scripts = {
    fine: { cmd: ['node', 'here.js', 'output.js'] },
    inline: node('a.js'),
    file: { cmd: ['node', 'gone.js'] },
    program: { cmd: ['no-such-program'] },
    mode: { cmd: ['./here.js'] },
    unset: { cmd: ['node', '{adapters}/a.js'] },
  };
  const cwd = tempProject({ 'webscope.json': { scripts }, 'here.js': '' });
  const diagnoses = await diagnoseScripts(await Host.open({ cwd, env: { PATH: process.env.PATH } }));
  expect(diagnoses.map(({ level, text, fix }) => (fix ? `${level} ${text} ${fix}` : level))).toEqual([
    'ok',
    'ok',
    `problem Script file: gone.js does not exist. Create it, or correct cmd. Its paths start at ${cwd}.`,
    'problem Script program: no-such-program is not on PATH. Install no-such-program, or give its full path in cmd.',
    'problem Script mode: ./here.js is not executable. chmod +x ./here.js',
    'problem Script unset: cmd uses {adapters}, but the manifest has no adapters_dir. Set adapters_dir to the folder that holds the script.',
  ]);
});
