import { resolve } from 'node:path';
import { type Connection, type Context, unknownName } from 'webscope/plugin';
import { Database } from '../database.ts';
import { type Choice, chooseConnection } from './choose.ts';

export async function connect(context: Context, choice: Choice): Promise<Database> {
  const connection = await chooseConnection(context, choice);
  if (!connection.databaseIn) return new Database(connection, context.signal);
  const name = await lookUpTenantDatabase(context, connection.databaseIn, connection.tenant ?? '');
  const database = connection.engine === 'sqlite' ? resolve(context.root, name) : name;
  return new Database({ ...connection, database }, context.signal);
}

async function lookUpTenantDatabase(
  context: Context,
  { connection, table: tableName, keys, column }: NonNullable<Connection['databaseIn']>,
  tenant: string,
): Promise<string> {
  const central = await connect(context, { connection });
  const table = await central.table(tableName);
  const present = keys.filter((key) => table.columns.some(({ name }) => name === key));
  const columns = [column, ...present].map((name) => central.quote(name));
  const { rows } = await central.read(`SELECT ${columns.join(', ')} FROM ${table.sql}`, { rows: 100_000 });
  const database = rows.find(([, ...names]) => names.includes(tenant))?.[0];
  if (database) return database;
  const known = rows.flatMap(([, ...names]) => names.filter((name) => name !== null));
  throw new Error(unknownName('tenant', tenant, known));
}
