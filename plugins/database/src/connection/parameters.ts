import type { Connection } from 'webscope/plugin';

/** What is left of a connection's parameters once the others have become its fields. The names are libpq's. */
export type Parameters = Partial<
  Record<'sslmode' | 'sslrootcert' | 'sslcert' | 'sslkey' | 'channel_binding' | 'options', string>
>;

export type Target = Omit<Connection, 'parameters' | 'variables'> & {
  parameters?: Parameters;
  /** Its host is a container with no known port on this machine. */
  isUnpublished?: boolean;
};

// Names are compared without case, - and _, since each driver has its own habit.
const fold = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');

const SYNONYMS = new Map([
  ...['database', 'db'].map((name) => [name, 'dbname'] as const),
  ...['unixsocket', 'unixsock'].map((name) => [name, 'socket'] as const),
  ...['currentschema', 'schemasearchpath'].map((name) => [name, 'searchpath'] as const),
  ...['ssl', 'usessl', 'tls'].map((name) => [name, 'sslmode'] as const),
  ['sslca', 'sslrootcert'],
  ['username', 'user'],
  ['passwd', 'password'],
]);

/** These tune a driver or its pool, and cannot change which rows a statement sees. */
const HARMLESS = [
  /timeout$|^keepalives|^(max|min)?pool|^connectionlimit$|^connmaxage$|^connhealthchecks$|^(auto)?reconnect$/,
  /^(charset|(client|character)?encoding|collation|useunicode|binaryprefix|(server)?timezone|parsetime|sqlmode)$/,
  /^((fallback)?applicationname|serverversion|pgbouncer|supa|targetsessionattrs|allowpublickeyretrieval)$/,
  /statementcachesize$|^prepare(dstatements|threshold)$|^(advisorylocks|serversidebinding|cursorfactory)$/,
  /^(autocommit|atomicrequests|isolationlevel|transactionmode|localinfile|sslsni|sslcompression|sslnegotiation)$/,
  /^(uselibpqcompat|uri|cache|checksamethread|detecttypes|foreignkeys|journalmode|synchronous)$/,
];

/** These are harmless with some values only. */
const HARMLESS_VALUES = new Map([
  ['mode', /^r(o|wc?)$/],
  ['gssencmode', /^(disable|prefer)$/],
  [
    'initcommand',
    /^(\s*(pragma\b|set\s+(session\s+)?(names|sql_mode|\w*storage_engine|innodb_|transaction))[^;]*;?)*\s*$/i,
  ],
]);

const TLS_MODES: [RegExp, string][] = [
  [/^(disabled?|false|0)$/, 'disable'],
  [/^allow$/, 'allow'],
  [/^prefer(red)?$/, 'prefer'],
  [/^(required?|noverify|skipverify|acceptinvalidcerts)$/, 'require'],
  [/^verifyca$/, 'verify-ca'],
  [/^(verify(full|identity)?|true|1|strict)$/, 'verify-full'],
];

/** Every parameter is honoured, known to be harmless, or a reason to throw. No error repeats a value. */
export function applyParameters({ parameters: given, variables: _variables, ...connection }: Connection): Target {
  const unread = new Map(
    Object.entries(given ?? {})
      .filter(([, value]) => value !== '')
      .map(([name, value]) => [SYNONYMS.get(fold(name)) ?? fold(name), { name, value }]),
  );
  const refusal = (reason: string) => new Error(`Connection "${connection.name}" ${reason}.`);
  const take = (key: string): string | undefined => {
    const { name, value } = unread.get(key) ?? {};
    if (value === null) throw refusal(`sets ${name} to what only running the app would tell. Set project.database`);
    unread.delete(key);
    return value;
  };
  const target = connection.engine === 'sqlite' ? connection : onServer(connection, take, refusal);
  for (const [key, { name, value }] of unread) {
    if (HARMLESS.some((names) => names.test(key)) || (value !== null && HARMLESS_VALUES.get(key)?.test(value)))
      continue;
    throw refusal(`sets ${name}, which Webscope cannot honour. Give project.database a URL without it`);
  }
  return target;
}

function onServer(connection: Target, take: (key: string) => string | undefined, refusal: (why: string) => Error) {
  const isPostgres = connection.engine === 'postgres';
  const [named = connection.host, numeric] = [take('host'), take('hostaddr')];
  const host = numeric ?? named;
  if (host?.includes(',')) throw refusal('names several hosts. Give project.database a URL with the one to read');
  const port = take('port') ?? connection.port;
  if (port !== undefined && !(/^\d+$/.test(String(port)) && Number(port) < 65_536)) throw refusal('has no valid port');
  const isSocket = host?.startsWith('/');

  const [written, accepted] = [take('sslmode') ?? connection.tls, take('sslaccept')];
  const asked = accepted === 'strict' && written !== 'disable' ? accepted : (written ?? accepted);
  const sslmode = asked && TLS_MODES.find(([names]) => names.test(fold(asked)))?.[1];
  if (asked && !sslmode) throw refusal(`has an unknown sslmode. Use ${TLS_MODES.map(([, mode]) => mode).join(', ')}`);
  const [root, certificate, sslkey] = [take('sslrootcert'), take('sslcert'), take('sslkey')];
  const parameters: Parameters = {
    sslmode,
    // With no key it cannot be the client's own: this is how Prisma names the root.
    ...(sslkey ? { sslrootcert: root, sslcert: certificate, sslkey } : { sslrootcert: root ?? certificate }),
    ...(isPostgres && { options: take('options'), channel_binding: take('channelbinding') }),
  };
  return {
    ...connection,
    database: take('dbname') ?? connection.database,
    host: isSocket ? undefined : host,
    port: Number(port) || undefined,
    socket: take('socket') ?? (isSocket ? host : connection.socket),
    user: take('user') ?? connection.user,
    password: take('password') ?? connection.password,
    schemas: isPostgres ? (searchPathOf(take('schema'), take('searchpath')) ?? connection.schemas) : undefined,
    parameters,
  };
}

/** `schema` holds exact names. A search path is SQL, where a name without quotes is in lower case. */
function searchPathOf(schema?: string, path?: string): string[] | undefined {
  const inPath = path?.match(/"[^"]*"|[^\s,]+/g)?.map((name) => /^"(.*)"$/.exec(name)?.[1] ?? name.toLowerCase());
  return schema?.split(',') ?? inPath;
}
