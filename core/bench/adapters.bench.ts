import { rmSync } from 'node:fs';
import { type Connection, connect } from '../build/mcp-client.ts';
import { astro } from './adapters/astro.ts';
import { django } from './adapters/django.ts';
import { laravelVue } from './adapters/laravel-vue.ts';
import { parseAll } from './adapters/parse-all.ts';
import { type Question, type Stack, Tree } from './adapters/tree.ts';
import { type Benchmark, type Figure, median, residentMegabytes, timed } from './measure.ts';

const ROUNDS = 3;
const REPEATS = 3;

async function withTree<Result>(stack: Stack, size: number, use: (tree: Tree) => Promise<Result>): Promise<Result> {
  const tree = new Tree();
  try {
    stack.grow(tree, size);
    tree.write('webscope.json', JSON.stringify({ plugins: stack.packs }));
    return await use(tree);
  } finally {
    rmSync(tree.root, { recursive: true });
  }
}

async function withServer<Result>(tree: Tree, use: (server: Connection) => Promise<Result>): Promise<Result> {
  const server = await connect({ cwd: tree.root });
  return use(server).finally(server.close);
}

/** A wrong answer must not pass for a quick one. */
async function ask(server: Connection, { call: [script, ...args], expected }: Question): Promise<string[]> {
  const { text } = await server.call('run', { script, args }, { timeout: 600_000 });
  const found = expected.exec(text);
  if (!found) throw new Error(`${script} should answer ${expected}, not: ${text.slice(0, 600)}`);
  return found;
}

/** Each adapter is asked in a new server. The peer is timed between the rounds, in this process, once it is warm. */
async function firstAndRepeat({ questions }: Stack, tree: Tree): Promise<Figure[]> {
  await parseAll(tree);
  const parses = [await timed(() => parseAll(tree))];
  const samples = questions.map((question) => ({ question, firsts: [] as number[], repeats: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { question, firsts, repeats } of samples) {
      await withServer(tree, async (server) => {
        firsts.push(await timed(() => ask(server, question)));
        for (let repeat = 0; repeat < REPEATS; repeat++) repeats.push(await timed(() => ask(server, question)));
      });
    }
    parses.push(await timed(() => parseAll(tree)));
  }
  const parse = median(parses);
  const slowestRepeat = Math.max(...samples.map(({ repeats }) => median(repeats)));
  return [
    { name: 'files', value: tree.files.size, unit: 'count' },
    { name: 'parsing each file once', value: parse, unit: 'ms' },
    ...samples.map(
      ({ question, firsts }): Figure => ({
        name: `first \`${question.call[0]}\` / parsing`,
        value: median(firsts) / parse,
        unit: 'ratio',
        atMost: 2,
      }),
    ),
    // A tenth of what a first answer may take.
    { name: 'slowest repeat / parsing', value: slowestRepeat / parse, unit: 'ratio', atMost: 0.2 },
  ];
}

const askAll = (server: Connection, { questions }: Stack): Promise<number> =>
  timed(async () => {
    for (const question of questions) await ask(server, question);
  });

/** The time of the slowest answer that follows an edit. */
async function editAndAsk(server: Connection, { edits }: Stack, tree: Tree): Promise<number> {
  const times: number[] = [];
  for (const edit of edits) {
    const [, before] = await ask(server, edit);
    tree.write(edit.file, tree.read(edit.file).replace('\n', '\n\n'));
    times.push(
      await timed(async () => {
        const [, after] = await ask(server, edit);
        if (Number(after) !== Number(before) + 1) throw new Error(`The edit to ${edit.file} did not show.`);
      }),
    );
  }
  return Math.max(...times);
}

async function measure(stack: Stack): Promise<Figure[]> {
  const once = await withTree(stack, 1, async (tree) => ({
    figures: await firstAndRepeat(stack, tree),
    ...(await withServer(tree, async (server) => ({
      all: await askAll(server, stack),
      edited: await editAndAsk(server, stack, tree),
      megabytes: residentMegabytes(server.pid),
    }))),
  }));
  const tenfold = await withTree(stack, 10, (tree) =>
    withServer(tree, async (server) => ({
      all: await askAll(server, stack),
      megabytes: residentMegabytes(server.pid),
    })),
  );
  return [
    ...once.figures,
    { name: 'every adapter in one server', value: once.all, unit: 'ms' },
    { name: 'then `map_back`, showing an edit', value: once.edited, unit: 'ms' },
    { name: 'peak memory of that server', value: once.megabytes, unit: 'MB', atMost: 300 },
    {
      name: 'every adapter on ten times the tree / on the tree',
      value: tenfold.all / once.all,
      unit: 'ratio',
      atMost: 10,
    },
    { name: 'peak memory on ten times the tree', value: tenfold.megabytes, unit: 'MB' },
  ];
}

export default (async () => {
  const figures: Figure[] = [];
  for (const stack of [laravelVue, django, astro]) {
    figures.push(...(await measure(stack)).map((figure) => ({ ...figure, name: `${stack.title}: ${figure.name}` })));
  }
  return figures;
}) satisfies Benchmark;
