import { type Connection, type Context, parseDatabaseUrl } from 'webscope/plugin';
import { containersOf, type Setting } from './compose.ts';
import { composeStacks } from './compose-files.ts';

const CHOOSES_DATABASE = /^(DB|POSTGRES|MYSQL|MARIADB|SQL)|DATABASE|_DB_|^APP_ENV$|^DJANGO_SETTINGS_MODULE$/i;
const CHOOSES_NOTHING = /PASS|USER|ECHO|DEBUG|POOL|TIMEOUT|TRACK/i;
// Inside a container these differ from .env for the very same database.
const ROUTE_ONLY = /HOST|PORT|SERVER|SOCKET/i;
const NOT_KNOWN = `so the app's database is not known. Set project.database to its URL, or to "env:NAME".`;

/**
 * A real variable beats .env, and nobody can see which ones the running app was given. Where one is in sight that
 * would lead to another database, this throws.
 */
export async function checkOverrides(context: Context, { variables, sources = [] }: Connection): Promise<void> {
  if (!variables) return;
  const contradicts = ([name, value]: Setting) =>
    name in variables && CHOOSES_DATABASE.test(name) && !CHOOSES_NOTHING.test(name) && value !== variables[name];
  const refusal = (where: string, [name]: Setting) =>
    new Error(`${name} is set in ${where}, and otherwise in the app's files, ${NOT_KNOWN}`);
  const inShell = Object.keys(variables)
    .map((name): Setting => [name, process.env[name]])
    .find((setting) => setting[1] !== undefined && contradicts(setting));
  if (inShell) throw refusal("Webscope's own environment", inShell);

  for (const place of (await composeStacks(context, sources)).flat()) {
    const { file } = place;
    // The parser's message would quote the file, passwords and all.
    const containers = await containersOf(context, place, variables).catch(() => {
      throw new Error(`${file} or a file that it names cannot be read, ${NOT_KNOWN}`);
    });
    const settings = containers.flatMap((container) => container.settings);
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
