import { setImmediate } from 'node:timers/promises';
import type { Hit, SearchOptions } from '../api/context.ts';
import { filesMatching } from './files.ts';
import { matchingAmong } from './matching-lines.ts';
import type { Project } from './project.ts';
import { sizeIn } from './stamps.ts';
import { MOST_COLUMNS } from './walk.ts';

/** With more, or larger ones, a walk is as quick. */
const MOST_READ = { files: 400, bytes: 2 ** 19 };

/** Nothing where a search has to walk for itself. */
type Lines = Hit[] | undefined;

/**
 * Most of a search is finding and opening files. So a few listed files are read here, searches of many that are asked at
 * once share one walk, and each search picks from the lines.
 */
export class SharedLines {
  readonly #gathering = new Map<string, { queries: string[]; lines: Promise<Lines> }>();

  constructor(private readonly project: Project) {}

  async hits(query: string, options: SearchOptions): Promise<Hit[]> {
    const files = await filesMatching(this.project, options.glob ?? '**');
    const hits = (await this.hitsIn(files, query, options)) ?? (await this.#hitsOfSharedWalk(query, options));
    return hits ?? this.project.search(query, options);
  }

  async hitsIn(files: string[], query: string, options: SearchOptions): Promise<Lines> {
    const { project } = this;
    const bytes = () => files.reduce((sum, file) => sum + sizeIn(project.stampOf(file)), 0);
    if (files.length > MOST_READ.files || !(bytes() <= MOST_READ.bytes)) return undefined;
    return this.#picked(['read', files], query, options, () => linesIn(project, files));
  }

  async #hitsOfSharedWalk(query: string, options: SearchOptions): Promise<Lines> {
    const { regex, word, ignoreCase, glob } = options;
    if (!regex || word || ignoreCase) return undefined;
    return this.#picked(['walk', glob], query, options, (queries) =>
      queries.length > 1 ? this.project.search(anyOf(queries), { regex, glob }) : undefined,
    );
  }

  async #picked(
    source: unknown,
    query: string,
    options: SearchOptions,
    find: (queries: string[]) => Promise<Lines> | Lines,
  ): Promise<Lines> {
    const key = JSON.stringify(source);
    const queries: string[] = [];
    const gather = async () => {
      await setImmediate();
      this.#gathering.delete(key);
      const lines = await find(queries);
      return lines?.every(isAsInFile) ? lines : undefined;
    };
    // A faulty pattern must fail its own search alone, and a walk passes over a binary file.
    const shared = this.#gathering.get(key) ?? { queries, lines: gather().catch(() => undefined) };
    this.#gathering.set(key, shared);
    shared.queries.push(query);
    const lines = await shared.lines;
    return lines && matchingAmong(lines, query, options, this.project.root);
  }
}

/**
 * Matches each line that one of them does. It leaves out the edges of words, with which ripgrep takes thirty times as
 * long over text that is not ASCII.
 */
const anyOf = (queries: string[]): string =>
  `(?:${queries.join(')|(?:')})`.replace(/\\./gs, (escaped) => (/b/i.test(escaped) ? '(?:)' : escaped));

function linesIn(project: Project, files: string[]): Lines {
  const lines: Hit[] = [];
  for (const file of files) {
    const texts = project.textAt(file, project.stampOf(file))?.split('\n');
    if (!texts) return undefined;
    if (texts.at(-1) === '') texts.pop();
    for (const [index, text] of texts.entries()) lines.push({ file, line: index + 1, text });
  }
  return lines;
}

/** Neither cut short nor changed by decoding. A short line need not be measured. */
const isAsInFile = ({ text }: Hit): boolean =>
  (text.length < MOST_COLUMNS / 4 || Buffer.byteLength(text) < MOST_COLUMNS - 2) && !/[\r\ufffd]/.test(text);
