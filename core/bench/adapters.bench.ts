import { rmSync } from 'node:fs';
import { parse as parseVue } from '@vue/compiler-sfc';
import { type Connection, connect } from '../build/mcp-client.ts';
import { languageOf, withSyntax } from '../src/project/syntax.ts';
import { django } from './adapters/django.ts';
import { laravelVue } from './adapters/laravel-vue.ts';
import { type Stack, Tree } from './adapters/tree.ts';
import { type Benchmark, type Figure, median, residentMegabytes, timed } from './measure.ts';

const REPEATS = 5;

function plant(stack: Stack, size: number): Tree {
  const tree = new Tree();
  stack.grow(tree, size);
  tree.write('webscope.json', JSON.stringify({ plugins: stack.packs }));
  return tree;
}

/** The peer: reads and parses each file once, in a warm process, and does nothing with the trees. */
async function parseAll(tree: Tree): Promise<void> {
  for (const file of tree.files) {
    const [text, language] = [tree.read(file), languageOf(file)];
    if (language) await withSyntax({ file, text, language }, () => undefined);
    // The comment keeps the compiler from answering out of its cache.
    else if (file.endsWith('.vue')) parseVue(`${text}<!-- ${performance.now()} -->`, { sourceMap: false });
  }
}

/** A wrong answer must not pass for a quick one. */
async function ask(
  server: Connection,
  { call: [script, ...args], expected }: Stack['questions'][number],
): Promise<string[]> {
  const { text } = await server.call('run', { script, args }, { timeout: 600_000 });
  const found = expected.exec(text);
  if (!found) throw new Error(`${script} should answer ${expected}, not: ${text.slice(0, 600)}`);
  return found;
}

async function withServer<Result>(tree: Tree, use: (server: Connection) => Promise<Result>): Promise<Result> {
  const server = await connect({ cwd: tree.root });
  return use(server).finally(server.close);
}

/** Each adapter is asked in a new server, and the peer is timed between them. */
async function firstAndRepeat(stack: Stack, tree: Tree): Promise<Figure[]> {
  await parseAll(tree);
  const parses: number[] = [];
  const times: { name: string; first: number; repeat: number }[] = [];
  for (const question of stack.questions) {
    parses.push(await timed(() => parseAll(tree)));
    await withServer(tree, async (server) => {
      const samples: number[] = [];
      for (let round = 0; round <= REPEATS; round++) samples.push(await timed(() => ask(server, question)));
      times.push({ name: question.call[0] ?? '', first: samples[0] ?? Number.NaN, repeat: median(samples.slice(1)) });
    });
  }
  const parse = median(parses);
  return [
    { name: 'files', value: tree.files.size, unit: 'count' },
    { name: 'parsing each file once', value: parse, unit: 'ms' },
    ...times.map(
      ({ name, first }): Figure => ({
        name: `first \`${name}\` / parsing`,
        value: first / parse,
        unit: 'ratio',
        atMost: 2,
      }),
    ),
    {
      name: 'slowest repeat / parsing',
      value: Math.max(...times.map(({ repeat }) => repeat)) / parse,
      unit: 'ratio',
      atMost: 0.2,
    },
    {
      name: 'worst repeat / its first answer',
      value: Math.max(...times.map(({ first, repeat }) => repeat / first)),
      unit: 'ratio',
    },
  ];
}

/** Every adapter in one server, then an edit that moves a handler down a line. */
function session({ questions, edit }: Stack, tree: Tree): Promise<{ all: number; edited: number; megabytes: number }> {
  return withServer(tree, async (server) => {
    let all = 0;
    for (const question of questions) all += await timed(() => ask(server, question));
    const [, before] = await ask(server, edit);
    tree.write(edit.file, tree.read(edit.file).replace('\n\n', '\n\n\n'));
    const edited = await timed(async () => {
      const [, after] = await ask(server, edit);
      if (Number(after) !== Number(before) + 1) throw new Error(`The edit to ${edit.file} did not show.`);
    });
    return { all, edited, megabytes: residentMegabytes(server.pid) };
  });
}

async function measure(stack: Stack): Promise<Figure[]> {
  const [small, large] = [plant(stack, 1), plant(stack, 10)];
  try {
    const figures = await firstAndRepeat(stack, small);
    const [once, tenfold] = [await session(stack, small), await session(stack, large)];
    return [
      ...figures,
      { name: 'every adapter in one server', value: once.all, unit: 'ms' },
      { name: '`map_back` after an edit', value: once.edited, unit: 'ms' },
      { name: 'peak memory', value: once.megabytes, unit: 'MB', atMost: 300 },
      { name: 'ten times the tree, time', value: tenfold.all / once.all, unit: 'ratio', atMost: 10 },
      { name: 'ten times the tree, peak memory', value: tenfold.megabytes, unit: 'MB' },
    ];
  } finally {
    for (const { root } of [small, large]) rmSync(root, { recursive: true });
  }
}

export default (async () => {
  const figures: Figure[] = [];
  for (const stack of [laravelVue, django]) {
    figures.push(...(await measure(stack)).map((figure) => ({ ...figure, name: `${stack.title}: ${figure.name}` })));
  }
  return figures;
}) satisfies Benchmark;
