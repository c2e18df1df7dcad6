import type { Lister, Survey } from '../../project/survey.ts';
import type { Host } from '../host.ts';
import type { LoadedPlugin } from '../load-plugins.ts';
import { Memory } from './memory.ts';
import { codeOf, type PluginCode } from './plugin-code.ts';
import { Witness } from './witness.ts';

/** A time that the threads of one process agree on. */
export const now = (): bigint => process.hrtime.bigint();

/**
 * What is `aside`, such as a booted app, uses the environment. A `connection` may, and rests on .env. Kept apart, they
 * leave the plugin's other results pure.
 */
export type Shelf = 'usual' | 'aside' | 'connection';

/** The memory of each plugin, and the host's own. */
export class Memories {
  readonly witness: Witness;
  /** Known from the first `refresh` on. */
  code = new Map<LoadedPlugin, PluginCode>();
  readonly #shelves = {
    usual: new Map<LoadedPlugin | undefined, Memory>(),
    aside: new Map<LoadedPlugin | undefined, Memory>(),
    connection: new Map<LoadedPlugin | undefined, Memory>(),
  };
  #latest = { startedAt: -1n, done: Promise.resolve() };

  constructor(private readonly host: Host) {
    this.witness = new Witness(host);
  }

  of(owner: LoadedPlugin | undefined, shelf: Shelf = 'usual'): Memory {
    let memory = this.#shelves[shelf].get(owner);
    if (!memory) {
      memory = new Memory();
      if (shelf === 'aside' || (owner && !this.code.get(owner)?.isPure)) this.loosen(memory);
      this.#shelves[shelf].set(owner, memory);
    }
    return memory;
  }

  /** For inputs that cannot be known: the results then last until any file changes. */
  loosen(memory: Memory): void {
    memory.isLoose = true;
    this.witness.dependOn(memory, 'tree');
  }

  /**
   * Drops whatever rests on something that had changed by then. Calls that come together share one look. `begun` is a
   * look that began no earlier than `asOf`.
   */
  refresh(asOf: bigint, begun?: Survey | Lister): Promise<void> {
    const latest = this.#latest;
    if (latest.startedAt < asOf) {
      const done = latest.done.catch(() => {}).then(() => this.#dropOutdated(begun));
      this.#latest = { startedAt: begun ? asOf : now(), done };
    }
    return this.#latest.done;
  }

  async #dropOutdated(begun?: Survey | Lister): Promise<void> {
    await Promise.all([this.host.project.refresh(begun), this.readCode()]);
    const shelves = Object.values(this.#shelves);
    const kept = shelves.flatMap((shelf) => [...shelf.values()]);
    // Sources come first: once one has changed, those that used it need no look.
    for (const memory of new Set(kept.flatMap((one) => one.lineage().reverse()))) {
      memory.isSpoiled ||= memory.lineage().some(({ isSpoiled, awaited }) => isSpoiled || awaited > 0);
      if (!memory.isSpoiled && (await this.witness.confirm(memory)) === 'changed') memory.isSpoiled = true;
    }
    for (const shelf of shelves) {
      for (const [owner, memory] of shelf) {
        memory.isSpoiled ||= memory.lineage().some(({ isSpoiled }) => isSpoiled);
        if (memory.isSpoiled) shelf.delete(owner);
      }
    }
  }

  async readCode(): Promise<void> {
    if (this.code.size > 0) return;
    this.code = new Map(
      await Promise.all(this.host.plugins.map(async (owner) => [owner, await codeOf(owner)] as const)),
    );
  }
}
