import type { Connection } from 'webscope/plugin';
import type { LiveContext } from '../options.ts';
import { type Origin, readConfiguration, section, text } from './configuration.ts';
import { localPath } from './settings.ts';

export const TENANCY_FILES = ['config/tenancy.php', 'config/multitenancy.php'];

/** Where a tenant's rows live: by the pack's option, by stancl/tenancy's naming, or as the tenants table says. */
export async function tenantConnection(
  context: LiveContext,
  origin: Origin,
  connections: Connection[],
  tenant: string,
): Promise<Connection | undefined> {
  const naming = section((await readConfiguration(context, origin, 'tenancy')).settings.database);
  const { settings: spatie } = await readConfiguration(context, origin, 'multitenancy');
  const named = (wanted?: string) => connections.find(({ name }) => name === wanted);
  const central =
    named(text(naming.central_connection ?? spatie.landlord_database_connection_name)) ??
    connections.find(({ isDefault, database }) => isDefault && database);
  const blank = connections.find(({ database }) => !database);
  const configured = named(text(naming.template_tenant_connection ?? spatie.tenant_database_connection_name));
  const template = configured ?? named('tenant') ?? blank ?? central;
  if (!template) return undefined;

  const connection = { ...template, tenant, isDefault: true };
  const isFile = template.engine === 'sqlite';
  const pattern = context.options.tenant_database;
  if (pattern) {
    const database = pattern.replaceAll('{tenant}', tenant);
    return { ...connection, database: isFile ? localPath(context, database) : database };
  }
  if ('prefix' in naming || 'suffix' in naming) {
    const name = `${text(naming.prefix) ?? ''}${tenant}${text(naming.suffix) ?? ''}`;
    if (text(section(naming.managers).pgsql)?.endsWith('SchemaManager') && template.engine === 'postgres') {
      return { ...connection, schemas: [name] };
    }
    return { ...connection, database: isFile ? localPath(context, `database/${name}`) : name };
  }
  if (!central || template === central) return undefined;
  const keys = ['slug', 'subdomain', 'domain', 'name', 'id'];
  return { ...connection, databaseIn: { connection: central.name, table: 'tenants', keys, column: 'database' } };
}
