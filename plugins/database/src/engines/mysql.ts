import type { Socket } from 'node:net';
import mysql, { type FieldPacket } from 'mysql2';
import type { Connection } from 'webscope/plugin';
import {
  type Cell,
  CONNECT_TIMEOUT_MS,
  type Result,
  RowCollector,
  type Session,
  serverLimitMs,
  showBytes,
} from './session.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/;
const { Types, Charsets } = mysql;
const STRING_TYPES = [Types.BLOB, Types.TINY_BLOB, Types.MEDIUM_BLOB, Types.LONG_BLOB, Types.VAR_STRING, Types.STRING];

export async function openMysql(connection: Connection): Promise<Session> {
  const client = mysql.createConnection({
    host: connection.host,
    port: connection.port,
    socketPath: connection.socket,
    user: connection.user,
    password: connection.password,
    database: connection.database,
    ssl: connection.tls && { rejectUnauthorized: connection.tls === 'verify' },
    // MySQL 8 signs in by TLS or by its RSA key. Asking for the key is safe only with no network in between.
    allowPublicKeyRetrieval: LOOPBACK.test(connection.host ?? 'localhost'),
    charset: 'utf8mb4',
    connectTimeout: CONNECT_TIMEOUT_MS,
    flags: ['-LOCAL_FILES'],
  }) as mysql.Connection & { stream: Socket };
  let isOpen = true;
  const close = () => {
    isOpen = false;
    client.destroy();
    // The driver only half closes its socket, and would read the rest of a huge result.
    client.stream.destroy();
  };
  client.on('error', close);
  const run = (statement: string) => client.promise().query(statement);

  // With no mode, quotes and backslashes mean what the statement's guard takes them to mean.
  await run("SET SESSION sql_mode = ''");
  const version = await collect(client, 'SELECT VERSION()', 1);
  const isMariadb = /mariadb/i.test(version.rows[0]?.[0] ?? '');
  let limitMs: number | undefined;

  return {
    async read(text, limits) {
      if (limitMs !== serverLimitMs(limits)) {
        limitMs = serverLimitMs(limits);
        await run(isMariadb ? `SET max_statement_time = ${limitMs / 1000}` : `SET max_execution_time = ${limitMs}`);
      }
      await run('START TRANSACTION READ ONLY');
      try {
        const result = await collect(client, text, limits.rows);
        // The protocol has no other way to decline the remaining rows.
        if (result.isCut) close();
        return result;
      } finally {
        // The answer does not wait for it; the driver queues the next statement behind it.
        if (isOpen) void run('ROLLBACK').catch(close);
      }
    },
    cancellation: `KILL QUERY ${client.threadId}`,
    isOpen: () => isOpen,
    close,
  };
}

function collect(client: mysql.Connection, sql: string, mostRows: number): Promise<Result> {
  const collector = new RowCollector(mostRows);
  let fields: FieldPacket[] = [];
  let onLost: (error: Error) => void;
  return new Promise<Result>((resolve, reject) => {
    onLost = reject;
    client.once('error', onLost);
    client
      .query({ sql, rowsAsArray: true, typeCast: false })
      .on('fields', (described?: FieldPacket[]) => {
        fields = described ?? [];
        collector.result.columns = fields.map(({ name }) => name);
      })
      .on('result', (row) => {
        if (!Array.isArray(row)) return;
        if (!collector.add(row.map((bytes, index) => toCell(bytes, fields[index])))) resolve(collector.result);
      })
      .on('error', reject)
      .on('end', () => resolve(collector.result));
  }).finally(() => client.off('error', onLost));
}

function toCell(bytes: Buffer | null, field?: FieldPacket): Cell {
  if (bytes === null) return null;
  const type = field?.columnType ?? Types.NULL;
  if (type === Types.BIT) return BigInt(`0x0${bytes.toString('hex')}`).toString();
  const isBinary = type === Types.GEOMETRY || (field?.characterSet === Charsets.BINARY && STRING_TYPES.includes(type));
  return isBinary ? showBytes(bytes) : bytes.toString();
}
