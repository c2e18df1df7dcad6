import type { Page } from '../chrome/page.ts';
import { unlessStale } from '../chrome/transport.ts';
import type { Mark } from '../page/layout/blocks.ts';

export class StaleRef extends Error {}
export class UnknownRef extends Error {}

/** The short numbers that stand for controls in a grid. None is given twice until `restart`. */
export class RefBook {
  #issued = 0;
  readonly #numbers = new Map<string, number>();
  readonly #frames = new WeakMap<object, string[]>();
  readonly #marks = new Map<number, Mark>();

  /** A row that now shows another record gets new numbers, so that an old one cannot reach the wrong record. */
  numberOf(mark: Mark): number {
    let number = this.#numbers.get(mark.ref);
    if (number === undefined || this.#marks.get(number)?.record !== mark.record) {
      this.#marks.delete(number ?? 0);
      number = ++this.#issued;
    }
    this.#numbers.set(mark.ref, number);
    this.#marks.set(number, mark);
    return number;
  }

  /** Notes which documents a tab has now, and drops the controls of those that have gone. */
  noteFrames({ transport: { journal } }: Page, frames: string[]): void {
    const gone = this.#frames.get(journal)?.filter((frame) => !frames.includes(frame)) ?? [];
    this.#frames.set(journal, frames);
    for (const [ref, number] of gone.length > 0 ? this.#numbers : []) {
      if (!gone.includes(ref.split(':')[0] ?? '')) continue;
      this.#numbers.delete(ref);
      this.#marks.delete(number);
    }
  }

  /** For a caller who has asked for a new page, and so holds no ref that it means to use. */
  restart(): void {
    this.#issued = 0;
    this.#numbers.clear();
    this.#marks.clear();
  }

  hasIssued(number: number): boolean {
    return number >= 1 && number <= this.#issued;
  }

  numberFor(ref: string): number | undefined {
    return this.#numbers.get(ref);
  }

  /** The control, provided that it is still there and still means the same. */
  async resolve(page: Page, number: number): Promise<Mark> {
    if (!this.hasIssued(number)) throw new UnknownRef(`There is no ref ${number}. Use one that the grid shows.`);
    const mark = this.#marks.get(number);
    if (mark && (await page.on('record', mark.ref).catch(unlessStale)) === mark.record) return mark;
    throw new StaleRef(
      `Ref ${number} is stale: its element is gone, or shows something else now. Read the grid again.`,
    );
  }
}

const books = new WeakMap<object, RefBook>();

/** The book of a page's tab. */
export function refBookOf({ transport: { journal } }: Page): RefBook {
  const book = books.get(journal) ?? new RefBook();
  books.set(journal, book);
  return book;
}

/** Lets the tabs of one session number their controls together. */
export function shareRefBook({ transport: { journal } }: Page, book: RefBook): void {
  books.set(journal, book);
}
