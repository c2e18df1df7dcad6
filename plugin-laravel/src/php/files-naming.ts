import type { Codebase } from './codebase.ts';

/** Those of some files that may name a class or a key, so that the others need no parsing. */
export type FilesNaming = (name: string) => string[];

/** It goes by the last word of a name. `words` matches the words that count. */
export async function filesNaming({ context }: Codebase, paths: string[], words = /\w+/g): Promise<FilesNaming> {
  const texts = await Promise.all(paths.map((path) => context.files.read(path).catch(() => '')));
  const found = texts.map((text) => new Set(text.match(words)));
  return (name) => {
    const ending = /\w+$/.exec(name)?.[0];
    return paths.filter((_, index) => !ending || found[index]?.has(ending));
  };
}
