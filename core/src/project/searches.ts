import type { Hit, SearchOptions } from '../api/context.ts';
import { globMatcher } from './globs.ts';
import type { Project } from './project.ts';
import { SharedLines } from './shared-lines.ts';
import { inOrder } from './walk.ts';

const MOST_SEARCHES = 100;
const MOST_HITS = 20_000;

/** Searches as of the last `refresh`. One that is repeated looks only into the files that have changed since. */
export class Searches {
  readonly #earlier = new Map<string, { generation: number; hits: Hit[] }>();
  readonly #lines: SharedLines;

  constructor(private readonly project: Project) {
    this.#lines = new SharedLines(project);
  }

  async hits(query: string, options: SearchOptions): Promise<Hit[]> {
    const { project } = this;
    const { generation } = project;
    if (generation === 0) return project.search(query, options);
    const key = JSON.stringify([query, options]);
    const hits = (await this.#updated(key, query, options)) ?? (await this.#lines.hits(query, options));
    this.#earlier.delete(key);
    // Only a walk finds again that a file cannot be opened.
    if (hits.length <= MOST_HITS && project.unreadable.size === 0) this.#earlier.set(key, { generation, hits });
    for (const oldest of [...this.#earlier.keys()].slice(0, -MOST_SEARCHES)) this.#earlier.delete(oldest);
    return hits.map((hit) => ({ ...hit }));
  }

  async #updated(key: string, query: string, options: SearchOptions): Promise<Hit[] | undefined> {
    const { project } = this;
    const earlier = this.#earlier.get(key);
    if (!earlier) return undefined;
    const wanted = await globMatcher(options.glob ?? '**');
    const changed = project.changedSince(earlier.generation).filter((file) => wanted(file));
    const kept = earlier.hits.filter(({ file }) => project.isListed(file) && !changed.includes(file));
    const found = changed.length > 0 ? await this.#lines.hitsIn(changed, query, options) : [];
    return found && inOrder(kept.concat(found));
  }
}
