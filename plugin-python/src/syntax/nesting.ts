/** All that reads a tree recurses, so a deeper one would overflow the stack. */
const MOST_LEVELS = 1000;

/** Measures a tree while it is built, and refuses one that is too deep. */
export class Nesting {
  readonly file: string;
  level = 0;
  /** The level of the deepest leaf of the node that is being read. */
  private deepest = 0;

  constructor(file: string) {
    this.file = file;
  }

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
    if (++this.deepest > MOST_LEVELS)
      throw new Error(`${this.file} is nested too deeply to analyse; the limit is ${MOST_LEVELS} levels.`);
  }
}
