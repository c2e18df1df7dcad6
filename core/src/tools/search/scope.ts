import { existsSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { count } from '../../api/answers.ts';
import type { Call } from '../../host/call.ts';
import { revealedFiles } from '../../host/secrets.ts';
import { isIn } from '../../project/folders.ts';
import { describeLink, LinkFinder, withoutIgnored } from '../../project/links.ts';
import { type RipgrepOptions, ripgrep, SIZE_LIMIT_FLAG } from '../../project/ripgrep.ts';
import { admit, confine, relativeInside } from '../../project/sandbox.ts';
import { isSecretFile } from '../../project/secret-files.ts';
import { MAX_FILE_MEGABYTES, readText } from '../../project/text.ts';
import { missingPath } from './missing-path.ts';

/** A first byte that nothing continues, or a continuation of nothing. */
const NOT_UTF8 = String.raw`(?-u)[\xC0-\xFF](?:[^\x80-\xBF]|$)|(?:^|[\x01-\x7F])[\x80-\xBF]`;

/** The files that one call looks at: its `path` and the manifest's `search`, less the secret ones. */
export class Scope {
  readonly #tooLarge = new Set<string>();
  readonly #unreadable = new Set<string>();

  constructor(
    readonly call: Call,
    /** Real paths, from the root. */
    private readonly starts: string[],
    private readonly wanted: (file: string) => boolean,
    /** To follow "No hits", such as " in app/". */
    readonly label = '',
    private readonly flags: string[] = [],
  ) {}

  includes(file: string): boolean {
    return this.wanted(file) && (!isSecretFile(file) || revealedFiles(this.call.host.settings).includes(file));
  }

  /** The same scope, cut down to files that were found in it. */
  only(files: string[]): Scope {
    return new Scope(this.call, files, () => true);
  }

  /** Runs ripgrep here. Its records may name files that `includes` refuses. */
  async ripgrep(args: string[], onRecord: (record: string) => void, options: RipgrepOptions = {}): Promise<void> {
    const onTooLarge = (file: string) => this.includes(file) && this.#tooLarge.add(file);
    await ripgrep(this.call.host.settings.root, [...this.flags, ...args, ...pathArguments(this.starts)], onRecord, {
      signal: this.call.signal,
      onUnreadable: (path) => this.#mayHold(path) && this.#unreadable.add(path),
      ...(args.includes(SIZE_LIMIT_FLAG) && { onTooLarge }),
      ...options,
    });
  }

  /** The files that ripgrep lists, given `--files` or `--files-with-matches`. */
  async list(args: string[]): Promise<string[]> {
    const files: string[] = [];
    await this.ripgrep([...args, '--null'], (file) => this.includes(file) && files.push(file), { separator: '\0' });
    return files;
  }

  /** Tells the agent, under the answer, of what was not searched. */
  notePassedOver(): void {
    const { notes } = this.call;
    const { size } = this.#tooLarge;
    if (size > 0)
      notes.add(`Passed over ${count(size, 'file')} over ${MAX_FILE_MEGABYTES} MB: ${firstFew(this.#tooLarge)}`);
    if (this.#unreadable.size > 0) notes.add(`not read: ${firstFew(this.#unreadable)} (cannot be opened)`);
  }

  /** Names the links whose targets were not searched under their own names. It takes a walk of its own. */
  async noteLinks(): Promise<void> {
    const { root } = this.call.host.settings;
    const files: string[] = [];
    await this.ripgrep(['--files', '--null'], (file) => files.push(file), { separator: '\0' });
    const isSearched = (target: string) => isSecretFile(target) || files.some((file) => isIn(target, file));
    const links = new LinkFinder(root)
      .around(files)
      .filter(
        ({ path, isFolder, target }) =>
          this.starts.some((start) => isIn(start, path)) &&
          (isFolder || this.includes(path)) &&
          !(target && isSearched(target)),
      );
    const unseen = await withoutIgnored(root, links);
    if (unseen.length > 0) this.call.notes.add(`not read: ${firstFew(new Set(unseen.map(describeLink)))}`);
  }

  /** Names the files in which a letter beyond ASCII cannot be found. It ignores the query, which may be a guess at a secret. */
  async noteOtherEncodings(): Promise<void> {
    const files = await this.list(['--files-with-matches', SIZE_LIMIT_FLAG, `--regexp=${NOT_UTF8}`]);
    if (files.length === 0) return;
    const advice = 'not UTF-8; search for a part with no accents';
    this.call.notes.add(`not read: accented letters in ${firstFew(new Set(files))} (${advice})`);
  }

  /** A filter on files cannot rule out a folder. */
  #mayHold(path: string): boolean {
    return this.includes(path) || !(isSecretFile(path) || extname(path));
  }
}

const firstFew = (paths: Set<string>): string =>
  [...paths].sort().slice(0, 3).join(', ') + (paths.size > 3 ? ', …' : '');

// Given ".", ripgrep would print "./" before every path. It takes "-" for stdin even after "--".
const pathArguments = (starts: string[]): string[] =>
  starts.includes('.') ? [] : ['--', ...starts.map((start) => (start === '-' ? './-' : start))];

const GLOB_SIGN = /[*?[{]|^!/;

export async function scopeOf(call: Call, path = '.'): Promise<Scope> {
  const { root, manifest } = call.host.settings;
  const place = confine(root, path);
  const exists = existsSync(place.absolute);
  if (!exists || !statSync(place.absolute).isDirectory() || place.target.toLowerCase().split('/').includes('.git')) {
    admit(root, path, revealedFiles(call.host.settings));
    if (exists) {
      // Refuses a binary or huge file by name, where ripgrep would pass over it.
      readText(place);
      return new Scope(call, [place.target], () => true, ` in ${place.relative}`);
    }
    if (!GLOB_SIGN.test(path)) throw await missingPath(call, place.relative);
  }

  const { folder, glob } = exists ? { folder: place.target, glob: undefined } : splitGlob(root, place.relative);
  const dirs = searchDirs(call).filter((dir) => relativeInside(join(root, folder), join(root, dir)) !== undefined);
  const starts = dirs.length > 0 ? dirs : [folder];
  const extensions = (manifest.search.extensions ?? []).map((name) => name.toLowerCase().replace(/^\*?\.?/, '.'));
  const hasExtension = (file: string) =>
    extensions.length === 0 || extensions.some((e) => file.toLowerCase().endsWith(e));
  const limits = [...dirs, ...extensions];
  const label =
    (place.relative === '.' ? '' : ` in ${place.relative}`) +
    (limits.length > 0 ? ` (the manifest limits search to ${limits.join(' ')})` : '');
  const flags = folder !== '.' && (await isAllIgnored(call, starts)) ? ['--no-ignore'] : [];
  const scope = new Scope(call, starts, hasExtension, label, flags);
  if (glob === undefined) return scope;

  // ripgrep's --glob overrides ignore files, so it only draws up the list that an ordinary search is held to.
  const matching = new Set(await scope.list(['--files', `--glob=${glob}`]));
  if (matching.size === 0) throw new Error(`No file matches ${path}. "*" stays in one folder; "**" crosses them.`);
  return new Scope(call, starts, (file) => matching.has(file), label, flags);
}

/** A folder such as `storage/logs` is ignored by a rule for its contents, which naming the folder does not lift. */
async function isAllIgnored({ host, signal }: Call, starts: string[]): Promise<boolean> {
  let hasFiles = false;
  const onFile = (file: string) => {
    hasFiles ||= !/(^|\/)\.(\w*ignore|(git)?keep)$/.test(file);
  };
  await ripgrep(host.settings.root, ['--files', ...pathArguments(starts)], onFile, { signal });
  return !hasFiles;
}

/** The folder that a glob starts in, so that `pages/[id]/*.vue` and a folder that is ignored both work. */
function splitGlob(root: string, pattern: string): { folder: string; glob: string } {
  const segments = pattern.split('/');
  let literal = 0;
  while (literal < segments.length - 1 && existsSync(join(root, ...segments.slice(0, literal + 1)))) literal++;
  if (literal === 0) return { folder: '.', glob: pattern };
  const folder = confine(root, segments.slice(0, literal).join('/')).target;
  const escaped = folder === '.' ? '' : `/${folder.replace(/[*?[{}]/g, '[$&]')}`;
  return { folder, glob: `${escaped}/${segments.slice(literal).join('/')}` };
}

/** `search.dirs`, without those that are missing or lie inside another. */
function searchDirs(call: Call): string[] {
  const { root, manifest } = call.host.settings;
  const listed = (manifest.search.dirs ?? []).map((dir) => confine(root, dir));
  const found = [...new Set(listed.filter(({ absolute }) => existsSync(absolute)).map(({ target }) => target))];
  const missing = listed.filter(({ target }) => !found.includes(target)).map(({ relative }) => relative);
  if (missing.length > 0) {
    const fault = `search.dirs in the manifest lists what does not exist: ${missing.join(', ')}.`;
    if (found.length === 0) throw new Error(fault);
    call.notes.add(fault);
  }
  return found.includes('.') ? [] : found.filter((dir) => !found.some((other) => dir.startsWith(`${other}/`)));
}
