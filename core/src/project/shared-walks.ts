import { setImmediate } from 'node:timers/promises';
import type { Hit, SearchOptions } from '../api/context.ts';
import { MOST_COLUMNS, searchLines } from './files.ts';
import type { Project } from './project.ts';
import { ripgrep } from './ripgrep.ts';

/** With fewer, a walk for each is as quick. */
const FEWEST_SHARING = 4;

/** Most of a search is opening files. Those that are asked at once share one walk, and each picks from the lines that it finds. */
export class SharedWalks {
  readonly #gathering = new Map<string, { queries: string[]; lines: Promise<Hit[] | undefined> }>();

  constructor(private readonly project: Project) {}

  /** `only` is for a search that has run before, and so has a sound pattern. */
  async hits(query: string, options: SearchOptions, only?: string[]): Promise<Hit[]> {
    const { regex, word, ignoreCase, firstOnly, glob } = options;
    const lines = regex && !word && !ignoreCase && (await this.#linesOfAll(query, glob, only));
    if (!lines) return searchLines(this.project, query, options, only);
    if (only && lines.length === 0) return [];
    const hits = await matchingAmong(lines, query, this.project.root);
    return firstOnly ? hits.filter(({ file }, index) => file !== hits[index - 1]?.file) : hits;
  }

  #linesOfAll(query: string, glob: SearchOptions['glob'], only?: string[]): Promise<Hit[] | undefined> {
    const key = JSON.stringify([glob, only]);
    const queries: string[] = [];
    const walk = async () => {
      await setImmediate();
      this.#gathering.delete(key);
      if (queries.length < FEWEST_SHARING) return undefined;
      const any = queries.map((one) => `(?:${one})`).join('|');
      // A faulty pattern must fail its own search alone.
      const lines = await searchLines(this.project, any, { regex: true, glob }, only).catch(() => undefined);
      return lines?.every(isAsInFile) ? lines : undefined;
    };
    const shared = this.#gathering.get(key) ?? { queries, lines: walk() };
    this.#gathering.set(key, shared);
    shared.queries.push(query);
    return shared.lines;
  }
}

/** Neither cut short nor changed by decoding. */
const isAsInFile = ({ text }: Hit): boolean => Buffer.byteLength(text) < MOST_COLUMNS && !text.includes('\ufffd');

/** ripgrep judges here too, since JavaScript reads some patterns otherwise. */
async function matchingAmong(lines: Hit[], query: string, root: string): Promise<Hit[]> {
  const hits: Hit[] = [];
  const onRecord = (record: string) => {
    const hit = lines[Number.parseInt(record, 10) - 1];
    if (hit) hits.push(hit);
  };
  const input = lines.map(({ text }) => `${text}\n`).join('');
  await ripgrep(root, ['--line-number', '--crlf', '--encoding=none', '--regexp', query, '-'], onRecord, { input });
  return hits;
}
