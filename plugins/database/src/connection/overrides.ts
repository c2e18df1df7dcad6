import { type Connection, type Context, type FileReader, parseDatabaseUrl } from 'webscope/plugin';

const COMPOSE_FILES = ['compose', 'docker-compose'].flatMap((name) =>
  ['yaml', 'yml', 'override.yaml', 'override.yml'].map((ending) => `${name}.${ending}`),
);
const CHOOSES_DATABASE = /^(DB|POSTGRES|MYSQL|MARIADB|SQL)|DATABASE|_DB_|^APP_ENV$|^DJANGO_SETTINGS_MODULE$/i;
const CHOOSES_NOTHING = /PASS|USER|ECHO|DEBUG|POOL|TIMEOUT|TRACK/i;
// Inside a container these differ from .env for the very same database.
const ROUTE_ONLY = /HOST|PORT|SERVER|SOCKET/i;
/** Its variables say what to create, and not what the app opens. */
const DATABASE_IMAGE = /(^|\/)(postgres(ql)?|postgis|pgvector|timescaledb|mysql(-server)?|mariadb)([:@]|$)/;

type Setting = [name: string, value: string | undefined];

/**
 * A real variable beats .env, and nobody can see which ones the running app was given. Where one is in sight that
 * would lead to another database, this throws.
 */
export async function checkOverrides(context: Context, { variables }: Connection): Promise<void> {
  if (!variables) return;
  const contradicts = ([name, value]: Setting) =>
    name in variables && CHOOSES_DATABASE.test(name) && !CHOOSES_NOTHING.test(name) && value !== variables[name];
  const refusal = (where: string, [name]: Setting) =>
    new Error(
      `${name} is set in ${where}, and otherwise in the app's files, so the app's database is not known. ` +
        'Set project.database to its URL, or to "env:NAME".',
    );
  const inShell = Object.entries(process.env).find(contradicts);
  if (inShell) throw refusal("Webscope's own environment", inShell);

  for (const file of COMPOSE_FILES) {
    if (!(await context.files.exists(file))) continue;
    const settings = await context.cachedFile(file, composeSettings).catch(() => []);
    const inContainer = settings.filter(contradicts).find(([name, value]) => {
      // A file for deployment sets the mode, which alone names no database.
      if (name === 'APP_ENV') return Boolean(context.project.container);
      return !ROUTE_ONLY.test(name) && !isSameByAnotherRoute(value, variables[name]);
    });
    if (inContainer) throw refusal(file, inContainer);
  }
}

/** `postgres://db/shop` inside the network is `postgres://localhost:5433/shop` outside it. */
function isSameByAnotherRoute(inside = '', outside = ''): boolean {
  try {
    const [one, other] = [parseDatabaseUrl(inside), parseDatabaseUrl(outside)];
    return one.engine === other.engine && one.database === other.database;
  } catch {
    return false;
  }
}

/** The variables that services get as plain text. One with a `$` comes from .env after all. */
const composeSettings: FileReader<Setting[]> = async ({ text }) => {
  const { load } = await import('js-yaml');
  const { services = {} } = load(text) as {
    services?: Record<string, { image?: string; environment?: string[] | object }>;
  };
  return Object.values(services)
    .filter(({ image = '' }) => !DATABASE_IMAGE.test(image))
    .flatMap(({ environment = [] }) =>
      Array.isArray(environment) ? environment.map((line) => line.split(/=(.*)/s)) : Object.entries(environment),
    )
    .flatMap(([name, value]): Setting[] => (/^[^$]+$/.test(String(value ?? '')) ? [[name, String(value)]] : []));
};
