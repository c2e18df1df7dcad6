// Plain JavaScript, because it runs before anything that could read TypeScript is installed.
import { execSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';

// `npm install -g <git URL>` passes its own settings down, and they would send our install to the global folder.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|location|prefix|omit|install_links|dry_run|workspaces?)$/i.test(name),
  ),
);

/** @param {string} command */
const run = (command) => execSync(command, { env, stdio: ['ignore', process.stderr, process.stderr] });

function hasCurrentTools() {
  const installed = 'node_modules/.package-lock.json';
  if (!existsSync('node_modules/esbuild') || !existsSync(installed)) return false;
  // npm writes the two files moments apart, in either order.
  return statSync(installed).mtimeMs > statSync('package-lock.json').mtimeMs - 60_000;
}

// npm also prepares an installed copy that another package links to. That copy is built, and has no sources.
if (existsSync('core/src')) {
  if (!hasCurrentTools()) run('npm ci --ignore-scripts --include=dev --no-audit --no-fund');
  run('npm run --silent build');
  run('npm run --silent build:types');
}
