import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Need, runVisibly } from '../system.ts';

/** Published packages that ship their own source, and the folder that holds it. */
const SOURCES = [
  { name: 'webpack', version: '5.99.9', folder: 'lib' },
  { name: 'eslint', version: '9.28.0', folder: 'lib' },
  { name: 'three', version: '0.177.0', folder: 'src' },
  { name: 'quasar', version: '2.18.1', folder: 'src' },
  { name: 'rxjs', version: '7.8.2', folder: 'src' },
];

export const BENCH_TREE = resolve('.cache/bench-tree');

function unpack({ name, version, folder }: (typeof SOURCES)[number]): void {
  const target = join(BENCH_TREE, `${name}-${version}`);
  if (existsSync(target)) return;
  const cwd = `${BENCH_TREE}.download`;
  for (const needed of [cwd, BENCH_TREE]) mkdirSync(needed, { recursive: true });
  runVisibly(['npm', 'pack', '--silent', `${name}@${version}`], { cwd });
  runVisibly(['tar', '-xzf', `${name}-${version}.tgz`, `package/${folder}`], { cwd });
  renameSync(join(cwd, 'package', folder), target);
  rmSync(cwd, { recursive: true });
}

export default { purposes: ['bench'], provide: () => SOURCES.forEach(unpack) } satisfies Need;
