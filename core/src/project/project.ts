import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type Link, linksAround } from './links.ts';
import { ripgrep } from './ripgrep.ts';
import { isSecretFile } from './secret-files.ts';

/** The project's file list, and the two caches that depend on its files staying as they are. */
export class Project {
  /** The files that no ignore file hides, secrets aside, as of the last `refresh`. */
  files: string[] = [];
  /** The files and folders that could not be opened, by the listing or by a search since. */
  readonly unreadable = new Set<string>();
  /** The symbolic links beside them, ignored ones too. */
  links: Link[] = [];
  #unlisted = '';
  /** What the files looked like when the results in `#acrossFiles` were computed. */
  readonly #stamps = new Map<string, string>();
  #acrossFiles = new WeakMap<object, Map<unknown, Promise<unknown>>>();
  readonly #perFile = new Map<string, { stamp: string; results: WeakMap<object, Promise<unknown>> }>();

  constructor(readonly root: string) {}

  /** Lists the files again, and drops the results that span files if any has changed. */
  async refresh(): Promise<void> {
    const files: string[] = [];
    const unlisted: string[] = [];
    await ripgrep(this.root, ['--files', '--null'], (file) => isSecretFile(file) || files.push(file), {
      separator: '\0',
      onUnreadable: (path) => unlisted.push(path),
    });
    const links = linksAround(this.root, files);
    const unchanged =
      unlisted.sort().join() === this.#unlisted &&
      JSON.stringify(links) === JSON.stringify(this.links) &&
      files.length === this.files.length &&
      files.every((file) => this.#stamps.has(file)) &&
      [...this.#stamps].every(([file, stamp]) => this.#stampOf(file) === stamp);
    if (unchanged) return;
    this.forget();
    this.files = files.sort();
    this.links = links;
    this.#unlisted = unlisted.join();
    this.unreadable.clear();
    for (const path of unlisted) this.unreadable.add(path);
    this.#stamps.clear();
    for (const file of files) this.dependOn(file);
    for (const [file, { stamp }] of this.#perFile) {
      if (this.#stamps.get(file) !== stamp) this.#perFile.delete(file);
    }
  }

  /** Makes a change to this path count, even if it is ignored or does not exist yet. */
  dependOn(file: string): void {
    if (!this.#stamps.has(file)) this.#stamps.set(file, this.#stampOf(file));
  }

  forget(): void {
    this.#acrossFiles = new WeakMap();
  }

  /** Keeps a result until any file changes. A failure is not kept. */
  acrossFiles<Result>(owner: object, key: unknown, compute: () => Promise<Result> | Result): Promise<Result> {
    const results = this.#acrossFiles.get(owner) ?? new Map<unknown, Promise<unknown>>();
    this.#acrossFiles.set(owner, results);
    return remember(results, key, compute);
  }

  /** Keeps a result until that file changes. A failure is not kept. */
  perFile<Result>(file: string, key: object, compute: () => Promise<Result> | Result): Promise<Result> {
    const stamp = this.#stampOf(file);
    if (!this.#stamps.has(file)) this.#stamps.set(file, stamp);
    const known = this.#perFile.get(file);
    const entry = known?.stamp === stamp ? known : { stamp, results: new WeakMap<object, Promise<unknown>>() };
    this.#perFile.set(file, entry);
    return remember(entry.results, key, compute);
  }

  #stampOf(file: string): string {
    try {
      const stats = statSync(join(this.root, file), { throwIfNoEntry: false });
      return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : 'missing';
    } catch {
      return 'unreadable';
    }
  }
}

interface Store<Key> {
  get(key: Key): Promise<unknown> | undefined;
  set(key: Key, result: Promise<unknown>): unknown;
  delete(key: Key): unknown;
}

function remember<Key, Result>(store: Store<Key>, key: Key, compute: () => Promise<Result> | Result): Promise<Result> {
  const known = store.get(key);
  if (known) return known as Promise<Result>;
  const result = Promise.resolve().then(compute);
  store.set(key, result);
  result.catch(() => store.delete(key));
  return result;
}
