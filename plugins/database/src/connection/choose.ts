import { resolve } from 'node:path';
import { at, type Connection, type Context, unknownName } from 'webscope/plugin';
import { statedConnections } from './stated.ts';
import { parseDatabaseUrl } from './url.ts';

export interface Choice {
  connection?: string;
  tenant?: string;
}

export class NoConnection extends Error {}

const TENANT = '{tenant}';

/** The manifest's connections come first, then those that packs state. */
export async function chooseConnection(context: Context, choice: Choice): Promise<Connection> {
  if (choice.tenant !== undefined && !/^\w[\w.-]*$/.test(choice.tenant)) {
    throw new Error('A tenant is named by letters, digits, dots, dashes and underscores.');
  }
  const connection = (await fromManifest(context, choice)) ?? (await fromPacks(context, choice));
  // Masking a password such as "password" would garble code and column names, and so give it away.
  const { password = '', user, database } = connection;
  if (!/^[a-z]{0,10}$/.test(password) && password !== user && password !== database) context.mask(password);
  const isFile = connection.engine === 'sqlite' && !connection.databaseIn;
  return isFile ? { ...connection, database: resolve(context.root, connection.database) } : connection;
}

export function manifestConnections({ project: { database } }: Context): Map<string, string> {
  return new Map(Object.entries(typeof database === 'string' ? { default: database } : (database ?? {})));
}

async function fromManifest(context: Context, { connection, tenant }: Choice): Promise<Connection | undefined> {
  const settings = manifestConnections(context);
  const names = [...settings.keys()];
  const preferred =
    tenant === undefined
      ? ['default', ...names]
      : [tenant, ...names.filter((name) => settings.get(name)?.includes(TENANT))];
  const name = connection ?? preferred.find((candidate) => settings.has(candidate));
  const setting = name === undefined ? undefined : settings.get(name);
  if (name === undefined || setting === undefined) return undefined;

  const url = await expand(context, setting);
  if (url.includes(TENANT) && tenant === undefined) throw new Error(`Connection "${name}" needs --tenant NAME.`);
  const apps = (await statedConnections(context)).find(({ isDefault }) => isDefault);
  const parsed = parseDatabaseUrl(name, url.replaceAll(TENANT, tenant ?? ''));
  return { ...parsed, tenant, tablePrefix: apps?.tablePrefix, normal: apps?.normal };
}

async function expand({ files }: Context, setting: string): Promise<string> {
  if (!setting.startsWith('env:')) return setting;
  const variable = setting.slice('env:'.length);
  const url = process.env[variable] || (await files.dotenv('.env'))[variable];
  if (!url) throw new NoConnection(`project.database names ${variable}, which is not set in the environment or .env.`);
  return url;
}

async function fromPacks(context: Context, { connection: name, tenant }: Choice): Promise<Connection> {
  const stated = await statedConnections(context, tenant);
  const candidates = stated.filter((connection) => connection.tenant === tenant);
  const chosen = candidates.find((connection) =>
    name === undefined ? connection.isDefault : connection.name === name,
  );
  if (chosen) return chosen;

  const reasons = stated.gaps.map((gap) => ` ${at(gap)} ${gap.reason}.`).join('');
  if (name !== undefined) {
    const known = [...manifestConnections(context).keys(), ...candidates.map((connection) => connection.name)];
    throw new Error(unknownName('connection', name, known) + reasons);
  }
  if (tenant !== undefined) {
    throw new Error(`No connection for tenant "${tenant}".${reasons} Add a URL with ${TENANT} to project.database.`);
  }
  throw new NoConnection(`No database connection is known.${reasons} Set project.database in the manifest.`);
}
