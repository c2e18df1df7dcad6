import type { Connection } from 'webscope/plugin';
import { addressesToTry, describeConnection, isContainerName } from '../connection/address.ts';
import type { Session } from './session.ts';

const DRIVERS = {
  postgres: async () => (await import('./postgres.ts')).openPostgres,
  mysql: async () => (await import('./mysql.ts')).openMysql,
  sqlite: async () => (await import('./sqlite.ts')).openSqlite,
};

const UNREACHABLE = new Map([
  ['ECONNREFUSED', 'nothing listens there'],
  ['ENOTFOUND', 'the host name is unknown'],
  ['EAI_AGAIN', 'the host name is unknown'],
  ['ETIMEDOUT', 'it does not answer'],
  ['ENOENT', 'the socket does not exist'],
]);

/** Opens a session at the first address that answers. */
export async function openSession(connection: Connection): Promise<{ session: Session; reached: Connection }> {
  const open = await DRIVERS[connection.engine]();
  const failures: string[] = [];
  for (const address of addressesToTry(connection)) {
    try {
      return { session: await open(address), reached: address };
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException;
      failures.push(`${describeConnection(address)}: ${UNREACHABLE.get(code) ?? message}`);
      if (!UNREACHABLE.has(code)) break;
    }
  }
  const remedy = isContainerName(connection.host)
    ? `"${connection.host}" looks like a container: start it and publish its port, or set project.database.`
    : "Check the app's database settings, or set project.database in the manifest.";
  throw new Error(`Cannot open ${failures.join('; nor ')}. ${remedy}`);
}
