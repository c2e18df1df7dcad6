// Plain JavaScript, because it runs before anything that could read TypeScript is installed.
import { execSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';

const installed = 'node_modules/.package-lock.json';
const hasTools = existsSync('node_modules/esbuild') && existsSync(installed);

if (!hasTools || statSync(installed).mtimeMs < statSync('package-lock.json').mtimeMs - 60_000) {
  // `npm install -g <git URL>` passes its own settings down, and they would send this install to the global folder.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|location|prefix|omit|install_links|dry_run)$/i.test(name),
  );
  execSync('npm ci --ignore-scripts --include=dev --no-audit --no-fund', {
    env: Object.fromEntries(inherited),
    stdio: ['ignore', process.stderr, process.stderr],
  });
}
