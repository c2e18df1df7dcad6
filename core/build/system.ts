import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';

export type Purpose = 'test' | 'demo' | 'bench';

/** Something that must be installed. Each file in needs/ default-exports one. */
export interface Need {
  purposes: Purpose[];
  /** Installs what is missing, or throws with what to install by hand. Quick when nothing is. */
  provide(purpose: Purpose): Promise<void> | void;
}

export const hasProgram = (name: string): boolean => which.sync(name, { nothrow: true }) !== null;

export const succeeds = (program: string, ...args: string[]): boolean => spawnSync(program, args).status === 0;

export function runVisibly(command: string[], options: { cwd?: string; env?: Record<string, string> } = {}): void {
  const [program = '', ...args] = command;
  console.log(`$ ${command.join(' ')}${options.cwd ? `  (in ${options.cwd})` : ''}`);
  execFileSync(program, args, {
    cwd: options.cwd,
    env: { ...process.env, ...options.env },
    stdio: ['ignore', 'inherit', 'inherit'],
  });
}

let listsUpdated = false;

/** Installs Debian packages where that needs no password, and otherwise names them and fails. */
export function installDebianPackages(packages: string[]): void {
  const isRoot = process.getuid?.() === 0;
  if (!hasProgram('apt-get') || !(isRoot || succeeds('sudo', '-n', 'true'))) {
    throw new Error(`Install these and run again (the names are Debian's): ${packages.join(' ')}`);
  }
  const apt = [...(isRoot ? [] : ['sudo']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  console.log(`Installing system packages: ${packages.join(' ')}`);
  if (!listsUpdated) runVisibly([...apt, 'update']);
  listsUpdated = true;
  runVisibly([...apt, 'install', '-y', '--no-install-recommends', ...packages]);
}

/** Installs a folder's own locked npm packages, unless they are there already. */
export function installNodePackages(folder: string): void {
  const installed = join(folder, 'node_modules/.package-lock.json');
  const locked = statSync(join(folder, 'package-lock.json')).mtimeMs;
  // npm writes the two files moments apart, in either order.
  if (existsSync(installed) && statSync(installed).mtimeMs > locked - 60_000) return;
  runVisibly(['npm', 'ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: folder });
}
