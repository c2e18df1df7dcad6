import { writeFileSync } from 'node:fs';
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
  return { query: (sql) => database.prepare(sql).all(), end: () => database.close() };
}

async function measure(engine: EngineName): Promise<Figure[]> {
  const app = await startLaravelApp(engine);
  const manifest = { project: { base_url: app.baseUrl }, browser: { launch: true } };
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

  try {
    await test('newtab', '/app/orders');
    const report = await server.call('test', { action: 'verify', args: ['crud', ORDER] });
    await test('goto', '/app/invoices');
    const onFixture = await verifyOverCrud();
    const warm = await sideBySide(300, {
      bare: () => timed(() => driver.query(QUERY)),
      roundTrip: () => run('help', 'sql'),
      sql: () => run('sql', QUERY),
    });

    await driver.query(
      `INSERT INTO order_lines (order_id, product, quantity) SELECT 1, 'Trays', n FROM ${numbers(engine, 1e6)}`,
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
      { name: 'verify crud / crud, beside a million rows', value: await verifyOverCrud(), unit: 'ratio', atMost: 1.25 },
      { name: 'verify on the planted defects', value: tokens(report.text), unit: 'tokens', atMost: 400 },
    ];
    return figures.map((figure) => ({ ...figure, name: `${engine}: ${figure.name}` }));
  } finally {
    await driver.end();
    await server.close();
    await app.stop();
  }
}

export default (async () => {
  const figures: Figure[] = [];
  for (const engine of ENGINES) figures.push(...(await measure(engine)));
  return figures;
}) satisfies Benchmark;
