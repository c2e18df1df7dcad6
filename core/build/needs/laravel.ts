import { existsSync } from 'node:fs';
import { hasProgram, installDebianPackages, type Need, runVisibly, succeeds } from '../system.ts';

const FIXTURE = 'fixtures/laravel-vue';
const PACKAGE_OF_EXTENSION = {
  mbstring: 'php-mbstring',
  dom: 'php-xml',
  pdo_sqlite: 'php-sqlite3',
  pdo_pgsql: 'php-pgsql',
  pdo_mysql: 'php-mysql',
};

export default {
  purposes: ['test', 'bench'],
  provide() {
    const missing = Object.entries(PACKAGE_OF_EXTENSION)
      .filter(([extension]) => !succeeds('php', '--ri', extension))
      .map(([, name]) => name);
    if (!hasProgram('php')) missing.push('php-cli');
    if (!hasProgram('composer')) missing.push('composer', 'unzip');
    if (missing.length > 0) installDebianPackages(missing);
    if (existsSync(`${FIXTURE}/vendor/autoload.php`)) return;
    runVisibly(['composer', 'install', '--no-interaction', '--no-progress', '--no-plugins'], {
      cwd: FIXTURE,
      env: { COMPOSER_ALLOW_SUPERUSER: '1' },
    });
  },
} satisfies Need;
