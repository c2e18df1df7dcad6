import { existsSync, readdirSync } from 'node:fs';
import { hasProgram, installDebianPackages, type Need } from '../system.ts';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

const hasPostgres = () =>
  hasProgram('initdb') ||
  (existsSync(DEBIAN_POSTGRES) &&
    readdirSync(DEBIAN_POSTGRES).some((version) => existsSync(`${DEBIAN_POSTGRES}/${version}/bin/initdb`)));

/** Programs only: each test starts its own server on a free port, and none uses a service that a package may start. */
export default {
  purposes: ['test', 'bench'],
  provide() {
    const missing = [
      ...(hasPostgres() ? [] : ['postgresql']),
      ...(hasProgram('mariadb-install-db') ? [] : ['mariadb-server']),
      ...(hasProgram('pgbouncer') || existsSync('/usr/sbin/pgbouncer') ? [] : ['pgbouncer']),
      ...(hasProgram('openssl') ? [] : ['openssl']),
    ];
    if (missing.length > 0) installDebianPackages(missing);
  },
} satisfies Need;
