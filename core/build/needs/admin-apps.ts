import { existsSync } from 'node:fs';
import { installDebianPackages, type Need, succeeds } from '../system.ts';

export default {
  purposes: ['test'],
  provide() {
    const missing = [
      succeeds('/usr/bin/python3', '-c', 'import django') ? [] : ['python3-django'],
      // With php-cgi named, Adminer does not pull in a web server.
      existsSync('/usr/share/adminer/adminer.php') ? [] : ['php-cgi', 'adminer'],
      succeeds('php', '--ri', 'sqlite3') ? [] : ['php-cli', 'php-sqlite3'],
    ].flat();
    if (missing.length > 0) installDebianPackages(missing);
  },
} satisfies Need;
