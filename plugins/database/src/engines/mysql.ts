import { randomUUID } from 'node:crypto';
import { connect, type Socket } from 'node:net';
import mysql, { type FieldPacket } from 'mysql2';
import { isThisMachine } from '../connection/address.ts';
import type { Target } from '../connection/parameters.ts';
import type { Tls } from '../connection/tls.ts';
import {
  type Cell,
  CONNECT_TIMEOUT_MS,
  type Result,
  RowCollector,
  type Session,
  serverLimitMs,
  showBytes,
} from './session.ts';

const CANCEL_LIMITS = { rows: 1, seconds: 5 };
const { Types, Charsets } = mysql;
const STRING_TYPES = [Types.BLOB, Types.TINY_BLOB, Types.MEDIUM_BLOB, Types.LONG_BLOB, Types.VAR_STRING, Types.STRING];

export async function openMysql(connection: Target, tls?: Tls): Promise<Session> {
  const { host = 'localhost', port = 3306, socket } = connection;
  const client = mysql.createConnection({
    host,
    // The driver gives TLS no name for a numeric host. Node then checks the certificate against `_host`, or "localhost".
    stream: () => Object.assign(socket ? connect(socket) : connect({ host, port, noDelay: true }), { _host: host }),
    socketPath: socket,
    user: connection.user,
    password: connection.password,
    database: connection.database,
    ssl: tls && { ...tls.options, verifyIdentity: tls.checksName },
    // MySQL 8 signs in by TLS or by its RSA key. Asking for the key is safe only with no network in between.
    allowPublicKeyRetrieval: isThisMachine(host),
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
  await run("SET SESSION sql_mode = ''").catch((error) => {
    close();
    throw error;
  });
  const version = await collect(client, 'SELECT VERSION()', 1);
  const isMariadb = /mariadb/i.test(version.rows[0]?.[0] ?? '');
  let limitMs: number | undefined;
  const mark = `/* webscope ${randomUUID()} */`;

  return {
    async read(text, limits) {
      if (limitMs !== serverLimitMs(limits)) {
        limitMs = serverLimitMs(limits);
        await run(isMariadb ? `SET max_statement_time = ${limitMs / 1000}` : `SET max_execution_time = ${limitMs}`);
      }
      await run('START TRANSACTION READ ONLY');
      try {
        const result = await collect(client, `${mark} ${text}`, limits.rows);
        // The protocol has no other way to decline the remaining rows.
        if (result.isCut) close();
        return result;
      } finally {
        // The answer does not wait for it; the driver queues the next statement behind it.
        if (isOpen) void run('ROLLBACK').catch(close);
      }
    },
    // A balancer may lead to another server, where our thread's number is someone else's. The mark is ours alone.
    async cancel() {
      const other = await openMysql(connection, tls);
      try {
        const ours = `SELECT id FROM information_schema.processlist WHERE info LIKE '${mark}%'`;
        const [thread] = (await other.read(ours, CANCEL_LIMITS)).rows;
        if (thread) await other.read(`KILL QUERY ${thread[0]}`, CANCEL_LIMITS);
      } finally {
        other.close();
      }
    },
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
