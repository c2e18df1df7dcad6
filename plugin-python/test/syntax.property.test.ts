import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { readPython } from '../src/syntax/file.ts';
import { fromRepository, PYTHON } from './support/projects.ts';

const judged = JSON.parse(
  execFileSync(PYTHON, [fromRepository('plugin-python/test/support/syntax_judge.py'), process.env.SEED ?? '1'], {
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  }),
).map((one) => ({ ...one, read: readPython({ file: 'a.py', text: one.text }) }));

function factOf({ kind, name, line, args, member, module }) {
  if (kind === 'name' || kind === 'walrus') return `${name}:${line}`;
  if (kind === 'attribute') return `.${name}:${line}`;
  if (kind === 'call') return `call of ${args.length}`;
  if (kind === 'import') return `import ${member ?? module}`;
  return (kind === 'def' && name !== 'lambda') || kind === 'class' ? `define ${name}` : [];
}

const factsOf = (node) => (node instanceof Object ? [factOf(node), ...Object.values(node).map(factsOf)].flat() : []);

test('what CPython accepts has no error, and the same names, calls, definitions and imports', () => {
  const accepted = judged.filter(({ facts }) => facts);
  expect(accepted.length).toBeGreaterThan(2000);
  for (const { text, facts, read } of accepted) {
    expect([read.errorLine, factsOf(read.body).sort()], text).toEqual([undefined, facts.sort()]);
  }
});

test('what CPython refuses has an error, or else loses no name', () => {
  const refused = judged.filter(({ refusal }) => refusal);
  const passed = refused.filter(({ read }) => !read.errorLine);
  expect(refused.length).toBeGreaterThan(2000);
  expect(passed.length / refused.length).toBeLessThan(0.02);
  for (const { text, refusal, read } of passed) {
    const code = text.replace(/\w*("""[\s\S]*?"""|"(\\.|[^"])*"|'(\\.|[^'])*')|#.*|\b(except|from|global)\b.*/g, '');
    const kept = JSON.stringify(read.body);
    const lost = code.match(/\b[a-z_]\w*(?=[.(])/gi)?.filter((name) => !kept.includes(name));
    expect(lost ?? [], `${refusal}:\n${text}`).toEqual([]);
  }
});
