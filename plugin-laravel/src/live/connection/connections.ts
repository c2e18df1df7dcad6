import { posix } from 'node:path';
import type { Connection, Gap, NormalChanges, Stated } from 'webscope/plugin';
import { readEnvironment } from '../environment.ts';
import type { LiveContext } from '../options.ts';
import { frameworkDefaults, readConfiguration, section, text } from './configuration.ts';
import { toConnection } from './settings.ts';
import { TENANCY_FILES, tenantConnection } from './tenants.ts';

const NORMAL: NormalChanges = {
  values: ['trim', 'emptyToNull', 'hash'],
  fields: ['_token', '_method', '*_confirmation', 'current_password'],
  tables: ['migrations', 'sessions', 'cache', 'cache_locks', 'telescope_*', 'pulse_*'],
};

export async function stateConnections(context: LiveContext, tenant?: string): Promise<Stated<Connection>> {
  const environment = await readEnvironment(context);
  const { file, settings } = await readConfiguration(context, environment, 'database');
  const gap = (reason: string): Gap => ({ file, line: 1, reason });
  const defaults = frameworkDefaults(environment);
  const defaultName = text(settings.default ?? defaults.default);
  const entries = { ...section(defaults.connections), ...section(settings.connections) };
  const shared = {
    forwardedPort: Number(environment.get('FORWARD_DB_PORT')) || undefined,
    normal: NORMAL,
    sources: [file, ...['.env', ...TENANCY_FILES].map((path) => posix.join(context.dir, path))],
  };

  const connections: Connection[] = [];
  const gaps: Gap[] = [];
  for (const [name, entry] of Object.entries(entries)) {
    const isDefault = name === defaultName;
    try {
      connections.push({ ...toConnection(context, name, entry), ...shared, isDefault });
    } catch (error) {
      if (isDefault) gaps.push(gap(`connection "${name}" cannot be used: ${(error as Error).message}`));
    }
  }
  if (!defaultName || !(defaultName in entries))
    gaps.push(gap(`the default connection (${defaultName}) is not defined`));
  if (connections.some(({ isDefault, database }) => isDefault && !database)) {
    gaps.push(gap(`connection "${defaultName}" names no database: set one in .env, or pass --tenant NAME`));
  }
  if (tenant === undefined) return { facts: connections.filter(({ database }) => database), gaps };

  const found = await tenantConnection(context, environment, connections, tenant);
  return found
    ? [found]
    : { facts: [], gaps: [gap("nothing names a tenant's database: set the option tenant_database")] };
}
