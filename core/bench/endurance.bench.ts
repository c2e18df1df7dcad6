// Many cycles in one tab. One in five runs against a planted defect, so a false PASS would show as well as a false FAIL.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launch } from 'chrome-launcher';
import CDP from 'chrome-remote-interface';
import { startApp } from '../../fixtures/ui/app.ts';
import type { Defect } from '../../fixtures/ui/shared/settings.ts';
import { connect } from '../build/mcp-client.ts';
import { sandboxFlags } from '../src/browser/chrome/launch.ts';
import { type Benchmark, type Figure, residentMegabytes } from './measure.ts';
import { crudPlan } from './screen/webscope.ts';

const CYCLES = Number(process.env.CYCLES ?? 200);
/** Caches and logs have filled by then. */
const WARM_AFTER = Math.floor(CYCLES / 4);

export default (async () => {
  const defects: Defect[] = [];
  const app = await startApp({ library: 'vuetify', defects });
  const cwd = mkdtempSync(join(tmpdir(), 'webscope-bench-'));
  writeFileSync(join(cwd, 'webscope.json'), JSON.stringify({ project: { base_url: app.url } }));
  const chromeFlags = ['--headless', '--window-size=1280,800', ...sandboxFlags()];
  const chrome = await launch({ chromeFlags, chromePath: process.env.WEBSCOPE_CHROME });
  const server = await connect({ cwd, env: { WEBSCOPE_CDP_PORT: String(chrome.port) } });
  try {
    await server.call('test', { action: 'newtab', args: ['/products'] });
    let falseResults = 0;
    let warm = await footprint(chrome.port, server.pid, app.url);
    for (let cycle = 1; cycle <= CYCLES; cycle++) {
      const isSound = cycle % 5 !== 2;
      defects.splice(0, 1, ...(isSound ? [] : [cycle % 2 ? ('value-cut' as const) : ('edit-ignored' as const)]));
      const writesBefore = app.writes.length;
      const { text } = await server.call('test', { action: 'crud', args: [crudPlan(100 + cycle)] });
      const didItsWork = app.writes.length === writesBefore + 3 && app.store().products.length === 25;
      if (!didItsWork || text.startsWith('PASS') !== isSound) {
        falseResults++;
        console.error(`Cycle ${cycle}: ${text}`);
      }
      if (cycle === WARM_AFTER) warm = await footprint(chrome.port, server.pid, app.url);
    }
    const last = await footprint(chrome.port, server.pid, app.url);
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
    await Promise.all([server.close(), app.close()]);
    chrome.kill();
    rmSync(cwd, { recursive: true });
  }
}) satisfies Benchmark;

async function footprint(port: number, pid: number, appUrl: string) {
  const tabs = (await CDP.List({ port, host: '127.0.0.1' })).filter(({ type }) => type === 'page');
  const page = await CDP({ port, host: '127.0.0.1', target: tabs.find(({ url }) => url.startsWith(appUrl)) });
  await page.HeapProfiler.collectGarbage();
  const { jsEventListeners } = await page.Memory.getDOMCounters();
  await page.close();
  return { memory: residentMegabytes(pid, 'now'), listeners: jsEventListeners, tabs: tabs.length };
}
