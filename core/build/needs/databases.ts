import { existsSync, readdirSync } from 'node:fs';
import { hasProgram, installDebianPackages, type Need } from '../system.ts';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

const hasPostgres = () =>
  hasProgram('initdb') ||
  (existsSync(DEBIAN_POSTGRES) &&
    readdirSync(DEBIAN_POSTGRES).some((version) => existsSync(`${DEBIAN_POSTGRES}/${version}/bin/initdb`)));

export default {
  purposes: ['test', 'bench'],
  provide() {
    const missing = [
      ...(hasPostgres() ? [] : ['postgresql']),
      ...(hasProgram('mariadb-install-db') ? [] : ['mariadb-server']),
    ];
    if (missing.length > 0) installDebianPackages(missing);
  },
} satisfies Need;
