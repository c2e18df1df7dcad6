import { resolve } from 'node:path';
import { at, type Connection, type Context, unknownName } from 'webscope/plugin';
import { withLibpqDefaults } from './libpq-defaults.ts';
import { fromManifest, manifestConnections, TENANT } from './manifest.ts';
import { checkOverrides } from './overrides.ts';
import { applyParameters, type Target } from './parameters.ts';
import { requireLocal } from './permit.ts';
import { withPublishedPort } from './published-port.ts';
import { statedConnections } from './stated.ts';
import { withCertificatePaths } from './tls.ts';

export interface Choice {
  connection?: string;
  tenant?: string;
}

export class NoConnection extends Error {}

/** The manifest's connections come first, then those that packs state. `mayLeave`: it may be on another machine. */
export async function chooseConnection(
  context: Context,
  choice: Choice,
): Promise<{ target: Target; mayLeave: boolean }> {
  if (choice.tenant !== undefined && !/^\w[\w.-]*$/.test(choice.tenant)) {
    throw new Error('A tenant is named by letters, digits, dots, dashes and underscores.');
  }
  const name = nameInManifest(context, choice);
  const found =
    name === undefined ? await fromPacks(context, choice) : await fromManifest(context, name, choice.tenant);
  const given = applyParameters(found);
  const connection =
    given.engine === 'postgres' ? withLibpqDefaults(given, { ...found.variables, ...process.env }) : given;
  // A password that is also the user's or the database's name is given away by masking that name.
  const { password = '', user, database } = connection;
  if (password !== user && password !== database) context.mask(password);
  if (!database && !connection.databaseIn) throw new Error(`The URL of connection "${found.name}" names no database.`);
  const isFile = connection.engine === 'sqlite' && !connection.databaseIn;
  const target = isFile
    ? { ...connection, database: resolve(context.root, database) }
    : withCertificatePaths(connection, context.root);

  const isWrittenOut = name !== undefined && !found.variables && given.host === target.host;
  const mayLeave = isWrittenOut || context.project.allow_remote;
  if (!mayLeave) requireLocal(target, found.variables);
  if (name === undefined) await checkOverrides(context, found);
  return { target: await withPublishedPort(context, target, found), mayLeave };
}

function nameInManifest(context: Context, { connection, tenant }: Choice): string | undefined {
  const settings = manifestConnections(context);
  const names = [...settings.keys()];
  const preferred =
    tenant === undefined
      ? ['default', ...names]
      : [tenant, ...names.filter((name) => settings.get(name)?.includes(TENANT))];
  return (connection === undefined ? preferred : [connection]).find((name) => settings.has(name));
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
