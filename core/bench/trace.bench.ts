import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, connect } from '../build/mcp-client.ts';
import { type Benchmark, type Figure, residentMegabytes, sideBySide, timed, tokens } from './measure.ts';
import { type Served, serveDjango, serveLaravel } from './trace/apps.ts';
import { taggedFetch } from './trace/tagged-fetch.ts';

const ROUNDS = 300;
const TOKEN_LIMIT = 5000;

function setUpProbe({ root, url }: Served): void {
  writeFileSync(
    join(root, 'webscope.json'),
    JSON.stringify({ project: { base_url: url }, browser: { launch: true, navigation_ms: 90_000 } }),
  );
  execFileSync(process.execPath, [CLI, 'probe'], { cwd: root });
}

/** Two copies of one app take turns, of which one has the probe. */
async function cost(stack: string, serve: typeof serveLaravel): Promise<Figure[]> {
  const bare = await serve(() => {});
  const probed = await serve(setUpProbe);
  try {
    const get = ({ url, page }: Served) => timed(async () => (await fetch(url + page)).arrayBuffer());
    const time = await sideBySide(ROUNDS, {
      bare: () => get(bare),
      asleep: () => get(probed),
      traced: () => taggedFetch(probed.root, probed.url + probed.page),
    });
    return [
      { name: `${stack}: a page with 11 queries, with no probe`, value: time.bare, unit: 'ms' },
      { name: `${stack}: with the probe asleep, to that`, value: time.asleep / time.bare, unit: 'ratio', atMost: 1.02 },
      { name: `${stack}: traced, to that`, value: time.traced / time.bare, unit: 'ratio', atMost: 1.15 },
      ...(await flood(stack, probed)),
    ];
  } finally {
    await Promise.all([bare.stop(), probed.stop()]);
  }
}

async function flood(stack: string, { root, page }: Served): Promise<Figure[]> {
  const server = await connect({ cwd: root });
  try {
    await server.call('test', { action: 'trace', args: ['newtab', page] });
    const before = residentMegabytes(server.pid, 'now');
    const { text } = await server.call('test', { action: 'trace', args: ['goto', '/many/'] });
    if (!text.includes('×10000 select')) throw new Error(`The queries were not traced: ${text}`);
    const growth = Math.max(0, residentMegabytes(server.pid, 'now') - before);
    return [
      { name: `${stack}: the trace of 10,000 queries`, value: tokens(text), unit: 'tokens', atMost: TOKEN_LIMIT },
      { name: `${stack}: what Webscope grew by for it`, value: growth, unit: 'MB', atMost: 20 },
    ];
  } finally {
    await server.close();
  }
}

export default (async () => [
  ...(await cost('Laravel', serveLaravel)),
  ...(await cost('Django', serveDjango)),
]) satisfies Benchmark;
