import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Hit, SearchOptions } from '../api/context.ts';
import { globMatcher, inOrder, searchLines } from './files.ts';
import type { Project } from './project.ts';
import { SharedWalks } from './shared-walks.ts';

const MOST_SEARCHES = 100;
const MOST_HITS = 20_000;
/** With more, or larger ones, a walk is as quick. */
const MOST_CHANGED = { files: 30, bytes: 2 ** 20 };

/** Searches as of the last `refresh`. One that is repeated looks only into the files that have changed since. */
export class Searches {
  readonly #earlier = new Map<string, { generation: number; hits: Hit[] }>();
  readonly #walks: SharedWalks;

  constructor(private readonly project: Project) {
    this.#walks = new SharedWalks(project);
  }

  async hits(query: string, options: SearchOptions): Promise<Hit[]> {
    const { project } = this;
    const { generation } = project;
    const key = JSON.stringify([query, options]);
    const hits = (await this.#updated(key, query, options)) ?? (await this.#walks.hits(query, options));
    this.#earlier.delete(key);
    // Only a walk finds again that a file cannot be opened.
    if (generation > 0 && hits.length <= MOST_HITS && project.unreadable.size === 0)
      this.#earlier.set(key, { generation, hits });
    for (const oldest of [...this.#earlier.keys()].slice(0, -MOST_SEARCHES)) this.#earlier.delete(oldest);
    return hits.map((hit) => ({ ...hit }));
  }

  async #updated(key: string, query: string, options: SearchOptions): Promise<Hit[] | undefined> {
    const { project } = this;
    const earlier = this.#earlier.get(key);
    if (!earlier) return undefined;
    const wanted = await globMatcher(options.glob ?? '**');
    const changed = project.changedSince(earlier.generation).filter((file) => wanted(file));
    if (changed.length > MOST_CHANGED.files || !changed.every((file) => isPlainText(join(project.root, file))))
      return undefined;
    const kept = earlier.hits.filter(({ file }) => project.isListed(file) && !changed.includes(file));
    if (changed.length === 0) return kept;
    // Most searches found nothing in an edited file and still do, which one run of ripgrep shows for them all.
    const found = earlier.hits.some(({ file }) => changed.includes(file))
      ? searchLines(project, query, options, changed)
      : this.#walks.hits(query, options, changed);
    return inOrder(kept.concat(await found));
  }
}

/** A walk passes over what is large or binary, but ripgrep searches any file that it is given. */
function isPlainText(path: string): boolean {
  try {
    return statSync(path).size <= MOST_CHANGED.bytes && !readFileSync(path).includes(0);
  } catch {
    return false;
  }
}
