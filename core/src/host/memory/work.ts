/** A result that is being computed, and those that it has asked for. */
export class Work {
  isDone = false;
  readonly #asked = new Set<Work>();

  /**
   * Notes that the innermost of these waits for it, unless it is itself waiting for one of them, here or in another
   * call. Those that are done wait for nothing: a result may keep its context, and use it later.
   */
  mayBeAwaitedBy(chain: Work[]): boolean {
    const waiting = chain.filter(({ isDone }) => !isDone);
    const innermost = waiting.at(-1);
    if (this.isDone || !innermost) return true;
    const behind = new Set<Work>([this]);
    for (const work of behind) for (const asked of work.#asked) if (!asked.isDone) behind.add(asked);
    if (waiting.some((work) => behind.has(work))) return false;
    innermost.#asked.add(this);
    return true;
  }
}
