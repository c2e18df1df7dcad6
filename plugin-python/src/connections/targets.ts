import { unescape as unescapeUrl } from 'node:querystring';
import type { Connection } from 'webscope/plugin';
import { type Dict, dict, isAbsent, type Made, scalarOf, shortName, textOf, type Value } from '../resolve/values.ts';

type Target = Omit<Connection, 'name' | 'isDefault'>;

function engineNamed(name: string): Connection['engine'] | undefined {
  if (/postg|psql|pgsql/.test(name)) return 'postgres';
  if (/mysql|mariadb/.test(name)) return 'mysql';
  return /sqlite|spatialite/.test(name) ? 'sqlite' : undefined;
}

const tlsFor = (mode?: string | null): Connection['tls'] =>
  mode === 'require' ? mode : mode?.startsWith('verify') ? 'verify' : undefined;

export function fromUrl(text: string): Target | undefined {
  const [, scheme = '', rest = ''] = /^([\w+]+):\/\/(.*)/.exec(text) ?? [];
  const engine = engineNamed(scheme);
  if (engine === 'sqlite')
    return /^\/?(:memory:)?$/.test(rest) ? undefined : { engine, database: rest.slice(1).replace(/\?.*/, '') };
  const url = engine && URL.parse(`db://${rest}`);
  if (!url) return undefined;
  const [database = '', user, password] = [url.pathname.slice(1), url.username, url.password].map(
    (part) => unescapeUrl(part) || undefined,
  );
  return {
    engine,
    database,
    user,
    password,
    host: url.hostname || undefined,
    port: Number(url.port) || undefined,
    tls: tlsFor(url.searchParams.get('sslmode')),
  };
}

/** Pydantic's `PostgresDsn.build(…)` and SQLAlchemy's `URL.create(…)`. */
export function fromParts(call: Made): Target | undefined {
  const { kwargs, args } = call;
  const parts = {
    ENGINE: kwargs.get('scheme') ?? kwargs.get('drivername') ?? args[0],
    NAME: kwargs.get('path') ?? kwargs.get('database'),
    HOST: kwargs.get('host'),
    PORT: kwargs.get('port'),
    USER: kwargs.get('username'),
    PASSWORD: kwargs.get('password'),
  };
  const given = Object.entries(parts).filter((part): part is [string, Value] => part[1] !== undefined);
  return /^(build|create)$/.test(shortName(call)) ? fromSettings(dict(given)) : undefined;
}

export function fromSettings({ entries }: Dict): Target | undefined {
  const given = ['ENGINE', 'NAME', 'HOST', 'PORT', 'USER', 'PASSWORD'].map((key) => entries.get(key));
  if (given.some((value) => value && value.kind !== 'constant')) return undefined;
  const [backend = '', database, host, port, user, password] = given.map((value) =>
    isAbsent(value) ? undefined : String(scalarOf(value)) || undefined,
  );
  const engine = engineNamed(backend);
  if (!engine || !database || database === ':memory:') return undefined;
  if (engine === 'sqlite') return { engine, database };
  const options = entries.get('OPTIONS');
  const tls = tlsFor(options?.kind === 'dict' ? textOf(options.entries.get('sslmode')) : undefined);
  return {
    engine,
    database,
    ...(host?.startsWith('/') ? { socket: host } : { host }),
    port: Number(port) || undefined,
    user,
    password,
    tls,
  };
}
