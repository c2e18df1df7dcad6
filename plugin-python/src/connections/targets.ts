import { type DatabaseAddress, parseDatabaseUrl } from 'webscope/plugin';
import { type Dict, isAbsent, type Made, shortName, textOf, type Value } from '../resolve/values.ts';

type Parameters = NonNullable<DatabaseAddress['parameters']>;

const FIELDS = { NAME: 'database', HOST: 'host', PORT: 'port', USER: 'user', PASSWORD: 'password' } as const;

function engineNamed(name = ''): DatabaseAddress['engine'] | undefined {
  if (/postg|psql|pgsql/.test(name)) return 'postgres';
  if (/mysql|mariadb/.test(name)) return 'mysql';
  return /sqlite|spatialite/.test(name) ? 'sqlite' : undefined;
}

/** A URL, or an entry of `DATABASES`. Undefined where the source does not decide it; throws what is wrong with it. */
export function addressOf(value: Value): DatabaseAddress | undefined {
  if (value.kind === 'made')
    return /^(build|create)$/.test(shortName(value)) ? fromSettings(partsOf(value)) : undefined;
  if (value.kind === 'dict') return fromSettings(value);
  const url = textOf(value);
  return url ? parseDatabaseUrl(url) : undefined;
}

/** Pydantic's `PostgresDsn.build(…)` and SQLAlchemy's `URL.create(…)`, under Django's names. */
function partsOf({ kwargs, args }: Made): Dict {
  const parts = Object.entries({
    ENGINE: kwargs.get('scheme') ?? kwargs.get('drivername') ?? args[0],
    USER: kwargs.get('username') ?? args[1],
    PASSWORD: kwargs.get('password') ?? args[2],
    HOST: kwargs.get('host') ?? args[3],
    PORT: kwargs.get('port') ?? args[4],
    NAME: kwargs.get('path') ?? kwargs.get('database') ?? args[5],
    OPTIONS: kwargs.get('query') ?? args[6],
  });
  return { kind: 'dict', entries: new Map(parts.filter((part): part is [string, Value] => part[1] !== undefined)) };
}

function fromSettings({ entries, open }: Dict): DatabaseAddress | undefined {
  const url = entries.get('URL');
  const engine = engineNamed(textOf(entries.get('ENGINE')));
  const address = url ? addressOf(url) : engine && { engine, database: '' };
  if (!url && !engine && textOf(entries.get('ENGINE'))) throw new Error('is not PostgreSQL, MySQL or SQLite');
  if (!address || open) return undefined;
  // A URL replaces the entries that stood before it, and those set after it win.
  const keys = [...entries.keys()];
  for (const [key, field] of Object.entries(FIELDS)) {
    const value = keys.indexOf(key) > keys.indexOf('URL') ? entries.get(key) : undefined;
    if (isAbsent(value)) continue;
    if (value?.kind !== 'constant') return undefined;
    if (value.value !== '')
      Object.assign(address, { [field]: field === 'port' ? Number(value.value) : String(value.value) });
  }
  return withParameters(address, entries.get('OPTIONS'));
}

/** Adds Django's `OPTIONS` or SQLAlchemy's `connect_args`, which go to the driver as a URL's query does. */
export function withParameters(address: DatabaseAddress, options?: Value): DatabaseAddress {
  if (isAbsent(options)) return address;
  const { assume_role: role, ...given } = parametersIn(options);
  const parameters = { ...address.parameters, ...given };
  if (role !== undefined)
    parameters.options =
      role === null || parameters.options === null ? null : `${parameters.options ?? ''} -c role=${role}`;
  return { ...address, parameters };
}

function parametersIn(options?: Value): Parameters {
  if (options?.kind !== 'dict' || options.open) return { OPTIONS: null };
  const entries = [...options.entries].flatMap(([name, value]): [string, string | null][] => {
    if (isAbsent(value)) return [];
    if (name === 'ssl' && value.kind === 'dict')
      return Object.entries(parametersIn(value)).map(([part, setting]) => [`ssl_${part}`, setting]);
    // asyncpg's name for libpq's `options`.
    if (name === 'server_settings' && value.kind === 'dict') {
      const settings = Object.entries(parametersIn(value));
      const flags = settings.map(([key, setting]) => `-c ${key}=${setting?.replace(/[\\ ]/g, '\\$&')}`);
      return [['options', settings.some(([, setting]) => setting === null) ? null : flags.join(' ')]];
    }
    return [[name, value.kind === 'constant' ? String(value.value) : null]];
  });
  return Object.fromEntries(entries);
}
