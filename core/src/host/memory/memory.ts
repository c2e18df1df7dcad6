import { remember } from '../../project/remember.ts';
import { Work } from './work.ts';

/** What the project answered to a question. While the cheap `stamp` stays, the question need not be asked again. */
export interface Reading {
  stamp: string;
  digest: string;
}

/** In place of a digest that is not written to disk. */
export const WITHHELD = '';

/** All that a result was made from. A question is a `Question` as JSON. */
export interface Inputs {
  readings: Map<string, Reading>;
  /** It used something besides, such as a program or the disk itself, so it is not kept beyond this process. */
  isLoose: boolean;
  /** It was built on a failure, or on two versions of one file, so it is not kept beyond this call. */
  isSpoiled: boolean;
  /** What each answer that uses it must say of the providers that failed. */
  failures: Set<string>;
}

/**
 * One plugin's results, and all that it has read. They are dropped together: results share objects that load further
 * files on demand, so no read belongs to one result alone.
 */
export class Memory implements Inputs {
  readonly readings = new Map<string, Reading>();
  isLoose = false;
  isSpoiled = false;
  readonly failures = new Set<string>();
  /** In the analysis thread: one of its results was made without something that only the main thread has. */
  needsMainThread = false;
  /** How many results the analysis thread still owes it. What those have read is not known here yet. */
  awaited = 0;
  /** Those whose facts or readings it has used. */
  readonly sources = new Set<Memory>();
  /** Those whose facts one of its providers is waiting for, or has used with all that they rest on. */
  readonly #lenders: Memory[] = [];
  readonly #results = new Map<unknown, Promise<unknown>>();
  readonly #work = new Map<unknown, Work>();

  has(key: unknown): boolean {
    return this.#results.has(key);
  }

  /** The work on that result: what is under way or done, else what the next `keep` starts. */
  workOn(key: unknown): Work {
    const work = (this.has(key) && this.#work.get(key)) || new Work();
    this.#work.set(key, work);
    return work;
  }

  keep<Result>(key: unknown, compute: () => Promise<Result> | Result): Promise<Result> {
    return remember(this.#results, key, compute);
  }

  record(question: string, reading: Reading): void {
    const earlier = this.readings.get(question);
    const isComparable = earlier?.digest !== WITHHELD && reading.digest !== WITHHELD;
    if (earlier && (isComparable ? earlier.digest !== reading.digest : earlier.stamp !== reading.stamp))
      this.isSpoiled = true;
    else if (!earlier || earlier.digest === WITHHELD) this.readings.set(question, reading);
  }

  /** Takes on the inputs of a result that was computed elsewhere. */
  adopt({ readings, isLoose, isSpoiled, failures }: Inputs): void {
    for (const [question, reading] of readings) this.record(question, reading);
    this.isLoose ||= isLoose;
    this.isSpoiled ||= isSpoiled;
    for (const failure of failures) this.failures.add(failure);
  }

  /** Gets a result of the lender. Where that knows its own inputs, the lender's other readings do not count here. */
  async borrow<Result>(lender: Memory, ask: () => Promise<Result>, inputsOf: (result: Result) => Inputs | undefined) {
    this.#lenders.push(lender);
    const result = await ask();
    const inputs = inputsOf(result);
    if (!inputs || inputs.isSpoiled || inputs.isLoose) return result;
    this.adopt(inputs);
    this.#lenders.splice(this.#lenders.indexOf(lender), 1);
    return result;
  }

  /** Itself and its sources, direct or not. */
  lineage(): Memory[] {
    const found = new Set<Memory>([this]);
    for (const memory of found) for (const source of [...memory.sources, ...memory.#lenders]) found.add(source);
    return [...found];
  }

  allInputs(): Inputs {
    const all = new Memory();
    for (const memory of this.lineage()) all.adopt(memory);
    return { readings: all.readings, isLoose: all.isLoose, isSpoiled: all.isSpoiled, failures: all.failures };
  }
}
