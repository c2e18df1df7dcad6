import { existsSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { applyParameters, type Target } from './parameters.ts';
import { passwordInFile } from './password-file.ts';

const SOCKET_FOLDERS = ['/var/run/postgresql', '/tmp'];

/** Fills in what a PostgreSQL connection leaves out as libpq would, so that the driver chooses no host unseen. */
export function withLibpqDefaults(given: Target, variables: Record<string, string | undefined>): Target {
  const hasServer = Boolean(given.host ?? given.socket);
  const ofVariables = {
    ...(!hasServer && { host: variables.PGHOST, hostaddr: variables.PGHOSTADDR, PGSERVICE: variables.PGSERVICE }),
    ...(!given.port && { port: variables.PGPORT }),
    ...(!given.user && { user: variables.PGUSER || userInfo().username }),
    ...(!given.password && { password: variables.PGPASSWORD }),
    ...(!given.database && { dbname: variables.PGDATABASE }),
    options: variables.PGOPTIONS,
    sslmode: variables.PGSSLMODE,
    sslrootcert: variables.PGSSLROOTCERT || [join(homedir(), '.postgresql', 'root.crt')].find(existsSync),
  };
  const set = [...Object.entries(ofVariables), ...Object.entries(given.parameters ?? {})].filter(([, value]) => value);
  const target = applyParameters({ ...given, parameters: Object.fromEntries(set) as Record<string, string> });
  const usualSocket = () => SOCKET_FOLDERS.find((folder) => existsSync(`${folder}/.s.PGSQL.${target.port ?? 5432}`));
  const filled = {
    ...target,
    database: target.database || (target.user ?? ''),
    socket: target.socket ?? (target.host ? undefined : usualSocket()),
  };
  const host = filled.socket && !SOCKET_FOLDERS.includes(filled.socket) ? filled.socket : (filled.host ?? 'localhost');
  return { ...filled, password: filled.password || passwordInFile(host, filled, variables) };
}
