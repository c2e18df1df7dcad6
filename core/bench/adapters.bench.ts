import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Connection } from '../build/mcp-client.ts';
import { astro } from './adapters/astro.ts';
import { django } from './adapters/django.ts';
import { laravelVue } from './adapters/laravel-vue.ts';
import { afterCancelling, whileAnalysing } from './adapters/meanwhile.ts';
import { parseAll } from './adapters/parse-all.ts';
import { ask, askInShell, withEmptyCache, withServer } from './adapters/servers.ts';
import { type Question, type Stack, Tree } from './adapters/tree.ts';
import { type Benchmark, type Figure, median, residentMegabytes, timed } from './measure.ts';

const ROUNDS = 7;
const REPEATS = 3;
const STACKS = { laravel: laravelVue, django, astro };

async function withTree<Result>(stack: Stack, size: number, use: (tree: Tree) => Promise<Result>): Promise<Result> {
  const tree = new Tree();
  try {
    stack.grow(tree, size);
    tree.write('webscope.json', JSON.stringify({ plugins: stack.packs }));
    tree.write('README.md', '# App\n');
    return await use(tree);
  } finally {
    rmSync(tree.root, { recursive: true });
  }
}

const ratio = (name: string, value: number, atMost: number): Figure => ({ name, value, unit: 'ratio', atMost });

const withNewServer = <Result>(tree: Tree, use: (server: Connection) => Promise<Result>): Promise<Result> =>
  withEmptyCache(tree.root, (place) => withServer(place, use));

/** With an empty cache, then again in that server, then in another server that finds the cache. */
const timeAnswers = (root: string, question: Question) =>
  withEmptyCache(root, async (place) => ({
    ...(await withServer(place, async (server) => {
      const first = await timed(() => ask(server, question));
      const repeats: number[] = [];
      while (repeats.length < REPEATS) repeats.push(await timed(() => ask(server, question)));
      return { first, repeat: median(repeats), megabytes: residentMegabytes(server.pid) };
    })),
    cached: await withServer(place, (server) => timed(() => ask(server, question))),
  }));

type Times = Awaited<ReturnType<typeof timeAnswers>>;

const medianOf = <Key extends string>(rounds: Record<Key, number>[], key: Key): number =>
  median(rounds.map((times) => times[key]));

/** Node's start counts on both sides. */
const shellRatio = (root: string, question: Question): Promise<Figure> =>
  withEmptyCache(root, async (place) => {
    const first = await timed(() => askInShell(place, question));
    const second = await timed(() => askInShell(place, question));
    return ratio(`a second shell call of \`${question.call[0]}\` / the first`, second / first, 0.25);
  });

/** The peer is timed between the rounds, in this process, once it is warm. */
async function firstAnswers({ questions }: Stack, tree: Tree) {
  await parseAll(tree);
  const parses = [await timed(() => parseAll(tree))];
  const samples = questions.map((question) => ({ question, rounds: [] as Times[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { question, rounds } of samples) rounds.push(await timeAnswers(tree.root, question));
    parses.push(await timed(() => parseAll(tree)));
  }
  const answers = samples.map(({ question, rounds }) => ({
    question,
    name: question.isOfOneScreen ? `${question.call[0]} SCREEN` : question.call[0],
    first: medianOf(rounds, 'first'),
    repeat: medianOf(rounds, 'repeat'),
    cached: medianOf(rounds, 'cached'),
  }));
  return { parse: median(parses), answers };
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

async function editReadmeAndAsk(server: Connection, question: Question, tree: Tree): Promise<number> {
  tree.append('README.md', 'More.\n');
  return timed(() => ask(server, question));
}

/** Every question, then an edit to the README, then the others. The median times, and the most memory. */
async function inOneServer(stack: Stack, tree: Tree, repeated: Question) {
  const rounds: Record<'all' | 'readme' | 'edited' | 'megabytes', number>[] = [];
  while (rounds.length < ROUNDS)
    rounds.push(
      await withNewServer(tree, async (server) => ({
        all: await askAll(server, stack),
        readme: await editReadmeAndAsk(server, repeated, tree),
        edited: await editAndAsk(server, stack, tree),
        megabytes: residentMegabytes(server.pid),
      })),
    );
  return {
    all: medianOf(rounds, 'all'),
    readme: medianOf(rounds, 'readme'),
    edited: medianOf(rounds, 'edited'),
    megabytes: Math.max(...rounds.map(({ megabytes }) => megabytes)),
  };
}

async function measureTree(stack: Stack, tree: Tree): Promise<{ figures: Figure[]; all: number }> {
  const { parse, answers } = await firstAnswers(stack, tree);
  const slowest = answers.reduce((one, other) => (other.first > one.first ? other : one));
  const mapBack = answers.find(({ name }) => name === 'map_back') ?? slowest;
  const inOne = await inOneServer(stack, tree, mapBack.question);
  const figures: Figure[] = [
    { name: 'files', value: tree.files.size, unit: 'count' },
    { name: 'parsing each file once', value: parse, unit: 'ms' },
    ...answers.map(({ name, first, question }) =>
      ratio(`first \`${name}\` / parsing`, first / parse, question.isOfOneScreen ? 1 : 2),
    ),
    // A tenth of what a first answer may take.
    ratio('slowest repeat / parsing', Math.max(...answers.map(({ repeat }) => repeat)) / parse, 0.2),
    ...answers.map(({ name, first, cached }) => ratio(`\`${name}\` in a second server / first`, cached / first, 0.25)),
    await shellRatio(tree.root, slowest.question),
    ...(await whileAnalysing(tree.root, slowest.question)),
    await afterCancelling(tree.root, slowest.question),
    { name: 'every adapter in one server', value: inOne.all, unit: 'ms' },
    ratio('then `map_back` after an edit to the README / parsing', inOne.readme / parse, 0.2),
    ratio('then `map_back`, showing an edit / first', inOne.edited / mapBack.first, 0.3),
    { name: 'peak memory of that server', value: inOne.megabytes, unit: 'MB', atMost: 300 },
  ];
  return { figures, all: inOne.all };
}

async function measure(stack: Stack): Promise<Figure[]> {
  const once = await withTree(stack, 1, (tree) => measureTree(stack, tree));
  const tenfold = await withTree(stack, 10, (tree) =>
    withNewServer(tree, async (server) => ({
      all: await askAll(server, stack),
      megabytes: residentMegabytes(server.pid),
    })),
  );
  return [
    ...once.figures,
    ratio('every adapter on ten times the tree / on the tree', tenfold.all / once.all, 10),
    { name: 'peak memory on ten times the tree', value: tenfold.megabytes, unit: 'MB', atMost: 800 } satisfies Figure,
  ].map((figure) => ({ ...figure, name: `${stack.title}: ${figure.name}` }));
}

/** One question about an app of yours, which has a manifest and is left as it is. */
async function measureApp(root: string, call: string[]): Promise<Figure[]> {
  const question = { call, expected: /^(?!Unknown|Usage|Webscope is not)(?![\s\S]*\nIncomplete)/ };
  const rounds: Times[] = [];
  while (rounds.length < ROUNDS) rounds.push(await timeAnswers(root, question));
  return [
    { name: `first \`${call.join(' ')}\``, value: medianOf(rounds, 'first'), unit: 'ms' },
    { name: 'again in that server', value: medianOf(rounds, 'repeat'), unit: 'ms' },
    { name: 'peak memory of that server', value: medianOf(rounds, 'megabytes'), unit: 'MB' },
    ratio('in a second server / first', medianOf(rounds, 'cached') / medianOf(rounds, 'first'), 0.25),
    await shellRatio(root, question),
    ...(await whileAnalysing(root, question)),
    await afterCancelling(root, question),
  ];
}

export default (async ([first, ...rest]) => {
  if (first && !(first in STACKS)) return measureApp(resolve(first), rest.length > 0 ? rest : ['overview']);
  const figures: Figure[] = [];
  for (const [name, stack] of Object.entries(STACKS))
    if (!first || [first, ...rest].includes(name)) figures.push(...(await measure(stack)));
  return figures;
}) satisfies Benchmark;
