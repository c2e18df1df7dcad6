import { posix, resolve } from 'node:path';
import { type Connection, type Context, type DatabaseAddress, parseDatabaseUrl } from 'webscope/plugin';
import { COMPUTED, type Setting, type Settings, section, text } from './configuration.ts';

const ENGINES = new Map<string | undefined, Connection['engine']>([
  ['sqlite', 'sqlite'],
  ['mysql', 'mysql'],
  ['mariadb', 'mysql'],
  ['pgsql', 'postgres'],
  ['postgres', 'postgres'],
  ['postgresql', 'postgres'],
]);
const NEEDED = [
  'driver',
  'url',
  'host',
  'port',
  'database',
  'username',
  'password',
  'prefix',
  'search_path',
  'schema',
  'unix_socket',
  'server_options',
];
const USUAL_WORKDIR = '/var/www/html';

/**
 * One entry of `database.connections`; `database` is empty when the app fills it in. Throws why it cannot be used.
 * `mysqlRoot` comes apart, since its key in `options` is a constant of PDO's.
 */
export function toConnection(context: Context, name: string, entry: Setting, mysqlRoot?: string): Connection {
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

  const server = {
    ...common,
    database,
    host: listOf(settings.host)[0],
    port: Number(text(settings.port)) || undefined,
    user: text(settings.username),
    password: text(settings.password),
  };
  if (engine === 'mysql') {
    const parameters = mysqlRoot && mysqlRoot !== 'null' ? { sslrootcert: localPath(context, mysqlRoot) } : undefined;
    return { ...server, socket: text(settings.unix_socket), parameters };
  }
  const schemas = listOf(settings.search_path ?? settings.schema);
  return { ...server, schemas: schemas.length > 0 ? schemas : undefined, parameters: forLibpq(context, settings) };
}

function forLibpq(context: Context, settings: Settings): Connection['parameters'] {
  const known = (setting: Setting, change = (value: string) => value) =>
    typeof setting === 'string' ? change(setting) : setting && null;
  const file = (path: string) => (path === 'system' ? path : localPath(context, path));
  const options = Object.entries(section(settings.server_options)).map(([name, setting]) =>
    known(setting ?? '', (value) => `-c ${name}=${value.replace(/[\\ ]/g, '\\$&')}`),
  );
  const given = Object.entries({
    sslmode: known(settings.sslmode),
    sslrootcert: known(settings.sslrootcert, file),
    sslcert: known(settings.sslcert, file),
    sslkey: known(settings.sslkey, file),
    dbname: known(settings.connect_via_database),
    port: known(settings.connect_via_port),
    options: options.includes(null) ? null : options.join(' ') || undefined,
  }).filter((entry): entry is [string, string | null] => entry[1] !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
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

/** As in Laravel, each part of the URL and of its query replaces the setting of that name. */
function fromUrl(url?: string): Settings {
  if (!url) return {};
  let address: DatabaseAddress;
  try {
    address = parseDatabaseUrl(url);
  } catch (error) {
    throw new Error(`its url ${(error as Error).message}`);
  }
  const { engine: driver, user: username, port, parameters, ...parts } = address;
  const given = Object.entries({ ...parts, driver, username, port: port?.toString(), ...parameters });
  return Object.fromEntries(given.filter(([, value]) => value));
}
