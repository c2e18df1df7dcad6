import { importedFoldersIn, type Source, specifiersIn, under } from 'webscope/script';
import type { Tags } from '../components/tags.ts';
import type { VueProject } from './load.ts';

/** A tag, or a text that `:is` or `resolveComponent` may be given. */
const TAG_LIKE = /(?<=[<'"`])[A-Za-z][\w.-]*/g;
const WORD = /[\w$]+/g;

export const PROVIDES = /\bprovide\b/;
const INJECTS = /\binject\b/;

/** For each file, those that may use it directly. Only text is looked at, so it names too many and parses nothing. */
export function findUsers(project: VueProject, tags: Tags, booted: Set<string>): Map<string, string[]> {
  const { world } = project.machine;
  const sources = [...world.sources.values()];
  const providers = sources.flatMap(({ file, text }) => (PROVIDES.test(text) ? file : []));

  const filesIn = (folder: string, from: string) => {
    const places = folder === '' ? ['.'] : world.locate(folder, from).map((place) => place.replace(/\/$/, ''));
    return sources.flatMap(({ file }) => (places.some((place) => under(place, file)) ? file : []));
  };
  const usedBy = ({ file, text }: Source) => {
    const words = project.autoImports.size > 0 || text.includes('#components') ? [...new Set(text.match(WORD))] : [];
    const names = new Set([...(text.match(TAG_LIKE) ?? []), ...(text.includes('#components') ? words : [])]);
    return new Set([
      ...specifiersIn(text).map((specifier) => world.resolve(specifier, file)),
      ...[...names].map((name) => tags.fileOf(name)),
      ...words.map((word) => project.autoImports.get(word)?.file),
      ...(INJECTS.test(text) ? providers : []),
    ]);
  };

  const users = new Map(sources.map(({ file }): [string, string[]] => [file, []]));
  for (const source of sources) for (const used of usedBy(source)) users.get(used ?? '')?.push(source.file);
  // At boot a glob makes routes or global components, which are used by their names, unless a later file imports it.
  const globbing = sources.filter(
    ({ file }) => !booted.has(file) || users.get(file)?.some((user) => !booted.has(user)),
  );
  for (const { file, text } of globbing)
    for (const used of importedFoldersIn(text).flatMap((folder) => filesIn(folder, file))) users.get(used)?.push(file);
  return users;
}
