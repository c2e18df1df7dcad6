import { posix } from 'node:path';
import { at, count } from '../../api/answers.ts';
import type { Context } from '../../api/context.ts';
import type { FactKind, Gap, Location, Screen } from '../../api/facts/index.ts';
import { isAppFile, isIn } from '../../project/folders.ts';
import type { Host } from '../host.ts';
import { known } from '../stacks.ts';
import { copiedLibraries } from './libraries.ts';
import { placeScripts } from './page-scripts.ts';
import { foldersReading } from './readers.ts';

const NOT_SOURCE =
  /(^|\/)(dist|build|docs?|coverage|vendors|third[-_]party)\/|\.(min|bundle|d|config|test|spec|stories)\.\w+$|(^|\/)(sw|service-?worker)\.\w+$/i;

/** The places of one of stacks.json's `sources`, some of which a pack may turn out to have read. */
type Suspects = (typeof known.sources)[number] & { found: Location[] };

const candidates = new WeakMap<string[], Map<object, string[]>>();

/** Kept for as long as the listing is, which an edit leaves as it was. */
function endingIn(files: string[], source: { extensions: string[] }): string[] {
  const known = candidates.get(files) ?? new Map<object, string[]>();
  const found = known.get(source) ?? files.filter((file) => source.extensions.some((one) => file.endsWith(one)));
  candidates.set(files, known.set(source, found));
  return found;
}

/** It needs no facts, so it can search while the packs work. */
export function suspectSources(host: Host, { files }: Context, kind: FactKind): Promise<Suspects[]> {
  const sources = known.sources.filter(({ hides }) => hides.includes(kind));
  return Promise.all(
    sources.map(async (source) => {
      const { extensions, containing, byLine } = source;
      const readers = new Map(extensions.map((extension) => [extension, foldersReading(host, extension, kind)]));
      const isSuspect = (file: string) => {
        const extension = extensions.find((one) => file.endsWith(one));
        if (!extension || (!byLine && readers.get(extension)?.some((dir) => isIn(dir, file)))) return false;
        if (!isAppFile(file) || NOT_SOURCE.test(file)) return false;
        return !known.published.some((folder) => `/${file}`.includes(`/${folder}`));
      };
      const suspects = new Set(endingIn(host.project.files, source).filter(isSuspect));
      if (!containing || suspects.size === 0)
        return { ...source, found: [...suspects].map((file) => ({ file, line: 1 })) };
      const glob = extensions.map((extension) => `**/*${extension}`);
      const hits = await files.search(containing, { regex: true, glob, firstOnly: !byLine });
      return { ...source, found: hits.filter(({ file }) => suspects.has(file)) };
    }),
  );
}

/** The front-end files that no loaded pack reads. */
export async function unreadSources(
  host: Host,
  context: Context,
  suspects: Suspects[],
  facts: Partial<Screen>[],
): Promise<Gap[]> {
  const gaps: Gap[] = [];
  if (suspects.every(({ found }) => found.length === 0)) return gaps;
  // A pack also reads what its app imports from other folders.
  const stated = new Set(facts.flatMap(({ file, line, parts = [] }) => [file, `${file}:${line}`, ...parts]));
  for (const { name, byLine, found: all } of suspects) {
    const found = byLine ? all : all.filter(({ file }) => !stated.has(file));
    const libraries = await copiedLibraries(
      context.files,
      host.project.files,
      found.map(({ file }) => file),
    );
    const places = found.filter(({ file }) => !libraries.has(file));
    if (byLine) {
      for (const { file, line } of places.filter((place) => !stated.has(at(place)))) {
        const address = { file, line: await lineOfAddress(context, { file, line }) };
        if (!stated.has(at(address))) gaps.push({ file, line, reason: name ?? 'code' });
      }
    } else {
      const { placed, anywhere } = await placeScripts(context, places, name);
      gaps.push(...placed, ...byFolder(anywhere, name));
    }
  }
  return gaps;
}

/** A call that is spread over lines has its address on the next one, or in the `url` among its plain options. */
async function lineOfAddress({ files }: Context, { file, line }: Location): Promise<number> {
  const lines = (await files.read(file).catch(() => '')).split('\n');
  const [opening = '', ...below] = lines.slice(line - 1);
  if (/\(\s*$/.test(opening)) return line + 1;
  if (!/\(\s*\{\s*$/.test(opening)) return line;
  const isAddress = (text: string) => /^\s*["']?url["']?\s*:/.test(text);
  const index = below.findIndex((text) => isAddress(text) || !/,\s*$/.test(text));
  return isAddress(below[index] ?? '') ? line + 1 + index : line;
}

/** One gap for the files of one kind under each top folder: `41 .tsx files in resources/js`. */
function byFolder(places: { file: string; line: number }[], name?: string): Gap[] {
  const groups = new Map<string, typeof places>();
  for (const place of places) {
    const key = `${name ?? posix.extname(place.file)} ${posix.dirname(place.file).split('/')[0]}`;
    groups
      .set(key, groups.get(key) ?? [])
      .get(key)
      ?.push(place);
  }
  return [...groups.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    let within = posix.dirname(first.file);
    while (!others.every(({ file }) => isIn(within, file))) within = posix.dirname(within);
    const what = name ?? count(others.length + 1, `${posix.extname(first.file)} file`);
    return {
      file: first.file,
      line: first.line,
      reason: `${what} in ${others.length > 0 || !name ? `${within}/` : first.file}`,
      within,
    };
  });
}
