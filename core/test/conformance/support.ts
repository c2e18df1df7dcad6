import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { startApp } from '../../../fixtures/ui/app.ts';
import { sampleFields } from '../../../fixtures/ui/sample.ts';
import { connect, tempProject } from '../support/index.ts';

export const cycle = { open: 'New product', fields: sampleFields, edit: { Price: 99, Category: 'Garden' } };

/** No result may depend on the machine being quick. */
const PATIENT = { check_ms: 600_000, navigation_ms: 120_000 };

/** The `test` tool through a real MCP client, on a Chrome of its own. */
export async function connectTo(url, { project, browser, env = {}, files, ...manifest } = {}) {
  const settings = {
    project: { base_url: url, ...project },
    browser: { launch: true, ...PATIENT, ...browser },
    allowed_env: Object.keys(env),
    ...manifest,
  };
  const root = tempProject({ ...files, 'webscope.json': settings });
  const server = await connect({ cwd: root, env });
  const run = (action, ...args) => server.call('test', { action, args }, { timeout: PATIENT.check_ms });
  async function say(action, ...args) {
    const { text, isError } = await run(action, ...args);
    if (isError) throw new Error(`${action} failed: ${text}`);
    return text;
  }
  return {
    root,
    run,
    say,
    close: server.close,
    lines: async (action, ...args) => (await run(action, ...args)).text.split('\n'),
  };
}

/** One server and one Chrome for a whole file. Gives the function that opens the stockroom app afresh. */
export function useApp() {
  let app;
  let tab;
  beforeAll(async () => {
    app = await startApp({ library: 'classic' });
    tab = await connectTo(app.url);
    await tab.say('newtab', '/products');
  });
  afterAll(async () => {
    await tab?.close();
    await app?.close();
  });
  return async (options) => {
    await app.reset(options);
    rmSync(join(tab.root, '.webscope/ledger'), { recursive: true, force: true });
    await tab.say('goto', '/products');
    return { app, tab };
  };
}

export const testRows = (app, tenant) => app.store(tenant).products.filter(({ name }) => name.startsWith('ZZ_E2E'));
