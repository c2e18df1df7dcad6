import pg from 'pg';
import type { Connection } from 'webscope/plugin';
import { PostgresStatement } from './postgres-statement.ts';
import { CONNECT_TIMEOUT_MS, type Session, serverLimitMs } from './session.ts';

// A rollback keeps the advisory locks that a statement took.
const UNDO = 'ROLLBACK; SELECT pg_advisory_unlock_all()';

export async function openPostgres(connection: Connection): Promise<Session> {
  const client = new pg.Client({
    host: connection.socket ?? connection.host,
    port: connection.port,
    user: connection.user,
    password: () => connection.password ?? '',
    database: connection.database,
    ssl: connection.tls ? { rejectUnauthorized: connection.tls === 'verify' } : false,
    application_name: 'webscope',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
  });
  let isOpen = true;
  const close = () => {
    isOpen = false;
    void client.end();
  };
  client.on('error', close);
  await client.connect();
  const { rows } = await client.query<{ id: number }>('SELECT pg_backend_pid() AS id');

  const settings = ['standard_conforming_strings = on', 'DateStyle = ISO', "TimeZone = 'UTC'"];
  if (connection.schemas) settings.push(`search_path = ${connection.schemas.map(pg.escapeIdentifier).join(', ')}`);
  const begin = ['BEGIN READ ONLY', ...settings.map((setting) => `SET LOCAL ${setting}`)].join('; ');

  // The answer does not wait for the rollback; the next statement does.
  let undone: Promise<unknown> | undefined;

  return {
    async read(text, limits) {
      await undone;
      try {
        // Once a transaction has run a query, PostgreSQL refuses to make it read-write.
        await client.query(`${begin}; SELECT set_config('statement_timeout', '${serverLimitMs(limits)}', true)`);
        return await client.query(new PostgresStatement(text, limits.rows)).finished;
      } finally {
        undone = client.query(UNDO).catch(close);
      }
    },
    cancellation: `SELECT pg_cancel_backend(${rows[0]?.id})`,
    isOpen: () => isOpen,
    close,
  };
}
