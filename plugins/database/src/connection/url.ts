import { unescape as decode } from 'node:querystring';
import type { Connection } from 'webscope/plugin';

const ENGINES = new Map<string, Connection['engine']>([
  ['postgres', 'postgres'],
  ['postgresql', 'postgres'],
  ['pgsql', 'postgres'],
  ['mysql', 'mysql'],
  ['mariadb', 'mysql'],
  ['sqlite', 'sqlite'],
]);

const EXPECTED = 'Expected postgres://user:password@host/name, mysql://…, sqlite:data/app.db or sqlite:///abs/app.db';

/** An error never repeats the URL, which may hold a password. */
export function parseDatabaseUrl(name: string, text: string): Connection {
  // A scheme may name a driver too: postgresql+psycopg.
  const [, scheme = '', rest = ''] = /^(\w+)(?:\+\w+)?:(.*)$/s.exec(text.trim()) ?? [];
  const engine = ENGINES.get(scheme.toLowerCase());
  if (!engine) throw new Error(`The URL of connection "${name}" names no known engine. ${EXPECTED}.`);
  const common = { name, isDefault: false, engine };
  if (engine === 'sqlite') {
    const file = rest.replace(/^\/\/(\/(?=[a-z]:))?/i, '').replace(/\?.*/, '');
    return { ...common, database: decode(file) };
  }

  const url = URL.parse(`database:${rest}`);
  if (!url || url.hash || !/^\/[^@]+$/.test(url.pathname)) {
    throw new Error(`The URL of connection "${name}" is malformed. ${EXPECTED}, with # / ? percent-encoded.`);
  }
  const setting = (key: string) => url.searchParams.get(key) ?? undefined;
  return {
    ...common,
    database: decode(url.pathname.slice(1)),
    host: url.hostname.replace(/^\[|\]$/g, '') || undefined,
    port: Number(url.port) || undefined,
    socket: setting('socket') ?? setting('host'),
    user: decode(url.username) || undefined,
    password: decode(url.password) || undefined,
    tls: tlsOf(setting('sslmode') ?? setting('ssl-mode') ?? ''),
    schemas: setting('schema')?.split(','),
  };
}

function tlsOf(mode: string): Connection['tls'] {
  if (/^verify/i.test(mode)) return 'verify';
  return /^require/i.test(mode) ? 'require' : undefined;
}
