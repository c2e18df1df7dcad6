/** All that reads a tree recurses, so a deeper one would overflow the stack, at a depth that differs from run to run. */
export const MOST_LEVELS = 1000;

export const nestedTooDeeply = (subject: string): Error =>
  new Error(`${subject} is nested too deeply to analyse; the limit is ${MOST_LEVELS} levels.`);

/** Measures a tree while a parser builds it, and refuses one that is too deep. */
export class Nesting {
  level = 0;
  /** The level of the deepest leaf of the node that is being read. */
  private deepest = 0;

  constructor(private readonly file: string) {}

  /** Starts a child. The result is for `leave`. */
  enter(): number {
    const { deepest } = this;
    this.deepest = this.level++;
    this.wrap();
    return deepest;
  }

  leave(deepestBefore: number): void {
    this.level--;
    if (deepestBefore > this.deepest) this.deepest = deepestBefore;
  }

  /** What was read since `enter` goes down a level, as `a + b` does in `a + b + c`. */
  wrap(): void {
    if (++this.deepest > MOST_LEVELS) throw nestedTooDeeply(this.file);
  }
}
