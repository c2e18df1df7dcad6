import { unescape as decode } from 'node:querystring';
import type { Connection } from './facts/connection.ts';

export type DatabaseAddress = Pick<
  Connection,
  'engine' | 'database' | 'host' | 'port' | 'user' | 'password' | 'parameters'
>;

const SCHEMES: [RegExp, Connection['engine']][] = [
  [/^(postgres(ql)?|pgsql|psql|postgis|timescale(gis)?)$/, 'postgres'],
  [/^(mysql(2|gis|-connector)?|mariadb|trilogy)$/, 'mysql'],
  [/^(sqlite3?|spatialite|file)$/, 'sqlite'],
];

const KEYWORD = /(\w+)\s*=\s*(?:'((?:\\.|[^'\\])*)'|((?:\\.|[^\s'\\])*))(?:\s+|$)/gsy;
const SERVER = /^\/\/(?:([^:/]*)(?::([^/]*))?@)?([^/?#]*)(?:\/([^@#]*))?$/;
const MALFORMED = 'is malformed: expected postgres://user:password@host/name, with / in a password written as %2F';

/**
 * Splits a database URL, a PDO source name or libpq's `host=… dbname=…`. `sqlite:///a.db` is relative and
 * `sqlite:////a.db` absolute. An error continues "The URL …", and never repeats it, since it may hold a password.
 */
export function parseDatabaseUrl(written: string): DatabaseAddress {
  const text = written.trim();
  if (/^\w+\s*=/.test(text)) return { engine: 'postgres', database: '', parameters: keywordsIn(text) };
  // A scheme may name a driver too: postgresql+psycopg.
  const [, scheme = '', rest = ''] = /^(?:jdbc:|pdo[-_])?([\w-]+)(?:\+\w+)?:(.*)$/is.exec(text) ?? [];
  const engine = SCHEMES.find(([names]) => names.test(scheme.toLowerCase()))?.[1];
  if (!engine) throw new Error('names no known engine: expected postgres://…, mysql://… or sqlite:data/app.db');
  if (engine !== 'sqlite' && /^\w+=/.test(rest)) return { engine, database: '', parameters: pairsIn(rest.split(';')) };

  // As in libpq, a password may hold a bare ? or #.
  const [, address = '', query] = /^((?:\/\/[^/]*@)?[^?]*)(?:\?(.*))?$/s.exec(rest) ?? [];
  const parameters = query ? pairsIn(query.split('&').map(decodePair)) : undefined;
  if (engine === 'sqlite') {
    const slashes = scheme.toLowerCase() === 'file' ? /^\/\/(localhost)?/ : /^\/\/\/?(file:)?/;
    return { engine, database: decode(address.replace(slashes, '')).replace(/^\/(?=[a-z]:)/i, ''), parameters };
  }

  const [isWhole, user = '', password = '', server = '', path = ''] = SERVER.exec(address) ?? [];
  if (isWhole && server.includes(',')) throw new Error('names several hosts: keep the one to read');
  const [isServer, host = '', port] = /^(\[.*\]|[^:]*)(?::(\d*))?$/.exec(server) ?? [];
  // With no host, a socket's folder may stand before the name: postgres:////run/postgresql/shop.
  const [isPath, folder, database = ''] = (host ? /^()([^/]*)\/?$/ : /^(?:(\/.*)\/)?([^/]*)$/).exec(path) ?? [];
  if ([isWhole, isServer, isPath].includes(undefined)) throw new Error(MALFORMED);
  return {
    engine,
    database: decode(database),
    host: decode(folder || host.replace(/^\[|\]$/g, '')) || undefined,
    port: Number(port) || undefined,
    user: decode(user) || undefined,
    password: decode(password) || undefined,
    parameters,
  };
}

// To libpq a + is itself, but tools that write `options` put it for the spaces.
const decodePair = (pair: string): string => decode(pair.startsWith('options=') ? pair.replaceAll('+', ' ') : pair);

function pairsIn(pairs: string[]): Record<string, string> {
  const entries = pairs.filter(Boolean).map((pair) => {
    const [, name, value] = /^\s*([\w.-]+)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined) throw new Error(MALFORMED);
    return [name, value];
  });
  return Object.fromEntries(entries);
}

function keywordsIn(text: string): Record<string, string> {
  if (text.replace(KEYWORD, '') !== '') throw new Error("is malformed: expected host=… dbname=… password='…'");
  const found = [...text.matchAll(KEYWORD)];
  return Object.fromEntries(
    found.map(([, name, quoted, bare = '']) => [name, (quoted ?? bare).replace(/\\(.)/gs, '$1')]),
  );
}
