import { resolve } from 'node:path';
import type { Hit, SearchOptions } from '../api/context.ts';
import { remember } from './remember.ts';
import { stampAt } from './stamps.ts';
import { type Lister, NO_SURVEY, type Survey, surveyOf } from './survey.ts';
import { readListed } from './text.ts';
import { walk } from './walk.ts';

/** Opening a file takes longer than reading this much, so such a text is kept. */
const SHORT_TEXT = 8000;

/** What was made of one version of a file, by the function that made it. */
interface MadeOfFile {
  stamp: string;
  text?: string;
  results: WeakMap<object, Promise<unknown>>;
  /** Those that no one had to wait for. */
  values: WeakMap<object, unknown>;
}

/** The project's files as of the last `refresh`, and what was made of single files. */
export class Project {
  survey = NO_SURVEY;
  /** The files and folders that could not be opened, by the listing or by a search since. */
  readonly unreadable = new Set<string>();
  /** Counts the refreshes that found a change. */
  generation = 0;
  /** When each file last came or changed, the first listing aside. */
  readonly #changedIn = new Map<string, number>();
  readonly #perFile = new Map<string, MadeOfFile>();

  constructor(readonly root: string) {}

  /** In the files as they are now. */
  search(query: string, options: SearchOptions = {}): Promise<Hit[]> {
    return walk(this.root, query, options, this.unreadable);
  }

  get files(): string[] {
    return this.survey.files;
  }

  /** It goes on from a listing that has begun, and adds nothing to a survey that another thread has taken. */
  async refresh(begun?: Survey | Lister): Promise<void> {
    const survey = begun && 'stamps' in begun ? begun : await surveyOf(this.root, this.survey, begun);
    const { stamps, unlisted, treeStamp } = survey;
    if (treeStamp === this.survey.treeStamp) return;
    if (++this.generation > 1) {
      for (const [file, stamp] of stamps)
        if (this.survey.stamps.get(file) !== stamp) this.#changedIn.set(file, this.generation);
      for (const file of this.#changedIn.keys()) if (!stamps.has(file)) this.#changedIn.delete(file);
    }
    this.survey = survey;
    this.unreadable.clear();
    for (const path of unlisted) this.unreadable.add(path);
    for (const [file, { stamp }] of this.#perFile) {
      if (this.stampOf(file) !== stamp) this.#perFile.delete(file);
    }
  }

  /** The listed files that are new or have been written to. */
  changedSince(generation: number): string[] {
    return [...this.#changedIn].flatMap(([file, when]) => (when > generation ? file : []));
  }

  isListed(file: string): boolean {
    return this.survey.stamps.has(file);
  }

  /** As of the last `refresh`; for a path that is ignored or missing, as of now. */
  stampOf(path: string): string {
    return this.survey.stamps.get(path) ?? stampAt(resolve(this.root, path)).stamp;
  }

  /** A listed file's text as of that stamp, unless it can no longer be had. */
  textAt(file: string, stamp: string): string | undefined {
    const made = this.madeOf(file, stamp);
    const text = made.text ?? readListed(this.root, file, stamp);
    if (text !== undefined && text.length <= SHORT_TEXT) made.text = text;
    return text;
  }

  /** Keeps a result until that file changes. A failure is not kept. */
  perFile<Result>(
    file: string,
    key: object,
    compute: () => Promise<Result> | Result,
    stamp = stampAt(resolve(this.root, file)).stamp,
  ): Promise<Result> {
    return remember(this.madeOf(file, stamp).results, key, compute);
  }

  madeOf(file: string, stamp: string): MadeOfFile {
    const known = this.#perFile.get(file);
    if (known?.stamp === stamp) return known;
    const made: MadeOfFile = { stamp, results: new WeakMap(), values: new WeakMap() };
    this.#perFile.set(file, made);
    return made;
  }

  forget(file: string, key: object): void {
    this.#perFile.get(file)?.results.delete(key);
  }
}
