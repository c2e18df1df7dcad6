import { setImmediate, setTimeout } from 'node:timers/promises';
import { type Link, linksAround } from './links.ts';
import { ripgrep } from './ripgrep.ts';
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

/** Files seldom come or go, so those that were listed `earlier` are looked at while ripgrep lists them again. */
export async function surveyOf(root: string, earlier: Listing, listing = listingOf(root)): Promise<Survey> {
  const [listed, ofEarlier] = await Promise.all([
    listing,
    earlier.files.length > 0 && setImmediate().then(() => lookAt(root, earlier.files)),
  ]);
  const isSame = listed.listingStamp === earlier.listingStamp;
  // What is known of a list is kept by its identity.
  const { files, unlisted, listingStamp } = isSame ? earlier : listed;
  const { stamps, links } = (isSame && ofEarlier) || (await lookAt(root, files));
  const treeStamp = digestOf(listingStamp + JSON.stringify(links) + [...stamps.values()].join());
  return { files, unlisted, listingStamp, stamps, links, treeStamp };
}

export async function listingOf(root: string): Promise<Listing> {
  const files: string[] = [];
  const unlisted: string[] = [];
  await ripgrep(root, ['--files', '--null'], (file) => isSecretFile(file) || files.push(file), {
    separator: '\0',
    onUnreadable: (path) => unlisted.push(path),
  });
  return { files, unlisted, listingStamp: digestOf(JSON.stringify([files.sort(), unlisted.sort()])) };
}

async function lookAt(root: string, files: string[]): Promise<Pick<Survey, 'stamps' | 'links'>> {
  const stamps = new Map<string, string>();
  let settledAt = 0;
  for (const file of files) {
    const { stamp, unsettledMs } = stampAt(`${root}/${file}`);
    stamps.set(file, stamp);
    if (unsettledMs > 0) settledAt = Math.max(settledAt, Date.now() + unsettledMs);
    if (stamps.size % STAMPED_AT_ONCE === 0) await setImmediate();
  }
  const links = linksAround(root, files);
  if (settledAt > Date.now()) await setTimeout(settledAt - Date.now());
  return { stamps, links };
}
