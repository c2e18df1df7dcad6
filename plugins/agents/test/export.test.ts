import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, tempProject } from '../../../core/test/support/index.ts';

test.each([
  [{}, [], '.claude/agents'],
  [{ '.agents/.keep': '' }, [], '.agents'],
  [{}, ['team/agents'], 'team/agents'],
])('in %j, --agent %j writes to %s', async (files, args, folder) => {
  const cwd = tempProject(files);
  expect((await cli(['--agent', ...args], { cwd })).exitCode).toBe(0);
  expect(readdirSync(join(cwd, folder)).filter((name) => name !== '.keep')).toEqual([
    'screenpass.md',
    'walkthrough.md',
  ]);
  expect(readFileSync(join(cwd, folder, 'screenpass.md'), 'utf8')).toMatch(/^---\nname: screenpass\n.+\ntools: mcp__/);
});

test('an edited agent is kept until --force', async () => {
  const cwd = tempProject({ '.agents/walkthrough.md': 'mine' });
  const saved = () => readFileSync(join(cwd, '.agents/walkthrough.md'), 'utf8');
  expect([(await cli(['--agent'], { cwd })).exitCode, saved()]).toEqual([1, 'mine']);
  expect([(await cli(['--agent', '--force'], { cwd })).exitCode, saved()]).toEqual([0, expect.stringMatching(/^---/)]);
  const copy = readdirSync(join(cwd, '.agents')).find((name) => name.endsWith('.bak'));
  expect(readFileSync(join(cwd, '.agents', copy), 'utf8')).toBe('mine');
});
