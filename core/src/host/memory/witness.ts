import { resolve } from 'node:path';
import type { DotenvDialect, Files, Hit, SearchOptions } from '../../api/context.ts';
import { messageOf } from '../../api/errors.ts';
import { createFiles, filesMatching } from '../../project/files.ts';
import type { Project } from '../../project/project.ts';
import { remember } from '../../project/remember.ts';
import { admit } from '../../project/sandbox.ts';
import { Searches } from '../../project/searches.ts';
import { isSecretFile } from '../../project/secret-files.ts';
import { digestOf, settledStamp, stampAt } from '../../project/stamps.ts';
import type { Listing } from '../../project/survey.ts';
import { readText } from '../../project/text.ts';
import type { Host } from '../host.ts';
import { describeUnused, unusedPacks } from '../installed-packs.ts';
import type { Inputs, Memory, Reading } from './memory.ts';

/** What can be asked of the project, and so asked again. */
export type Question =
  | ['read' | 'exists', string]
  | ['dotenv', string, DotenvDialect?]
  | ['list', string]
  | ['tail', string, { bytes?: number; from?: number }]
  | ['glob', string | string[]]
  | ['search', string, SearchOptions]
  | ['flows' | 'unused packs' | 'unread links' | 'listing' | 'tree'];

export interface Outcome extends Reading {
  answer?: unknown;
  failure?: { error: unknown };
}

/** The stamp of a reading that must be taken again before it is trusted. */
export const UNSTAMPED = '';
const OF_TEXT = '["read","';
const SLOW_TO_ASK = '["search"';
const OF_PATH_OR_LISTING = /^\["(read|exists|dotenv|glob)"/;

/** The system's own errors, such as too many open files, may pass. */
const failed = (error: unknown, stamp: string): Outcome => ({
  failure: { error },
  stamp: Object(error).code === undefined ? stamp : UNSTAMPED,
  digest: `!${digestOf(messageOf(error))}`,
});

/** Puts questions to the project, and later tells whether the answers still hold. */
export class Witness {
  /** The question, stamp and digest of the last reading that no longer held. */
  lastOutdated?: [string, string, string];
  readonly #files: Files;
  readonly #searches: Searches;
  #searched = { treeStamp: '', stamps: new Map<string, Promise<string>>() };

  private readonly project: Project;

  constructor(private readonly host: Host) {
    this.project = host.project;
    this.#files = createFiles(host.project, async () => {});
    this.#searches = new Searches(host.project);
  }

  /** `isRefreshed` says that the project's listing is as recent as the answer has to be. */
  async ask(question: Question, isRefreshed: boolean): Promise<Outcome> {
    const [method, subject] = question;
    const isOfPath = method === 'read' || method === 'exists' || method === 'dotenv';
    const stamp = await (isOfPath ? settledStamp(this.project.root, subject) : this.#stampOf(question));
    try {
      const answer = await this.#answer(question, isRefreshed);
      // A file that came and went between two listings leaves no trace in any stamp.
      const isPassing = method === 'search' && (answer as Hit[]).some(({ file }) => !this.project.isListed(file));
      const digest = digestOf(typeof answer === 'string' ? answer : JSON.stringify(answer));
      return { answer, stamp: isPassing ? UNSTAMPED : stamp, digest };
    } catch (error) {
      return failed(error, isOfPath ? stamp : UNSTAMPED);
    }
  }

  /** As `ask` for a file's text, with no wait. `isListed` says that a listing as recent as the answer gave the stamp. */
  read(file: string, stamp: string, isListed: boolean): Outcome {
    const { root } = this.project;
    try {
      const answer = (isListed ? this.project.textAt(file, stamp) : undefined) ?? readText(admit(root, file));
      return { answer, stamp, digest: digestOf(answer) };
    } catch (error) {
      return failed(error, stamp);
    }
  }

  /** Gives the answer, or throws its error, and records it in the memory that is current by then. */
  async tell<Answer>(memory: () => Memory, question: Question, isRefreshed = false): Promise<Answer> {
    const { answer, failure, stamp, digest } = await this.ask(question, isRefreshed);
    memory().record(JSON.stringify(question), { stamp, digest });
    if (failure) throw failure.error;
    return answer as Answer;
  }

  dependOn(memory: Memory, what: 'listing' | 'tree'): void {
    const stamp = what === 'tree' ? this.project.survey.treeStamp : this.project.survey.listingStamp;
    memory.record(JSON.stringify([what]), { stamp, digest: digestOf(stamp) });
  }

  /** Whether every answer is the same now. Those that had to be asked again get their new stamps. */
  async confirm({ readings, isLoose }: Inputs): Promise<'untouched' | 'touched' | 'changed'> {
    let isTouched = false;
    const holds = async (text: string, { stamp, digest }: Reading): Promise<boolean> => {
      const question: Question = JSON.parse(text);
      if (stamp !== UNSTAMPED && (await this.#isCurrent(stamp, question))) return true;
      // It may have opened that path by itself, and of a secret file the answer is always no.
      if (question[0] === 'exists' && (isLoose || isSecretFile(question[1]))) return false;
      const now = await this.ask(question, true);
      if (now.digest !== digest) {
        this.lastOutdated = [text, stamp, digest];
        return false;
      }
      isTouched ||= now.stamp !== stamp;
      readings.set(text, { stamp: now.stamp, digest });
      return true;
    };
    const { stamps } = this.project.survey;
    const files: [string, Reading][] = [];
    const others: typeof files = [];
    const slow: typeof files = [];
    for (const entry of readings) {
      const [text, { stamp }] = entry;
      if (!text.startsWith(OF_TEXT)) (text.startsWith(SLOW_TO_ASK) ? slow : others).push(entry);
      else if (text.includes('\\') || stamps.get(text.slice(OF_TEXT.length, -'"]'.length)) !== stamp) files.push(entry);
    }
    // An edited file is the likeliest change, and the quickest to see.
    for (const entry of [...files, ...others]) if (!(await holds(...entry))) return 'changed';
    if ((await Promise.all(slow.map((entry) => holds(...entry)))).includes(false)) return 'changed';
    return isTouched ? 'touched' : 'untouched';
  }

  /** Most answers of one pack rest on a few files and on globs. To see that those stand, no other file need be stamped. */
  async standsByListing({ readings }: Inputs, listing: Promise<Listing>): Promise<boolean> {
    for (const text of readings.keys()) if (!OF_PATH_OR_LISTING.test(text)) return false;
    for (const [text, { stamp }] of readings) {
      const [method, path] = JSON.parse(text);
      const now = method === 'glob' ? (await listing).listingStamp : stampAt(resolve(this.project.root, path)).stamp;
      if (now !== stamp) return false;
    }
    return true;
  }

  async #answer(question: Question, isRefreshed: boolean): Promise<unknown> {
    switch (question[0]) {
      case 'read':
      case 'exists':
        return this.#files[question[0]](question[1]);
      case 'dotenv':
        return this.#files.dotenv(question[1], question[2]);
      case 'list':
        return this.#files.list(question[1]);
      case 'tail':
        return this.#files.tail(question[1], question[2]);
      case 'glob':
        return this.#files.glob(question[1]);
      case 'search':
        return isRefreshed
          ? this.#searches.hits(question[1], question[2])
          : this.#files.search(question[1], question[2]);
      case 'flows':
        return (await import('../flow-files/saved.ts')).savedFlows(this.host.settings);
      case 'unused packs':
        return describeUnused(unusedPacks(this.host));
      case 'unread links':
        return (await import('../unread/links.ts')).unreadLinks(this.project);
      default:
        return this.#stampOf(question);
    }
  }

  /** A search's stamp is the whole tree's, which is free to compare, and then that of the files that it covers. */
  async #isCurrent(stamp: string, question: Question): Promise<boolean> {
    if (question[0] !== 'search') return stamp === (await this.#stampOf(question));
    const [ofTree, ofCovered] = stamp.split(' ');
    return ofTree === this.project.survey.treeStamp || ofCovered === (await this.#stampOf(question)).split(' ')[1];
  }

  #stampOf(question: Question): Promise<string> | string {
    switch (question[0]) {
      case 'read':
      case 'exists':
      case 'dotenv':
        return this.project.stampOf(question[1]);
      case 'search':
        return this.#stampOfAll(question[2].glob ?? '**');
      case 'list':
      case 'tail':
      case 'flows':
      case 'unused packs':
        return UNSTAMPED;
      case 'unread links':
      case 'tree':
        return this.project.survey.treeStamp;
      default:
        return this.project.survey.listingStamp;
    }
  }

  #stampOfAll(glob: string | string[]): Promise<string> {
    const { project } = this;
    const { treeStamp } = project.survey;
    if (this.#searched.treeStamp !== treeStamp) this.#searched = { treeStamp, stamps: new Map() };
    return remember(this.#searched.stamps, JSON.stringify(glob), async () => {
      const covered = await filesMatching(project, glob);
      return `${treeStamp} ${digestOf(covered.map((file) => file + project.stampOf(file)).join())}`;
    });
  }
}
