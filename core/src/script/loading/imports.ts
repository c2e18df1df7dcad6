import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import type { Files } from '../../api/context.ts';

/** A specifier that is `name`, or starts with `name/`, stands for `target`: a path from the project's root. */
export interface Alias {
  name: string;
  target: string;
  /** No slash need follow the name, as with `#*`. */
  isPrefix?: boolean;
}

const BARE_STAR = /[^/]\*$/;
const CONFIG_DIR = /^\$\{configDir\}/;
const EXTENSIONS = ['', '.ts', '.js', '.vue', '.mjs', '.mts', '.tsx', '.jsx', '.cjs'];
const SUFFIXES = [...EXTENSIONS, ...EXTENSIONS.slice(1).map((extension) => `/index${extension}`)];

/** Finds the file that an import names. */
export class Imports {
  #aliases: Alias[] = [];
  readonly #found = new Map<string, string | undefined>();

  constructor(
    private readonly dir: string,
    readonly files: Set<string>,
  ) {}

  /** The first that leads to a file wins. */
  set aliases(aliases: Alias[]) {
    this.#aliases = aliases;
    this.#found.clear();
  }

  locate(specifier: string, from: string): string[] {
    if (specifier.startsWith('.')) return [posix.join(posix.dirname(from), specifier)];
    if (specifier.startsWith('/')) return [posix.join(this.dir, specifier)];
    return this.#aliases
      .filter(
        ({ name, isPrefix }) => name === '' || specifier === name || specifier.startsWith(isPrefix ? name : `${name}/`),
      )
      .map(({ name, target }) => posix.join(target, specifier.slice(name.length)));
  }

  resolve(specifier: string, from: string): string | undefined {
    const key = specifier.startsWith('.') ? `${from} ${specifier}` : specifier;
    if (!this.#found.has(key)) {
      const files = this.locate(specifier, from).map((path) => this.#complete(path.replace(/\/$/, '')));
      this.#found.set(key, files.find(Boolean));
    }
    return this.#found.get(key);
  }

  #complete(written: string): string | undefined {
    const path = written.replace(/^\.\//, '');
    const existing = (file: string) => (this.files.has(file) ? file : undefined);
    for (const suffix of SUFFIXES) {
      const file = path === '.' && suffix.startsWith('/') ? suffix.slice(1) : path + suffix;
      if (this.files.has(file)) return file;
    }
    // TypeScript sources are imported under the name that they compile to.
    return existing(path.replace(/\.([cm]?)js$/, '.$1ts')) ?? existing(path.replace(/\.jsx?$/, '.tsx'));
  }
}

const tsconfig = z
  .object({
    extends: z.union([z.string(), z.array(z.string())]).optional(),
    references: z.array(z.object({ path: z.string() })).optional(),
    compilerOptions: z
      .object({ baseUrl: z.string(), paths: z.record(z.string(), z.array(z.string())) })
      .partial()
      .optional(),
  })
  .catch({});

type Config = z.output<typeof tsconfig> & { folder: string };

/** A configuration, and then those that it extends, the strongest first. */
async function configChain(files: Files, file: string, seen: string[] = []): Promise<Config[]> {
  if (seen.includes(file) || file.startsWith('..') || !(await files.exists(file))) return [];
  const chain = [{ ...tsconfig.parse(parse(await files.read(file))), folder: posix.dirname(file) }];
  for (const path of [chain[0]?.extends ?? []].flat().reverse()) {
    const base = posix.join(posix.dirname(file), path.endsWith('.json') ? path : `${path}.json`);
    chain.push(...(await configChain(files, base, [...seen, file])));
  }
  return chain;
}

/**
 * The `paths` and `baseUrl` of a tsconfig.json or jsconfig.json, and of those that it extends or refers to. Libraries for
 * this read the disk themselves, so the cache would not learn of an edit.
 */
export async function configuredAliases(files: Files, file: string, seen = new Set<string>()): Promise<Alias[]> {
  if (seen.has(file)) return [];
  seen.add(file);
  const chain = await configChain(files, file);
  const placed = (folder: string, path: string) =>
    CONFIG_DIR.test(path) ? posix.join(posix.dirname(file), path.replace(CONFIG_DIR, '')) : posix.join(folder, path);
  const withoutStar = (pattern: string) => pattern.replace(/\/?\*$/, '');
  const baseUrls = chain.map(
    ({ folder, compilerOptions }) => compilerOptions?.baseUrl && placed(folder, compilerOptions.baseUrl),
  );
  const baseUrl = baseUrls.find(Boolean);
  const aliases: Alias[] = chain.flatMap(({ folder, compilerOptions }, index) => {
    // TypeScript goes by the strongest baseUrl; a framework that wrote the file, such as Nuxt, by that file's own.
    const bases = [...new Set([baseUrl || folder, baseUrls[index] || folder])];
    return Object.entries(compilerOptions?.paths ?? {})
      .flatMap(([name, targets]) =>
        targets
          .flatMap((target) => bases.map((base) => placed(base, withoutStar(target))))
          .map((target) => ({ name: withoutStar(name), isPrefix: BARE_STAR.test(name), target })),
      )
      .sort((a, b) => b.name.length - a.name.length);
  });
  if (baseUrl) aliases.push({ name: '', target: baseUrl });
  for (const { path } of chain[0]?.references ?? []) {
    const referred = posix.join(posix.dirname(file), path, path.endsWith('.json') ? '' : 'tsconfig.json');
    aliases.push(...(await configuredAliases(files, referred, seen)));
  }
  return aliases;
}

const pathsIn = (target: unknown): string[] =>
  typeof target === 'string' ? [target] : Object.values(Object(target)).flatMap(pathsIn);

/** A package's own `imports`, such as `#app/*`, or, given its name, the `exports` that other packages import. */
export async function packageAliases(files: Files, file: string, name?: string): Promise<Alias[]> {
  const manifest = Object(parse(await files.read(file).catch(() => '')));
  const beforeStar = (pattern: string) => pattern.replace(/\/?\*.*/, '');
  return Object.entries(Object(name ? manifest.exports : manifest.imports))
    .filter(([key]) => /^[#.]/.test(key))
    .flatMap(([key, targets]) =>
      pathsIn(targets).map((target) => ({
        name: posix.join(name ?? '', beforeStar(key)),
        isPrefix: BARE_STAR.test(key),
        target: posix.join(posix.dirname(file), beforeStar(target)),
      })),
    );
}
