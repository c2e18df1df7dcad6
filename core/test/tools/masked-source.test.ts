import { expect, onTestFinished, test } from 'vitest';
import { connect, tempProject } from '../support/index.ts';

test('code that a mask has changed says so', async () => {
  const cwd = tempProject({
    'webscope.json': { allowed_env: ['DB_PASSWORD'], scripts: { noop: { cmd: ['echo'] } } },
    'user.js': 'user.password = hash;',
    'post.js': 'post.title = text;',
  });
  const client = await connect({ cwd, env: { DB_PASSWORD: 'password' } });
  onTestFinished(() => client.close());
  await client.call('run', { script: 'noop' });
  const note = "*** hides text that equals a secret's value; the file itself differs there.";
  expect((await client.call('read', { file: 'user.js' })).text).toBe(`user.js:1-1\nuser.*** = hash;\n${note}`);
  expect((await client.call('search', { query: 'hash' })).text.split('\n').at(-1)).toBe(note);
  expect((await client.call('read', { file: 'post.js' })).text).toBe('post.js:1-1\npost.title = text;');
});
