import type { Codebase } from './codebase.ts';

/** Those of some files that may name a class or a key, so that the others need no parsing. */
export type FilesNaming = (name: string) => string[];

/** A pattern for the calls of these methods, up to the end of the first argument. Comments may come before it. */
export const firstArgumentOf = (methods: string): string =>
  String.raw`\b(${methods})\s*\((\s|//.*|#.*|/\*[^]*?\*/)*[^,;]*`;

/** It goes by the last word of a name. Only the words in what `passages` matches count. */
export async function filesNaming({ context }: Codebase, paths: string[], passages?: RegExp): Promise<FilesNaming> {
  const texts = await Promise.all(paths.map((path) => context.files.read(path).catch(() => '')));
  const found = texts.map((text) => new Set((passages ? text.match(passages)?.join() : text)?.match(/\w+/g)));
  return (name) => {
    const ending = /\w+$/.exec(name)?.[0];
    return paths.filter((_, index) => !ending || found[index]?.has(ending));
  };
}
