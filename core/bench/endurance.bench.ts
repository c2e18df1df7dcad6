// Many cycles in one tab. One in five runs against a planted defect, so a false PASS would show as well as a false FAIL.
// Then cycles on each library beside a busy process. With libraries as its arguments, it runs only those.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { launch } from 'chrome-launcher';
import CDP from 'chrome-remote-interface';
import { type AppOptions, libraries, startApp, widgetSets } from '../../fixtures/ui/app.ts';
import { sampleFields } from '../../fixtures/ui/sample.ts';
import type { Draft } from '../../fixtures/ui/shared/product.ts';
import type { Defect } from '../../fixtures/ui/shared/settings.ts';
import { connect } from '../build/mcp-client.ts';
import { sandboxFlags } from '../src/browser/chrome/launch.ts';
import { type Benchmark, type Figure, residentMegabytes } from './measure.ts';
import { crudPlan } from './screen/webscope.ts';

const CYCLES = Number(process.env.CYCLES ?? 200);
const BUSY_CYCLES = Number(process.env.BUSY_CYCLES ?? 30);
const LONGEST_CYCLE_MS = 300_000;
/** Caches and logs have filled by then. */
const WARM_AFTER = Math.floor(CYCLES / 4);
/** V8 grows and shrinks its young generation by a fifth of the server's size, so memory is a mean over this many cycles. */
const SPAN = Math.ceil(WARM_AFTER / 2);

export default (async (only) => [
  ...(only.length > 0 ? [] : await inOneTab()),
  ...(await besideBusyProcess(only.length > 0 ? only : [...libraries, ...widgetSets])),
]) satisfies Benchmark;

/** An app, a Chrome and a server, with a tab open on the list. */
async function setUp(options: AppOptions) {
  const app = await startApp(options);
  const cwd = mkdtempSync(join(tmpdir(), 'webscope-bench-'));
  const manifest = { project: { base_url: app.url }, browser: { check_ms: LONGEST_CYCLE_MS } };
  writeFileSync(join(cwd, 'webscope.json'), JSON.stringify(manifest));
  const chromeFlags = ['--headless', '--window-size=1280,800', ...sandboxFlags()];
  const chrome = await launch({ chromeFlags, chromePath: process.env.WEBSCOPE_CHROME });
  const server = await connect({ cwd, env: { WEBSCOPE_CDP_PORT: String(chrome.port) } });
  const test = (action: string, ...args: unknown[]) =>
    server.call('test', { action, args }, { timeout: LONGEST_CYCLE_MS });
  async function close(): Promise<void> {
    await Promise.all([server.close(), app.close()]);
    chrome.kill();
    rmSync(cwd, { recursive: true });
  }
  await test('newtab', '/products');
  return { app, chrome, server, test, close };
}

/** Races show when the page and the server must wait for a core. A cycle misses unless it passes and sends the right values. */
async function besideBusyProcess(names: string[]): Promise<Figure[]> {
  const { app, test, close } = await setUp({ library: 'classic' });
  const busy = spawn(process.execPath, ['-e', 'for (;;);'], { stdio: 'ignore' });
  try {
    const figures: Figure[] = [];
    for (const library of names) {
      let misses = 0;
      for (let cycle = 1; cycle <= BUSY_CYCLES; cycle++) {
        await app.reset({ library, rows: 3 });
        await test('goto', '/products');
        const { text } = await test('crud', crudPlan(100 + cycle));
        const { category, tags, supplier, released, active } = (app.writes[0]?.body ?? {}) as Partial<Draft>;
        const sent = {
          Category: category,
          Tags: tags,
          Supplier: supplier,
          Released: released,
          Active: Boolean(active),
        };
        const didItsWork = app.writes.length === 3 && isDeepStrictEqual({ ...sampleFields, ...sent }, sampleFields);
        if (didItsWork && text.startsWith('PASS')) continue;
        misses++;
        console.error(`${library}, cycle ${cycle}: ${text}\nsent ${JSON.stringify(sent)}`);
      }
      figures.push({
        name: `${library}: misses in ${BUSY_CYCLES} cycles beside a busy process`,
        value: misses,
        unit: 'count',
        atMost: 0,
      });
    }
    return figures;
  } finally {
    busy.kill();
    await close();
  }
}

async function inOneTab(): Promise<Figure[]> {
  const defects: Defect[] = [];
  const { app, chrome, server, test, close } = await setUp({ library: 'vuetify', defects });
  try {
    let falseResults = 0;
    const megabytes: number[] = [];
    const sizes = async () => ({
      memory: megabytes.slice(-SPAN).reduce((sum, one) => sum + one, 0) / SPAN,
      ...(await footprint(chrome.port, app.url)),
    });
    let warm = await sizes();
    for (let cycle = 1; cycle <= CYCLES; cycle++) {
      const isSound = cycle % 5 !== 2;
      defects.splice(0, 1, ...(isSound ? [] : [cycle % 2 ? ('value-cut' as const) : ('edit-ignored' as const)]));
      const writesBefore = app.writes.length;
      const { text } = await test('crud', crudPlan(100 + cycle));
      const didItsWork = app.writes.length === writesBefore + 3 && app.store().products.length === 25;
      if (!didItsWork || text.startsWith('PASS') !== isSound) {
        falseResults++;
        console.error(`Cycle ${cycle}: ${text}`);
      }
      megabytes.push(residentMegabytes(server.pid, 'now'));
      if (cycle === WARM_AFTER) warm = await sizes();
    }
    const last = await sizes();
    const growth = (name: string, part: keyof typeof last, atMost: number): Figure => ({
      name: `${name}, cycle ${CYCLES} over cycle ${WARM_AFTER}`,
      value: last[part] / warm[part],
      unit: 'ratio',
      atMost,
    });
    return [
      { name: `False results in ${CYCLES} cycles`, value: falseResults, unit: 'count', atMost: 0 },
      growth("The server's memory", 'memory', 1.2),
      growth("The page's listeners", 'listeners', 1.1),
      growth('Tabs', 'tabs', 1),
    ];
  } finally {
    await close();
  }
}

async function footprint(port: number, appUrl: string) {
  const tabs = (await CDP.List({ port, host: '127.0.0.1' })).filter(({ type }) => type === 'page');
  const page = await CDP({ port, host: '127.0.0.1', target: tabs.find(({ url }) => url.startsWith(appUrl)) });
  await page.HeapProfiler.collectGarbage();
  const { jsEventListeners } = await page.Memory.getDOMCounters();
  await page.close();
  return { listeners: jsEventListeners, tabs: tabs.length };
}
