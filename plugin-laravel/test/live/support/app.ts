import { randomBytes } from 'node:crypto';
import { cp, mkdir, mkdtemp, readdir, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import {
  type EngineName,
  PASSWORD,
  startEngine,
  type TestDatabase,
  type TestEngine,
  USER,
} from '../../../../plugins/database/test/support/engines.ts';
import { freePort, startServer } from '../../../../plugins/database/test/support/server-process.ts';
import { bundleFrontEnd } from './front-end.ts';

const FIXTURE = fileURLToPath(new URL('../../../../fixtures/laravel-vue', import.meta.url));
const WRITABLE = ['bootstrap/cache', 'storage/framework/views', 'storage/logs'];
const CONNECTIONS = { sqlite: 'sqlite', postgres: 'pgsql', mysql: 'mariadb' };

export interface LaravelApp {
  root: string;
  baseUrl: string;
  engine: TestEngine;
  central: TestDatabase;
  tenants: Record<'north' | 'south', TestDatabase>;
  stop(): Promise<void>;
}

/** A throwaway copy of the fixture in which `php artisan` runs. Its path has a space, as people's paths do. */
export async function copyLaravelApp(): Promise<string> {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'webscope billing-')));
  const vendor = join(FIXTURE, 'vendor');
  await cp(FIXTURE, root, { recursive: true, filter: (source) => source !== vendor });
  for (const folder of [...WRITABLE, 'vendor']) await mkdir(join(root, folder), { recursive: true });
  for (const entry of await readdir(vendor)) {
    const [source, copy] = [join(vendor, entry), join(root, 'vendor', entry)];
    // The autoloader finds the app's classes from its own real path, so it cannot be a link.
    if (entry === 'composer' || entry === 'autoload.php') await cp(source, copy, { recursive: true });
    else await symlink(source, copy);
  }
  return root;
}

/** Serves a migrated and seeded copy of the fixture on a database server of its own. `env` goes into its .env. */
export async function startLaravelApp(
  engineName: EngineName = 'sqlite',
  env: Record<string, string> = {},
): Promise<LaravelApp> {
  const [root, engine, port] = await Promise.all([copyLaravelApp(), startEngine(engineName), freePort()]);
  const baseUrl = `http://127.0.0.1:${port}`;
  const central = await engine.createDatabase('billing');
  const north = await engine.createDatabase('billing_north');
  const south = await engine.createDatabase('billing_south');
  const variables = {
    APP_ENV: 'local',
    APP_DEBUG: 'true',
    APP_KEY: `base64:${randomBytes(32).toString('base64')}`,
    APP_URL: baseUrl,
    SESSION_DRIVER: 'database',
    CACHE_STORE: 'array',
    DB_CONNECTION: CONNECTIONS[engineName],
    DB_DATABASE: central.name,
    ...(engine.port && { DB_HOST: '127.0.0.1', DB_PORT: engine.port, DB_USERNAME: USER, DB_PASSWORD: PASSWORD }),
    ...env,
  };
  const lines = Object.entries(variables).map(([name, value]) => `${name}="${value}"\n`);
  await writeFile(join(root, '.env'), lines.join(''));
  await execa('php', ['artisan', 'migrate', '--seed', '--force'], { cwd: root });
  await bundleFrontEnd(FIXTURE, root);

  const stopPhp = await startServer(
    'php',
    ['-q', '-S', `127.0.0.1:${port}`, '-t', 'public'],
    () => fetch(`${baseUrl}/build/app.js`, { method: 'HEAD' }),
    { cwd: root },
  );
  const stop = async () => {
    await stopPhp();
    await engine.stop();
    await rm(root, { recursive: true, force: true });
  };
  return { root, baseUrl, engine, central, tenants: { north, south }, stop };
}
