import { expect, onTestFinished, test } from 'vitest';
import { CATALOG_QUERIES } from '../../src/catalog/queries.ts';
import { ENGINES, startEngine } from '../support/engines.ts';

const TRIGGERS = {
  sqlite: 'CREATE TRIGGER t AFTER INSERT ON Orders BEGIN DELETE FROM items; END',
  postgres:
    'CREATE TRIGGER t BEFORE UPDATE ON orders FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()',
  mysql: 'CREATE TRIGGER t AFTER INSERT ON orders FOR EACH ROW DELETE FROM items',
};

test.each(ENGINES)("%s names a table with a trigger, and none for a foreign key's own", async (name) => {
  const engine = await startEngine(name);
  onTestFinished(engine.stop);
  const { query } = await engine.createDatabase('shop');
  await query('CREATE TABLE orders (id integer PRIMARY KEY)');
  await query('CREATE TABLE items (order_id integer, FOREIGN KEY (order_id) REFERENCES orders (id))');
  await query(TRIGGERS[name]);
  expect((await query(CATALOG_QUERIES[name].triggers)).flatMap(Object.values)).toEqual(['orders']);
});
