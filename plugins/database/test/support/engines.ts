import { existsSync, readdirSync } from 'node:fs';
import { chmod, chown, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import Sqlite from 'libsql';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { freePort, startServer } from './server-process.ts';

export const ENGINES = ['sqlite', 'postgres', 'mysql'] as const;
export type EngineName = (typeof ENGINES)[number];

/** The server's administrator, so that only Webscope stands between a statement and a write. */
export const USER = 'billing';
export const PASSWORD = 'p@ss w#rd/42';

type Rows = Record<string, unknown>[];

export interface TestDatabase {
  /** For SQLite, the file. */
  name: string;
  url: string;
  /** Runs one statement with every right, on a connection of its own. */
  query(sql: string): Promise<Rows>;
}

export interface TestEngine {
  name: EngineName;
  port?: number;
  /** A throwaway folder that the server may write to. */
  folder: string;
  createDatabase(name: string): Promise<TestDatabase>;
  stop(): Promise<void>;
}

interface Running {
  port?: number;
  createDatabase(name: string): Promise<TestDatabase>;
  stop?(): Promise<void>;
}

/** `flags` go to the server's program. */
export async function startEngine(name: EngineName, flags: string[] = []): Promise<TestEngine> {
  const folder = await mkdtemp(join(tmpdir(), `webscope-${name}-`));
  await chmod(folder, 0o777);
  const running = await { sqlite: startSqlite, postgres: startPostgres, mysql: startMariadb }[name](folder, flags);
  const stop = async () => {
    await running.stop?.();
    await rm(folder, { recursive: true, force: true });
  };
  return { ...running, name, folder, stop };
}

function startSqlite(folder: string): Running {
  const createDatabase = async (name: string) => {
    const file = join(folder, `${name}.sqlite`);
    const query = async (sql: string) => {
      const database = new Sqlite(file, { timeout: 5000 });
      try {
        if (/^\s*(select|pragma)/i.test(sql)) return database.prepare(sql).all() as Rows;
        database.exec(sql);
        return [];
      } finally {
        database.close();
      }
    };
    await query('VACUUM');
    return { name: file, url: `sqlite://${file}`, query };
  };
  return { createDatabase };
}

function onServer(scheme: string, port: number, query: (database: string, sql: string) => Promise<Rows>) {
  return async (name: string): Promise<TestDatabase> => {
    await query(scheme, `CREATE DATABASE ${name}`);
    const url = `${scheme}://${USER}:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/${name}`;
    return { name, url, query: (sql) => query(name, sql) };
  };
}

/** Debian keeps PostgreSQL's server programs off the PATH. */
function postgresProgram(name: string): string {
  const versions = '/usr/lib/postgresql';
  const newest = existsSync(versions) && readdirSync(versions).sort((a, b) => Number(b) - Number(a))[0];
  return newest ? join(versions, newest, 'bin', name) : name;
}

async function startPostgres(folder: string, flags: string[]): Promise<Running> {
  const port = await freePort();
  const data = join(folder, 'data');
  // PostgreSQL refuses to run as root.
  const owner = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
  if (owner) await chown(folder, owner.uid, owner.gid);
  const passwordFile = join(folder, 'password');
  await writeFile(passwordFile, PASSWORD);
  const setUp = ['-D', data, '-U', USER, `--pwfile=${passwordFile}`, '-A', 'md5', '-E', 'UTF8', '--no-locale', '-N'];
  await execa(postgresProgram('initdb'), setUp, { ...owner, cwd: folder });

  const query = async (database: string, sql: string) => {
    const client = new pg.Client({ host: '127.0.0.1', port, user: USER, password: PASSWORD, database });
    await client.connect();
    return (await client.query(sql).finally(() => client.end())).rows;
  };
  const stop = await startServer(
    postgresProgram('postgres'),
    ['-D', data, '-h', '127.0.0.1', '-p', String(port), '-k', folder, '-F', ...flags],
    () => query('postgres', 'SELECT 1'),
    { ...owner, cwd: folder, killSignal: 'SIGQUIT' },
  );
  return { port, stop, createDatabase: onServer('postgres', port, query) };
}

async function startMariadb(folder: string, flags: string[]): Promise<Running> {
  const port = await freePort();
  const common = [
    '--no-defaults',
    `--datadir=${join(folder, 'data')}`,
    `--tmpdir=${folder}`,
    `--user=${userInfo().username}`,
    '--innodb-log-file-size=16M',
    '--innodb-flush-log-at-trx-commit=0',
  ];
  await execa('mariadb-install-db', [...common, '--skip-test-db']);
  const firstRun = join(folder, 'first-run.sql');
  await writeFile(firstRun, `GRANT ALL ON *.* TO '${USER}'@'%' IDENTIFIED BY '${PASSWORD}' WITH GRANT OPTION;\n`);

  const query = async (database: string, sql: string) => {
    const client = await mysql.createConnection({ host: '127.0.0.1', port, user: USER, password: PASSWORD, database });
    const [rows] = await client.query(sql).finally(() => client.end());
    return Array.isArray(rows) ? (rows as Rows) : [];
  };
  const stop = await startServer(
    existsSync('/usr/sbin/mariadbd') ? '/usr/sbin/mariadbd' : 'mariadbd',
    [
      ...common,
      '--bind-address=127.0.0.1',
      `--port=${port}`,
      `--socket=${join(folder, 'socket')}`,
      `--init-file=${firstRun}`,
      '--character-set-server=utf8mb4',
      ...flags,
    ],
    () => query('mysql', 'SELECT 1'),
  );
  return { port, stop, createDatabase: onServer('mysql', port, query) };
}
