import { posix } from 'node:path';
import { type Files, inDir, z } from 'webscope/plugin';
import { shortName } from './names.ts';

const composerSchema = z.object({
  require: z.record(z.string(), z.string()).catch({}),
  autoload: z
    .object({
      'psr-4': z.record(z.string(), z.union([z.string(), z.array(z.string())])).catch({}),
      files: z.array(z.string()).catch([]),
    })
    .catch({ 'psr-4': {}, files: [] }),
});

export type Composer = z.output<typeof composerSchema>;

/** Nothing when the file is missing or is not JSON. */
export async function readComposer(files: Files, file: string): Promise<Composer | undefined> {
  try {
    return composerSchema.parse(JSON.parse(await files.read(file)));
  } catch {
    return undefined;
  }
}

export const isFrameworks = (name: string): boolean => /^(Illuminate|Symfony)\\/.test(name);

/** Finds the files that may declare a class: by PSR-4, else by file name, which covers class maps. */
export class Autoloader {
  /** Files of global functions. */
  readonly helpers: string[] = [];
  private readonly roots = new Map<string, string[]>();
  private readonly byPath = new Map<string, string>();
  private readonly byName = new Map<string, string[]>();

  constructor(phpFiles: string[]) {
    for (const file of phpFiles) {
      this.byPath.set(file.toLowerCase(), file);
      const name = posix.basename(file, '.php').toLowerCase();
      const known = this.byName.get(name);
      if (known) known.push(file);
      else this.byName.set(name, [file]);
    }
  }

  addPackage(dir: string, { autoload }: Composer): void {
    for (const [prefix, folders] of Object.entries(autoload['psr-4'])) {
      const paths = [folders].flat().map((folder) => inDir(dir, folder));
      this.roots.set(prefix, [...(this.roots.get(prefix) ?? []), ...paths]);
    }
    this.helpers.push(...autoload.files.map((file) => inDir(dir, file)));
  }

  candidates(name: string): string[] {
    const mapped = this.mappedPaths(name).flatMap((path) => this.byPath.get(path.toLowerCase()) ?? []);
    if (mapped.length > 0 || isFrameworks(name)) return mapped;
    const named = this.byName.get(shortName(name).toLowerCase()) ?? [];
    const folders = name.toLowerCase().split('\\');
    const likeness = (file: string) =>
      folders.filter((folder) => `/${file.toLowerCase()}`.includes(`/${folder}/`)).length;
    return named.length < 2 ? named : named.toSorted((a, b) => likeness(b) - likeness(a));
  }

  /** `ending` is in lower case, and holds the file's whole name. */
  hasFileEnding(ending: string): boolean {
    return (
      this.byName.get(posix.basename(ending, '.php'))?.some((file) => file.toLowerCase().endsWith(ending)) ?? false
    );
  }

  /** Whether the name lies in one of the project's namespaces, so that its absence is a fault. */
  owns(name: string): boolean {
    return name.startsWith('App\\') || this.mappedPaths(name).length > 0;
  }

  private mappedPaths(name: string): string[] {
    const paths: string[] = [];
    for (let end = name.indexOf('\\'); end >= 0; end = name.indexOf('\\', end + 1)) {
      for (const folder of this.roots.get(name.slice(0, end + 1)) ?? []) {
        paths.push(posix.join(folder, `${name.slice(end + 1).replaceAll('\\', '/')}.php`));
      }
    }
    return paths;
  }
}
