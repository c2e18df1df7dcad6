import type { Context, Diagnosis } from 'webscope/plugin';
import { describeConnection } from './connection/address.ts';
import { chooseConnection, manifestConnections, NoConnection } from './connection/choose.ts';
import { openSession } from './engines/open.ts';

const PROBES = {
  postgres: 'SELECT 1',
  mysql: 'SELECT 1',
  // Opening a file does not read it.
  sqlite: 'SELECT count(*) FROM sqlite_schema',
};

export async function doctor(context: Context): Promise<Diagnosis[]> {
  const named = [...manifestConnections(context)].filter(([, url]) => !url.includes('{tenant}')).map(([name]) => name);
  if (named.length > 0) return Promise.all(named.map((name) => diagnose(context, name)));
  const stated = await context.facts('connection');
  return stated.length > 0 || stated.gaps.length > 0 ? [await diagnose(context)] : [];
}

async function diagnose(context: Context, name?: string): Promise<Diagnosis> {
  try {
    const connection = await chooseConnection(context, { connection: name });
    const { session, reached } = await openSession(connection);
    await session.read(PROBES[connection.engine], { rows: 1, seconds: 5 }).finally(session.close);
    const detour = reached.host === connection.host ? '' : `, the forwarded port of container "${connection.host}"`;
    return { level: 'ok', text: `Connected to ${describeConnection(reached)}${detour}` };
  } catch (error) {
    return {
      level: error instanceof NoConnection && name === undefined ? 'warning' : 'problem',
      text: (error as Error).message,
      fix: 'Start the database, or give its URL as project.database: postgres://user:password@127.0.0.1:5432/name',
    };
  }
}
