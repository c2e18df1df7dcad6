import { posix, resolve } from 'node:path';
import { unescape as decode } from 'node:querystring';
import type { Connection, Context } from 'webscope/plugin';
import { COMPUTED, type Setting, type Settings, section, text } from './configuration.ts';

const ENGINES = new Map<string | undefined, Connection['engine']>([
  ['sqlite', 'sqlite'],
  ['mysql', 'mysql'],
  ['mariadb', 'mysql'],
  ['pgsql', 'postgres'],
  ['postgres', 'postgres'],
  ['postgresql', 'postgres'],
]);
const NEEDED = ['driver', 'url', 'host', 'port', 'database', 'username', 'password', 'prefix'];
const USUAL_WORKDIR = '/var/www/html';

/** One entry of `database.connections`; `database` is empty when the app fills it in. Throws why it cannot be used. */
export function toConnection(context: Context, name: string, entry: Setting): Connection {
  const written = { ...section(entry), ...section(section(entry).write) };
  const settings = { ...written, ...fromUrl(text(written.url)) };
  const computed = NEEDED.filter((key) => settings[key] === COMPUTED);
  if (computed.length > 0) throw new Error(`only running the app would give its ${computed.join(', ')}`);
  const engine = ENGINES.get(text(settings.driver));
  if (!engine) throw new Error(`its driver is ${text(settings.driver)}, not PostgreSQL, MySQL, MariaDB or SQLite`);

  const database = text(settings.database) ?? '';
  const common = { name, isDefault: false, engine, tablePrefix: text(settings.prefix) };
  if (database === ':memory:') throw new Error("it lives in the app's memory");
  if (engine === 'sqlite') return { ...common, database: database && localPath(context, database) };

  const sslMode = text(settings.sslmode) ?? '';
  return {
    ...common,
    database,
    host: listOf(settings.host)[0],
    port: Number(text(settings.port)) || undefined,
    socket: text(settings.unix_socket),
    user: text(settings.username),
    password: text(settings.password),
    tls: sslMode.startsWith('verify') ? 'verify' : sslMode === 'require' ? 'require' : undefined,
    schemas: engine === 'postgres' ? listOf(settings.search_path ?? settings.schema ?? 'public') : undefined,
  };
}

/** A path in .env may be the container's. */
export function localPath({ root, dir, project }: Context, path: string): string {
  const workdir = posix.join(project.workdir ?? USUAL_WORKDIR, '/');
  return resolve(root, dir, path.startsWith(workdir) ? path.slice(workdir.length) : path);
}

const listOf = (setting: Setting): string[] =>
  (typeof setting === 'string' ? [setting] : Object.values(section(setting))).flatMap(
    (item) => text(item)?.match(/[^\s,"']+/g) ?? [],
  );

function fromUrl(address?: string): Settings {
  if (!address) return {};
  const url = URL.parse(address);
  if (!url) throw new Error('its url is malformed');
  const parts = {
    driver: url.protocol.slice(0, -1),
    host: url.hostname,
    port: url.port,
    database: decode(url.pathname.slice(1)),
    username: decode(url.username),
    password: decode(url.password),
    ...Object.fromEntries(url.searchParams),
  };
  return Object.fromEntries(Object.entries(parts).filter(([, value]) => value));
}
