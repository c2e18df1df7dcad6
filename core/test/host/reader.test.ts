import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { definePlugin } from 'webscope/plugin';
import { openProject } from 'webscope/testing';
import { tempProject } from '../support/index.ts';

/** A pack that follows a chain of files, each of which names the next. */
async function openChain(files) {
  const parsed = [];
  const readNext = ({ file, text }) => {
    parsed.push(file);
    return text.split('"')[1];
  };
  async function follow(context) {
    const read = await context.reader();
    const chain = ['a.py'];
    for (const file of chain) chain.push(...[read(file, readNext) ?? []].flat());
    return chain.join(' ');
  }
  const adapters = { chain: { description: 'The chain', run: (context) => context.cached(follow) } };
  const app = await openProject({
    files,
    plugins: [definePlugin({ name: 'chain', apiVersion: 1, pure: true, adapters })],
  });
  onTestFinished(() => app.close());
  return { app, parsed, chain: async () => (await app.run('chain')).text };
}

test('only the files that are asked for are parsed, and after an edit only the changed one', async () => {
  const { app, parsed, chain } = await openChain({ 'a.py': '"b.py"', 'b.py': 'pass', 'c.py': 'pass', 'd.py': 'pass' });
  expect(await chain()).toBe('a.py b.py');
  app.write({ 'b.py': '"c.py"' });
  expect(await chain()).toBe('a.py b.py c.py');
  expect(parsed).toEqual(['a.py', 'b.py', 'b.py', 'c.py']);
});

test('an edit to an ignored file shows too', async () => {
  const { app, chain } = await openChain({ '.ignore': 'b.py', 'a.py': '"b.py"', 'b.py': 'pass', 'c.py': 'pass' });
  expect(await chain()).toBe('a.py b.py');
  app.write({ 'b.py': '"c.py"' });
  expect(await chain()).toBe('a.py b.py c.py');
});

test.each([
  ['.env', '.env may hold secrets'],
  ['../b.py', "../b.py is outside the project's root"],
  ['missing.py', 'missing.py does not exist'],
  ['large.py', 'large.py is too large to analyse'],
])('%s is refused', async (file, message) => {
  const { chain } = await openChain({ 'a.py': `"${file}"`, '.env': 'A=1', 'large.py': '#'.repeat(2 ** 20 + 1) });
  expect(await chain()).toContain(message);
});

test.each(['.env', 'a file outside'])('a listed file that has become a link to %s is refused', async (target) => {
  const ways = {
    read: (context, file) => context.files.read(file),
    parse: (context, file) => context.parse(file, ({ text }) => text),
    reader: async (context, file) => (await context.reader())(file, ({ text }) => text),
  };
  async function readAfterSwap(context) {
    const outcomes = Object.entries(ways).map(([name, read]) => {
      rmSync(join(context.root, `${name}.py`));
      symlinkSync(target === '.env' ? target : join(outside, 'outside.py'), join(context.root, `${name}.py`));
      return read(context, `${name}.py`).catch(({ message }) => message);
    });
    return (await Promise.all(outcomes)).join('\n');
  }
  const outside = tempProject({ 'outside.py': 'hush' });
  const adapters = { swap: { description: 'Swaps', run: (context) => context.cached(readAfterSwap) } };
  const app = await openProject({
    files: { 'read.py': 'pass', 'parse.py': 'pass', 'reader.py': 'pass', '.env': 'hush' },
    plugins: [definePlugin({ name: 'swap', apiVersion: 1, pure: true, adapters })],
  });
  onTestFinished(() => app.close());
  const refusal = expect.stringContaining(target === '.env' ? 'may hold secrets' : "outside the project's root");
  expect((await app.run('swap')).text.split('\n')).toEqual([refusal, refusal, refusal]);
});
