import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import pg from 'pg';
import type { Target } from '../connection/parameters.ts';
import type { Tls } from '../connection/tls.ts';
import { PostgresStatement } from './postgres-statement.ts';
import { CONNECT_TIMEOUT_MS, type Session, serverLimitMs } from './session.ts';

// A rollback keeps the advisory locks that a statement took.
const UNDO = 'ROLLBACK; SELECT pg_advisory_unlock_all()';
const CANCEL_REQUEST = 80877102;

/** The driver's types leave out the key that the server gave this client. */
type Client = pg.Client & { processID: number; secretKey: number };

export async function openPostgres(connection: Target, tls?: Tls): Promise<Session> {
  const { options, channel_binding: binding } = connection.parameters ?? {};
  let isBound = false;
  const requireBinding = () => {
    if (binding === 'require' && !isBound) throw new Error('channel_binding is required, and the server offers none');
  };
  const client = new pg.Client({
    host: connection.socket ?? connection.host ?? 'localhost',
    port: connection.port,
    user: connection.user,
    password() {
      requireBinding();
      return connection.password ?? '';
    },
    database: connection.database,
    options,
    ssl: tls ? { ...tls.options, ...(!tls.checksName && { checkServerIdentity: () => undefined }) } : false,
    enableChannelBinding: binding === 'require',
    application_name: 'webscope',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
  }) as Client;
  client.connection.on('authenticationSASL', ({ mechanisms }) => {
    isBound = mechanisms.includes('SCRAM-SHA-256-PLUS');
  });
  let isOpen = true;
  const close = () => {
    isOpen = false;
    void client.end();
  };
  client.on('error', close);
  try {
    await client.connect();
    requireBinding();
  } catch (error) {
    close();
    throw error;
  }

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
        if (isOpen) undone = client.query(UNDO).catch(close);
      }
    },
    cancel() {
      // Behind a pooler, ending the transaction would hand its backend to another client while the request travels.
      isOpen = false;
      return requestCancel(client);
    },
    isOpen: () => isOpen,
    close,
  };
}

/** The protocol's own request names this client, not a backend, so a pooler passes it to whichever serves us now. */
async function requestCancel({ connection, host, port, processID, secretKey }: Client): Promise<void> {
  const request = Buffer.alloc(16);
  for (const [index, word] of [16, CANCEL_REQUEST, processID, secretKey].entries())
    request.writeInt32BE(word, index * 4);
  const { remoteAddress } = connection.stream as Socket;
  const socket = remoteAddress ? connect(port, remoteAddress) : connect(`${host}/.s.PGSQL.${port}`);
  socket.setTimeout(CONNECT_TIMEOUT_MS, () => socket.destroy());
  // The server hangs up once it has acted. A pooler drops the request of a client that hangs up first.
  socket.on('data', () => socket.destroy()).write(request);
  await once(socket, 'close');
}
