import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { serveProject } from '../../../../core/test/support/serve.ts';
import { ENGINES, PASSWORD, USER } from '../support/engines.ts';
import { freePort, startServer } from '../support/server-process.ts';
import { failure, useShop } from '../support/shop.ts';

const SESSION = { postgres: 'pg_backend_pid()', mysql: 'CONNECTION_ID()', sqlite: '1' };

/** PgBouncer in transaction mode, with two backends to hand out. */
async function startPooler({ folder, port: serverPort }, url) {
  const port = await freePort();
  const settings = [
    `[databases]\nshop = host=127.0.0.1 port=${serverPort}\n[pgbouncer]`,
    `listen_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\npool_mode = transaction\ndefault_pool_size = 2`,
    'auth_type = md5\nauth_file = users.txt',
  ];
  writeFileSync(join(folder, 'pooler.ini'), settings.join('\n'));
  writeFileSync(join(folder, 'users.txt'), `"${USER}" "${PASSWORD}"\n`);
  const pooled = url.replace(`:${serverPort}/`, `:${port}/`);
  const query = async (sql) => {
    const client = new pg.Client(pooled);
    await client.connect();
    return (await client.query(sql).finally(() => client.end())).rows;
  };
  const program = existsSync('/usr/sbin/pgbouncer') ? '/usr/sbin/pgbouncer' : 'pgbouncer';
  const owner = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  onTestFinished(await startServer(program, ['pooler.ini'], () => query('SELECT 1'), { ...owner, cwd: folder }));
  return { url: pooled, query };
}

describe.for(ENGINES)('%s', (engine) => {
  const shop = useShop(engine);

  test('150 calls at once each get their own answer, over four sessions at most', async () => {
    const numbers = Array.from({ length: 150 }, (_, number) => String(number));
    const answers = await Promise.all(numbers.map((number) => shop.run('sql', `SELECT ${number}, ${SESSION[engine]}`)));
    const rows = answers.map(({ text }) => text.split('\n')[2]?.match(/\d+/g) ?? [text]);
    expect(rows.map(([number]) => number)).toEqual(numbers);
    expect(new Set(rows.map(([, session]) => session)).size).toBeLessThanOrEqual(4);
  });

  if (engine !== 'postgres') return;
  test("behind PgBouncer, the time limit and a cancelled call stop our statement and spare the app's", async () => {
    const pooler = await startPooler(shop.engine, shop.database.url);
    const { run, call } = await serveProject({ 'webscope.json': { project: { database: pooler.url } } });
    const running = async () =>
      (
        await shop.database.query(
          "SELECT query FROM pg_stat_activity WHERE state = 'active' AND wait_event IS NOT NULL AND datname = 'shop' ORDER BY 1",
        )
      ).map(({ query }) => query);
    const expectRunning = (...statements) => expect.poll(running, { timeout: 20_000 }).toEqual(statements);

    // The app takes over the backend that has just served us, and waits there for a lock.
    await run('sql', 'SELECT 1');
    const gate = new pg.Client(shop.database.url);
    await gate.connect();
    await gate.query('SELECT pg_advisory_lock(1)');
    const APPS = "SELECT 'spared' AS outcome, pg_advisory_xact_lock(1)";
    const apps = pooler.query(APPS).catch(String);
    await expectRunning(APPS);

    expect(await run('sql', '--timeout', '0.5', 'SELECT pg_sleep(99)')).toEqual(
      failure('Stopped at the time limit of 0.5 s.'),
    );
    await expectRunning(APPS);
    const caller = new AbortController();
    const args = ['--timeout', '99', 'SELECT pg_sleep(98)'];
    const cancelled = call('run', { script: 'sql', args }, { signal: caller.signal }).catch(() => undefined);
    await expectRunning(APPS, 'SELECT pg_sleep(98)');
    caller.abort();
    await cancelled;
    await expectRunning(APPS);

    await gate.end();
    expect(await apps).toMatchObject([{ outcome: 'spared' }]);
    expect((await run('sql', 'SELECT 1')).isError).toBe(false);
  });
});
