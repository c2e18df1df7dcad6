import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { rgPath } from '@vscode/ripgrep';
import { type Connection, connect } from '../build/mcp-client.ts';
import { BENCH_TREE } from '../build/needs/bench-tree.ts';
import { type Figure, residentMegabytes, sideBySide, timed, tokens } from './measure.ts';

/** Each fits one answer, so that both sides show the same hits. */
const WHOLE = [
  'computeBoundingSphere',
  'createOperatorSubscriber(subscriber',
  'isColonToken|isSemicolonToken',
  'SplitChunksPlugin',
  'useFormProps',
  'isArrowToken',
  'not implemented',
  'onBeforeRender',
];
/** These match too much for one answer. */
const BROAD = ['dispose', 'callback', 'return'];
const SYMBOL = { file: 'webpack-5.99.9/Compilation.js', symbol: 'Compilation.addEntry' };

const patternOf = (query: string) => ({ query, regex: query.includes('|') });

async function bareRipgrep(cwd: string, query: string): Promise<string> {
  const flags = ['--no-config', '-n', '--smart-case', ...(patternOf(query).regex ? [] : ['-F']), '-e', query, '.'];
  const { stdout } = await promisify(execFile)(rgPath, flags, { cwd, maxBuffer: 2 ** 30 });
  return stdout;
}

async function ask(server: Connection, tool: string, args: Record<string, unknown>): Promise<string> {
  const { text, isError } = await server.call(tool, args);
  if (isError) throw new Error(text);
  return text;
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

async function tokenFigures(server: Connection, root: string): Promise<Figure[]> {
  const counts = [];
  for (const query of WHOLE) {
    const ours = await ask(server, 'search', patternOf(query));
    const theirs = (await bareRipgrep(root, query)).replace(/^\.\//gm, '');
    const hits = theirs.trimEnd().split('\n').length;
    if (!new RegExp(`^${hits} hits? in \\d+ files?\\. read`).test(ours)) {
      throw new Error(`"${query}" has ${hits} hits, but the answer is: ${ours.slice(0, 80)}`);
    }
    counts.push({ ours: tokens(ours), theirs: tokens(theirs) });
  }
  const overall = sum(counts.map(({ ours }) => ours)) / sum(counts.map(({ theirs }) => theirs));
  return [
    { name: `Tokens / rg -n, same hits, ${WHOLE.length} queries`, value: overall, unit: 'ratio', atMost: 1 },
    {
      name: 'Tokens / rg -n, worst query',
      value: Math.max(...counts.map(({ ours, theirs }) => ours / theirs)),
      unit: 'ratio',
    },
  ];
}

async function speedFigures(server: Connection, root: string): Promise<Figure[]> {
  const times: Record<'ripgrep' | 'search' | 'read', number>[] = [];
  for (const query of [...WHOLE, ...BROAD]) {
    times.push(
      await sideBySide(9, {
        ripgrep: () => timed(() => bareRipgrep(root, query)),
        search: () => timed(() => ask(server, 'search', patternOf(query))),
        read: () => timed(() => ask(server, 'read', SYMBOL)),
      }),
    );
  }
  const [ripgrep = 0, search = 0, read = 0] = (['ripgrep', 'search', 'read'] as const).map(
    (name) => sum(times.map((time) => time[name])) / times.length,
  );
  const worst = Math.max(...times.map((time) => time.search / time.ripgrep));
  return [
    { name: `Bare ripgrep, mean of ${times.length} queries`, value: ripgrep, unit: 'ms' },
    { name: 'Warm search', value: search, unit: 'ms' },
    { name: 'Warm search / ripgrep', value: search / ripgrep, unit: 'ratio', atMost: 3 },
    { name: 'Warm search / ripgrep, worst query', value: worst, unit: 'ratio', atMost: 3 },
    { name: 'read of a symbol in a named file / search', value: read / search, unit: 'ratio', atMost: 1 },
  ];
}

async function scaleFigures(small: Connection, large: Connection): Promise<Figure[]> {
  const everyQuery = (server: Connection) =>
    timed(async () => {
      for (const query of [...WHOLE, ...BROAD]) await ask(server, 'search', patternOf(query));
      await ask(server, 'read', { symbol: SYMBOL.symbol });
    });
  const { once, tenfold } = await sideBySide(3, { once: () => everyQuery(small), tenfold: () => everyQuery(large) });
  return [
    { name: 'Time at ten times the tree / time', value: tenfold / once, unit: 'ratio', atMost: 10 },
    { name: 'Peak memory', value: residentMegabytes(small.pid), unit: 'MB', atMost: 200 },
    { name: 'Peak memory at ten times the tree', value: residentMegabytes(large.pid), unit: 'MB', atMost: 200 },
  ];
}

export default async function benchmark(): Promise<Figure[]> {
  // Outside the checkout, whose ignore files would hide the tree.
  const scratch = mkdtempSync(join(tmpdir(), 'webscope-bench-'));
  const servers: Connection[] = [];
  try {
    const root = join(scratch, 'copy-0');
    for (let copy = 0; copy < 10; copy++) cpSync(BENCH_TREE, join(scratch, `copy-${copy}`), { recursive: true });
    const [small, large] = await Promise.all([connect({ cwd: root }), connect({ cwd: scratch })]);
    servers.push(small, large);
    const first = await timed(() => ask(small, 'search', { query: 'computeBoundingSphere' }));
    const listing = await ask(small, 'search', { query: '', mode: 'files', path: '*.{js,ts}' });
    return [
      { name: 'Source files', value: Number.parseInt(listing, 10), unit: 'count' },
      { name: 'First search, loading the parser', value: first, unit: 'ms' },
      ...(await speedFigures(small, root)),
      ...(await tokenFigures(small, root)),
      ...(await scaleFigures(small, large)),
    ];
  } finally {
    await Promise.all(servers.map((server) => server.close()));
    rmSync(scratch, { recursive: true, force: true });
  }
}
