import { posix } from 'node:path';
import type { Context, Gap } from 'webscope/plugin';
import { type Aliases, loadAliases } from './aliases.ts';
import { emptyModule, type Module } from './expr.ts';
import { isReadable, readModule } from './read-module.ts';

const ENDINGS = [
  '',
  ...['', '/index'].flatMap((stem) =>
    ['ts', 'tsx', 'js', 'jsx', 'mjs', 'mts'].map((extension) => `${stem}.${extension}`),
  ),
];
const ASSET =
  /\?|\.(?!astro$|vue$|svelte$|mdx?$)(css|s[ac]ss|less|styl|json|ya?ml|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|mp[34]|webm|pdf)$/i;

/** The modules that some entry files import, read once so that they can be followed without waiting. */
export class Modules {
  readonly #context: Context;
  readonly #aliases: Aliases;
  readonly #files: Set<string>;
  readonly #read = new Map<string, Module>();
  readonly #targets = new Map<string, string | undefined>();

  static async open(context: Context): Promise<Modules> {
    return new Modules(context, await loadAliases(context.files, context.dir), new Set(await context.files.glob('**')));
  }

  private constructor(context: Context, aliases: Aliases, files: Set<string>) {
    this.#context = context;
    this.#aliases = aliases;
    this.#files = files;
  }

  /** Reads a file and all that it imports. */
  async load(entry: string): Promise<Module> {
    const reached = new Set([entry]);
    for (const file of reached) {
      const module = this.#read.get(file) ?? (await this.#readOne(file));
      for (const source of module.sources.keys()) {
        const target = this.#resolve(module, source);
        if (target && isReadable(target)) reached.add(target);
      }
    }
    return this.#read.get(entry) ?? emptyModule(entry);
  }

  /** Nothing for a package or an asset. */
  imported(from: Module, source: string): Module | undefined {
    return this.#read.get(this.#resolve(from, source) ?? '');
  }

  /** A module's syntax errors, and its imports of project code that is not there. */
  gapsOf(module: Module): Gap[] {
    const missing = [...module.sources].filter(
      ([source]) =>
        !ASSET.test(source) &&
        !this.#resolve(module, source) &&
        (/^(\.|@\/|[~$])/.test(source) || this.#aliases(source).aliased),
    );
    return [
      ...module.gaps,
      ...missing.map(([source, line]) => ({ file: module.file, line, reason: `${source} is not in the project` })),
    ];
  }

  async #readOne(file: string): Promise<Module> {
    this.#context.signal.throwIfAborted();
    const module = await this.#context
      .cachedFile(file, readModule)
      .catch((error: Error) => ({ ...emptyModule(file), gaps: [{ file, line: 1, reason: error.message }] }));
    this.#read.set(file, module);
    return module;
  }

  #resolve({ file }: Module, source: string): string | undefined {
    const key = `${posix.dirname(file)}\0${source}`;
    if (!this.#targets.has(key)) {
      const start = source.startsWith('.')
        ? posix.dirname(file)
        : source.startsWith('/')
          ? this.#context.dir
          : undefined;
      const stems = start ? [posix.join(start, source)] : this.#aliases(source).candidates;
      // TypeScript lets `./a.js` name `a.ts`.
      const paths = stems
        .flatMap((stem) => [stem, stem.replace(/\.m?jsx?$|\/$/, '')])
        .flatMap((stem) => ENDINGS.map((ending) => stem + ending));
      this.#targets.set(
        key,
        paths.find((path) => this.#files.has(path)),
      );
    }
    return this.#targets.get(key);
  }
}
