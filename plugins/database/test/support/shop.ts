import { afterAll, beforeAll } from 'vitest';
import { connect, tempProject } from '../../../../core/test/support/index.ts';
import { startEngine } from './engines.ts';

export const SERIAL = {
  sqlite: 'integer PRIMARY KEY AUTOINCREMENT',
  postgres: 'serial PRIMARY KEY',
  mysql: 'int AUTO_INCREMENT PRIMARY KEY',
};

const statements = (engine) => [
  `CREATE TABLE buyers (id ${SERIAL[engine]}, name varchar(40) NOT NULL, email varchar(80) UNIQUE,
    password varchar(80), tier varchar(10) NOT NULL DEFAULT 'basic', deleted_at date)`,
  `CREATE TABLE carts (id ${SERIAL[engine]}, buyer_id integer NOT NULL, note text,
    FOREIGN KEY (buyer_id) REFERENCES buyers (id) ON DELETE CASCADE)`,
  `CREATE TABLE cart_lines (id ${SERIAL[engine]}, cart_id integer NOT NULL, amount integer)`,
  `INSERT INTO buyers (name, email, password) VALUES ('Bakery', 'bakery@example.test', 'hunter2'), ('Café; 😀', '', NULL)`,
  `INSERT INTO carts (buyer_id, note) VALUES (1, 'first'), (2, NULL)`,
  'INSERT INTO cart_lines (cart_id, amount) VALUES (1, 5), (2, 7)',
];

/** A small database on a real engine, and a Webscope server connected to it, for the tests of one `describe`. */
export function useShop(engineName) {
  const shop = { run: (script, ...args) => shop.server.call('run', { script, args }) };
  beforeAll(async () => {
    shop.engine = await startEngine(engineName);
    shop.database = await shop.engine.createDatabase('shop');
    for (const statement of statements(engineName)) await shop.database.query(statement);
    shop.other = await shop.engine.createDatabase('shop_north');
    await shop.other.query('CREATE TABLE elsewhere (id integer)');
    const database = {
      default: shop.database.url,
      tenants: shop.other.url.replace(/north(?=(\.sqlite)?$)/, '{tenant}'),
    };
    shop.server = await connect({ cwd: tempProject({ 'webscope.json': { plugins: [], project: { database } } }) });
  });
  afterAll(async () => {
    await shop.server?.close();
    await shop.engine?.stop();
  });
  return shop;
}

export const answer = (...lines) => ({ text: lines.join('\n'), isError: false });
export const failure = (...lines) => ({ text: lines.join('\n'), isError: true });
