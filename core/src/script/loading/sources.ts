import type { Source } from '../syntax/source.ts';

interface Kept {
  setting: string;
  /** What each file that was looked up was. A `Source` stands for one version of its file. */
  seen: Map<string, Source | undefined>;
  result: unknown;
}

const keptFor = new WeakMap<Source, Kept>();

/** The files that machines know. It notes which ones a run looks up, so that its result can outlast edits to the others. */
export class Sources extends Map<string, Source> {
  #seen?: Kept['seen'];

  override get(file: string): Source | undefined {
    const source = super.get(file);
    this.#seen?.set(file, source);
    return source;
  }

  override has(file: string): boolean {
    return this.get(file) !== undefined;
  }

  /** A run that goes through them all is not kept. */
  override values() {
    this.#seen = undefined;
    return super.values();
  }

  /** What `run` gave for this file before, if `setting` and all that it looked up are the same. */
  keep<Result>(file: string, setting: string, run: () => Result): Result {
    const source = super.get(file);
    const kept = source && keptFor.get(source);
    if (kept?.setting === setting && [...kept.seen].every(([other, was]) => super.get(other) === was))
      return kept.result as Result;
    this.#seen = new Map();
    try {
      const result = run();
      if (source && this.#seen) keptFor.set(source, { setting, seen: this.#seen, result });
      return result;
    } finally {
      this.#seen = undefined;
    }
  }
}
