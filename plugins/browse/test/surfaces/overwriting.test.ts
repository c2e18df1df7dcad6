import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { CLI, isolatedEnvironment } from '../../../../core/build/mcp-client.ts';
import { tempProject } from '../../../../core/test/support/index.ts';
import { ownChrome } from '../support/http.ts';

test('the prompt refuses to write over another kind of file, before it needs a Chrome', async () => {
  const files = { 'notes.txt': 'Buy string', 'package.json': '{"name": "kites"}' };
  const cwd = tempProject(files);
  const { all } = await execa(process.execPath, [CLI, '--interactive'], {
    cwd,
    env: isolatedEnvironment({ ...ownChrome, WEBSCOPE_CHROME: join(cwd, 'no-chrome') }),
    extendEnv: false,
    input: 'screenshot notes.txt\nstorage_save package.json\nquit\n',
    all: true,
    reject: false,
  });
  expect(all).toContain('notes.txt is not a PNG, and was left as it is.');
  expect(all).toContain('package.json holds something other than a storage state');
  for (const [name, text] of Object.entries(files)) expect(readFileSync(join(cwd, name), 'utf8')).toBe(text);
});
