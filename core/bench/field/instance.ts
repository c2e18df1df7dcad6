import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startEngine } from '../../../plugins/database/test/support/engines.ts';
import { freePort } from '../../../plugins/database/test/support/server-process.ts';
import type { FieldApp, Place } from './app.ts';

export interface Instance extends Place {
  manifest: string;
  stop(): Promise<void>;
}

/** The app on a free port, over a database of its own, with a manifest as its developer would write it. */
export async function startInstance(app: FieldApp): Promise<Instance> {
  const engine = await startEngine(app.engine);
  const root = await mkdtemp(join(tmpdir(), `webscope-${app.name}-`));
  let stopApp: (() => Promise<void>) | undefined;
  async function stop(): Promise<void> {
    await stopApp?.();
    await engine.stop();
    await rm(root, { recursive: true, force: true });
  }
  try {
    // An app that refuses to run as root gets another user.
    await chmod(root, 0o777);
    const port = await freePort();
    const place = { root, port, url: `http://127.0.0.1:${port}`, database: await engine.createDatabase('field') };
    stopApp = await app.start(place);
    const manifest = join(root, 'webscope.json');
    const project = { base_url: place.url, database: place.database.url, logins: app.login && { admin: app.login } };
    await writeFile(manifest, JSON.stringify({ project, browser: { launch: true } }, null, 2));
    return { ...place, manifest, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
