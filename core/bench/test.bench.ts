import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startApp } from '../../fixtures/ui/app.ts';
import { connect } from '../build/mcp-client.ts';
import type { Benchmark } from './measure.ts';
import { chromeDevtoolsMcp, playwrightMcp } from './peers.ts';
import { longTable, singleSteps, wholeCycle } from './screen/comparisons.ts';

export default (async () => {
  const app = await startApp({ library: 'vuetify' });
  const cwd = mkdtempSync(join(tmpdir(), 'webscope-bench-'));
  // Vuetify blocks the page for longer than the default allows while it draws 5,000 rows.
  const browser = { launch: true, settle_ms: 30_000 };
  writeFileSync(join(cwd, 'webscope.json'), JSON.stringify({ project: { base_url: app.url }, browser }));
  const [webscope, playwright, devtools] = await Promise.all([
    connect({ cwd }),
    playwrightMcp(cwd),
    chromeDevtoolsMcp(cwd),
  ]);
  const servers = { webscope, playwright, devtools };
  try {
    return [
      ...(await wholeCycle(app, servers)),
      ...(await singleSteps(app, servers)),
      ...(await longTable(app, servers)),
    ];
  } finally {
    await Promise.all([...Object.values(servers), app].map((one) => one.close()));
    rmSync(cwd, { recursive: true });
  }
}) satisfies Benchmark;
