import { resolve } from 'node:path';
import { type Connection, type Context, unknownName } from 'webscope/plugin';
import { Database } from '../database.ts';
import { CannotOpen } from '../engines/open.ts';
import { isWarm, warmUp } from '../engines/pool.ts';
import { addressesToTry, describeConnection, isContainerName } from './address.ts';
import { type Choice, chooseConnection } from './choose.ts';
import type { Target } from './parameters.ts';

/** The database, at the address that answered. Every statement of the call goes to that one. */
export async function connect(context: Context, choice: Choice): Promise<Database> {
  const { target, mayLeave } = await chooseConnection(context, choice);
  if (target.databaseIn) {
    const name = await lookUpTenantDatabase(context, target.databaseIn, target.tenant ?? '');
    target.database = target.engine === 'sqlite' ? resolve(context.root, name) : name;
  }
  const reached = await reach(target, mayLeave, context.signal);
  const detour = reached.host === target.host ? '' : `, in place of the host "${target.host}"`;
  if (detour || target.caveat)
    context.note(`From ${describeConnection(reached)}${detour}. ${target.caveat ?? ''}`.trim());
  return new Database(reached, context.signal);
}

async function reach(target: Target, mayLeave: boolean, signal: AbortSignal): Promise<Target> {
  const addresses = addressesToTry(target, mayLeave);
  const warm = addresses.find(isWarm);
  if (warm) return warm;
  const failures: CannotOpen[] = [];
  for (const address of addresses) {
    try {
      await warmUp(address, signal);
      return address;
    } catch (error) {
      if (!(error instanceof CannotOpen)) throw error;
      failures.push(error);
      // A host that exists is the one that is meant, even while it is down.
      if (address.host === target.host ? !error.isUnknownHost : !error.isUnreachable) break;
    }
  }
  const inItsNetwork = mayLeave ? '' : ' The name itself is tried only with project.allow_remote.';
  const remedy = isContainerName(target)
    ? `"${target.host}" looks like a container: start it and publish its port, or set project.database.${inItsNetwork}`
    : "Check the app's database settings, or set project.database in the manifest.";
  const causes = failures.map(({ message }) => message);
  if (target.isUnpublished)
    causes.push(`No Compose file is seen to publish the port of ${describeConnection(target)}.`);
  throw new Error([...causes, remedy].join(' '));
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
