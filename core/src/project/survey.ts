import { setImmediate, setTimeout } from 'node:timers/promises';
import { type Link, linksAround } from './links.ts';
import { ripgrep } from './ripgrep.ts';
import { isSecretFile } from './secret-files.ts';
import { digestOf, stampAt } from './stamps.ts';

/** After so many files, other calls get their turn. */
const STAMPED_AT_ONCE = 500;

/** One look at all of a project's files. It is plain data, so another thread can use it. */
export interface Survey {
  files: string[];
  stamps: Map<string, string>;
  links: Link[];
  /** The folders that could not be opened. */
  unlisted: string[];
  listingStamp: string;
  treeStamp: string;
}

/** Files seldom come or go, so those that were listed `earlier` are looked at while ripgrep lists them again. */
export async function surveyOf(root: string, earlier: string[] = []): Promise<Survey> {
  const [{ files, unlisted }, ofEarlier] = await Promise.all([
    list(root),
    earlier.length > 0 && setImmediate().then(() => lookAt(root, earlier)),
  ]);
  const isSame = files.length === earlier.length && files.every((file, index) => file === earlier[index]);
  const { stamps, links } = (isSame && ofEarlier) || (await lookAt(root, files));
  const listingStamp = digestOf(JSON.stringify([files, links, unlisted]));
  const treeStamp = digestOf(listingStamp + [...stamps.values()].join());
  return { files, stamps, links, unlisted, listingStamp, treeStamp };
}

async function list(root: string): Promise<Pick<Survey, 'files' | 'unlisted'>> {
  const files: string[] = [];
  const unlisted: string[] = [];
  await ripgrep(root, ['--files', '--null'], (file) => isSecretFile(file) || files.push(file), {
    separator: '\0',
    onUnreadable: (path) => unlisted.push(path),
  });
  return { files: files.sort(), unlisted: unlisted.sort() };
}

const lookAt = async (root: string, files: string[]): Promise<Pick<Survey, 'stamps' | 'links'>> => ({
  stamps: await stampAll(root, files),
  links: linksAround(root, files),
});

async function stampAll(root: string, files: string[]): Promise<Map<string, string>> {
  const stamps = new Map<string, string>();
  let wait = 0;
  for (const file of files) {
    const { stamp, unsettledMs } = stampAt(`${root}/${file}`);
    stamps.set(file, stamp);
    wait = Math.max(wait, unsettledMs);
    if (stamps.size % STAMPED_AT_ONCE === 0) await setImmediate();
  }
  if (wait > 0) await setTimeout(wait);
  return stamps;
}
