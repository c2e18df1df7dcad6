import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { quote } from 'shell-quote';
import { hasProgram } from '../../build/system.ts';

/**
 * A folder in .cache that `commands` filled, running inside it beside copies of `files`. Its name holds a hash of
 * both, and a lock covers the work, so checkouts that share a cache never rebuild what another is using.
 */
export async function installed(name: string, commands: string[][], files: string[] = []): Promise<string> {
  const script = commands.map((command) => quote(command)).join(' && ');
  mkdirSync('.cache/field', { recursive: true });
  const recipe = [script, ...files.map((file) => readFileSync(file, 'utf8'))].join('\n');
  const hash = createHash('sha256').update(recipe).digest('hex').slice(0, 8);
  const folder = join(realpathSync('.cache/field'), `${name}-${hash}`);
  if (existsSync(`${folder}.done`)) return folder;
  console.log(`Installing ${name} into ${folder}`);
  const copies = files.map((file) => quote(['cp', file, folder]));
  const steps = ['rm -rf "$0"', 'mkdir "$0"', ...copies, 'cd "$0"', script, 'touch "$0.done"'];
  const once = `test -e "$0.done" || { ${steps.join(' && ')}; }`;
  await execa('flock', [`${folder}.lock`, 'sh', '-c', once, folder]);
  return folder;
}

/** Gives the folder of the packages' programs. */
export async function fromCondaForge(name: string, packages: string[]): Promise<string> {
  const conda = ['micromamba', 'mamba', 'conda'].find(hasProgram);
  if (!conda) throw new Error('Install micromamba and run again.');
  const create = [conda, 'create', '-y', '-q', '-p', './env', '--override-channels', '-c', 'conda-forge', ...packages];
  return join(await installed(name, [create]), 'env/bin');
}
