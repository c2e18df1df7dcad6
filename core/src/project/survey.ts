import { setImmediate, setTimeout } from 'node:timers/promises';
import { type Link, LinkFinder } from './links.ts';
import { ripgrep, sparingCoreFlag } from './ripgrep.ts';
import { isSecretFile } from './secret-files.ts';
import { digestOf, stampAt } from './stamps.ts';

/** After so many files, other calls get their turn. */
const STAMPED_AT_ONCE = 500;

export interface Listing {
  /** The files that no ignore file hides, secrets aside. */
  files: string[];
  /** The folders that could not be opened. */
  unlisted: string[];
  /** Differs when a file has come or gone. */
  listingStamp: string;
}

/** One look at all of a project's files. It is plain data, so another thread can use it. */
export interface Survey extends Listing {
  stamps: Map<string, string>;
  /** The symbolic links beside the files, ignored ones too. */
  links: Link[];
  /** Differs as well when a file has been written to, or a link has changed. */
  treeStamp: string;
}

export const NO_SURVEY: Survey = {
  files: [],
  unlisted: [],
  listingStamp: '',
  stamps: new Map(),
  links: [],
  treeStamp: '',
};

/** A listing that is under way. */
export class Lister {
  readonly listing: Promise<Listing>;
  /** The files so far, in no order. */
  readonly found: string[] = [];
  onFound = () => {};

  constructor(root: string) {
    this.listing = this.#list(root);
    // Whoever needs it is told of a failure.
    this.listing.catch(() => {});
  }

  async #list(root: string): Promise<Listing> {
    const unlisted: string[] = [];
    const onFile = (file: string) => {
      if (isSecretFile(file)) return;
      this.found.push(file);
      this.onFound();
    };
    await ripgrep(root, ['--files', '--null', sparingCoreFlag()], onFile, {
      separator: '\0',
      onUnreadable: (path) => unlisted.push(path),
    });
    const files = this.found.toSorted();
    return { files, unlisted, listingStamp: digestOf(JSON.stringify([files, unlisted.sort()])) };
  }
}

/** Files are looked at while ripgrep lists them: first those that were listed `earlier`, since files seldom come or go. */
export async function surveyOf(root: string, earlier: Listing, lister = new Lister(root)): Promise<Survey> {
  const look = new Look(root);
  let listed: Listing | undefined;
  if (earlier.files.length > 0) await setImmediate().then(() => look.at(earlier.files));
  for (let done = 0; !listed || done < lister.found.length; ) {
    const found = lister.found.slice(done);
    done += found.length;
    if (found.length > 0) await look.at(found);
    else
      listed = await Promise.race([
        lister.listing,
        new Promise<undefined>((go) => (lister.onFound = () => go(undefined))),
      ]);
  }
  // What is known of a list is kept by its identity.
  const { files, unlisted, listingStamp } = listed.listingStamp === earlier.listingStamp ? earlier : listed;
  const { stamps, links } = await look.settled(files);
  const treeStamp = digestOf(listingStamp + JSON.stringify(links) + [...stamps.values()].join());
  return { files, unlisted, listingStamp, stamps, links, treeStamp };
}

/** Stamps each file once, and reads each folder once. */
class Look {
  readonly #stamps = new Map<string, string>();
  readonly #links: LinkFinder;
  #settledAt = 0;

  constructor(private readonly root: string) {
    this.#links = new LinkFinder(root);
  }

  async at(files: string[]): Promise<void> {
    for (const file of files) {
      if (this.#stamps.has(file)) continue;
      const { stamp, unsettledMs } = stampAt(`${this.root}/${file}`);
      this.#stamps.set(file, stamp);
      this.#links.lookBeside(file);
      if (unsettledMs > 0) this.#settledAt = Math.max(this.#settledAt, Date.now() + unsettledMs);
      if (this.#stamps.size % STAMPED_AT_ONCE === 0) await setImmediate();
    }
  }

  async settled(files: string[]): Promise<Pick<Survey, 'stamps' | 'links'>> {
    const stamps = new Map(files.map((file) => [file, this.#stamps.get(file) as string]));
    const links = this.#links.around(files);
    if (this.#settledAt > Date.now()) await setTimeout(this.#settledAt - Date.now());
    return { stamps, links };
  }
}
