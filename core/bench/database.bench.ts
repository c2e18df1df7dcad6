import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import Sqlite from 'libsql';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { type LaravelApp, startLaravelApp } from '../../plugin-laravel/test/live/support/app.ts';
import { INVOICE, ORDER } from '../../plugin-laravel/test/live/support/records.ts';
import { ENGINES, type EngineName } from '../../plugins/database/test/support/engines.ts';
import { numbers } from '../../plugins/database/test/support/numbers.ts';
import { connect } from '../build/mcp-client.ts';
import { type Benchmark, type Figure, residentMegabytes, sideBySide, timed, tokens } from './measure.ts';

const QUERY = 'SELECT * FROM order_lines WHERE order_id = 1 ORDER BY id LIMIT 20';
const SCAN =
  "SELECT count(*), count(id), count(order_id), count(nullif(product, '')), count(quantity) FROM order_lines";

interface Driver {
  query(sql: string): unknown;
  end(): unknown;
}

async function bareDriver({ engine, central }: LaravelApp): Promise<Driver> {
  if (engine.name === 'mysql') return mysql.createConnection(central.url);
  if (engine.name === 'postgres') return new pg.Client(central.url).connect();
  const database = new Sqlite(central.name);
  return {
    query: (sql) => (sql.startsWith('SELECT') ? database.prepare(sql).all() : database.exec(sql)),
    end: () => database.close(),
  };
}

/** Thirty-two hexadecimal digits, in no order. */
const RANDOM_KEY = { sqlite: 'lower(hex(randomblob(16)))', postgres: 'md5(n::text)', mysql: 'md5(n)' };

async function measure(engine: EngineName, rows: number): Promise<Figure[]> {
  const app = await startLaravelApp(engine);
  const manifest = { project: { base_url: app.baseUrl }, browser: { launch: true, settle_ms: 20_000 } };
  writeFileSync(join(app.root, 'webscope.json'), JSON.stringify(manifest));
  const [server, driver] = await Promise.all([connect({ cwd: app.root }), bareDriver(app)]);
  async function call(tool: string, args: Record<string, unknown>): Promise<void> {
    const { text, isError } = await server.call(tool, args);
    if (isError) throw new Error(text);
  }
  const run = (script: string, ...args: string[]) => timed(() => call('run', { script, args }));
  const test = (action: string, ...args: unknown[]) => timed(() => call('test', { action, args }));

  // A soft-deleted invoice keeps its number, so each round needs another.
  let serial = 0;
  const invoice = () => ({ ...INVOICE, fields: { ...INVOICE.fields, Number: `ZZ_E2E-${++serial}` } });
  async function verifyOverCrud(): Promise<number> {
    const { crud, verify } = await sideBySide(2, {
      crud: () => test('crud', invoice()),
      verify: () => test('verify', 'crud', invoice()),
    });
    return verify / crud;
  }

  /** What `verify` costs beside a large table, and how many of three changes to it go unseen. */
  async function besideLargeTable(table: string, key: string): Promise<Figure[]> {
    await driver.query(`CREATE TABLE ${table} (id varchar(32) ${key}, number integer, label varchar(40))`);
    await driver.query(
      `INSERT INTO ${table} SELECT ${RANDOM_KEY[engine]}, n, 'An old reading' FROM ${numbers(engine, rows)}`,
    );
    const before = residentMegabytes(server.pid, 'now');
    const look = async () => {
      const { text } = await server.call('test', { action: 'verify', args: ['state'] });
      return !text.includes('whole; not ');
    };
    const copying = await timed(async () => {
      for (let calls = 1; !(await look()); calls++) if (calls === 5) throw new Error(`${table} was never copied`);
    });
    const growth = residentMegabytes(server.pid, 'now') - before;
    const ratio = await verifyOverCrud();

    // The page waits for its request, so the changes fall inside the step.
    const changer = createServer(async (_request, response) => {
      await driver.query(`INSERT INTO ${table} VALUES ('8', 0, 'Added')`);
      await driver.query(`UPDATE ${table} SET label = 'An odd reading' WHERE number = ${Math.floor(rows / 3)}`);
      await driver.query(`DELETE FROM ${table} WHERE number = ${Math.floor(rows / 2)}`);
      response.end();
    });
    await once(changer.listen(0, '127.0.0.1'), 'listening');
    const script = `fetch('http://127.0.0.1:${(changer.address() as AddressInfo).port}', { mode: 'no-cors' }).then(() => 1)`;
    const { text } = await server.call('test', { action: 'verify', args: ['evaluate', script] });
    changer.close();
    await driver.query(`DROP TABLE ${table}`);
    const told = text.split('\n').find((line) => line.startsWith(`  ${table} `)) ?? '';
    const missed = ['added', 'changed', 'removed'].filter((verb) => !told.includes(verb)).length;
    const beside = `${rows} rows with ${key ? 'random keys' : 'no key'}`;
    return [
      { name: `verify's first copy of ${beside}`, value: copying, unit: 'ms' },
      { name: `server's growth by that copy, ${beside}`, value: growth, unit: 'MB' },
      { name: `verify crud / crud, beside ${beside}`, value: ratio, unit: 'ratio' },
      { name: `changes missed among ${beside}`, value: missed, unit: 'count', atMost: 0 },
    ];
  }

  try {
    await test('newtab', '/app/orders');
    const report = await server.call('test', { action: 'verify', args: ['crud', ORDER] });
    await test('goto', '/app/invoices');
    const onFixture = await verifyOverCrud();
    const large = [...(await besideLargeTable('readings', 'PRIMARY KEY')), ...(await besideLargeTable('ticks', ''))];
    const warm = await sideBySide(300, {
      bare: () => timed(() => driver.query(QUERY)),
      roundTrip: () => run('help', 'sql'),
      sql: () => run('sql', QUERY),
    });

    await driver.query(
      `INSERT INTO order_lines (order_id, product, quantity) SELECT 1, 'Trays', n FROM ${numbers(engine, rows)}`,
    );
    const before = residentMegabytes(server.pid, 'now');
    await run('sql', 'SELECT * FROM order_lines');
    const growth = residentMegabytes(server.pid, 'now') - before;
    const scan = await sideBySide(3, {
      bare: () => timed(() => driver.query(SCAN)),
      fields: () => run('fields', 'order_lines'),
    });
    const figures: Figure[] = [
      { name: 'bare driver', value: warm.bare, unit: 'ms' },
      { name: 'MCP round trip', value: warm.roundTrip, unit: 'ms' },
      { name: 'warm sql', value: warm.sql, unit: 'ms' },
      {
        name: 'warm sql / (driver + round trip)',
        value: warm.sql / (warm.bare + warm.roundTrip),
        unit: 'ratio',
        atMost: 2,
      },
      { name: "server's growth on a million-row result", value: growth, unit: 'MB', atMost: 16 },
      { name: 'fields / one bare scan, a million rows', value: scan.fields / scan.bare, unit: 'ratio', atMost: 1.9 },
      { name: 'verify crud / crud', value: onFixture, unit: 'ratio', atMost: 1.25 },
      ...large,
      { name: 'verify on the planted defects', value: tokens(report.text), unit: 'tokens', atMost: 400 },
    ];
    return figures.map((figure) => ({ ...figure, name: `${engine}: ${figure.name}` }));
  } finally {
    await driver.end();
    await server.close();
    await app.stop();
  }
}

// `npm run bench -- database [ENGINE]… [ROWS]` tries fewer engines, or smaller tables than a million rows.
export default (async (args) => {
  const named = ENGINES.filter((engine) => args.includes(engine));
  const rows = args.map(Number).find((number) => number > 0) ?? 1e6;
  const figures: Figure[] = [];
  for (const engine of named.length > 0 ? named : ENGINES) figures.push(...(await measure(engine, rows)));
  return figures;
}) satisfies Benchmark;
