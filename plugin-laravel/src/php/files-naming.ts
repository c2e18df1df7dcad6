import type { Codebase } from './codebase.ts';

/** Those of some files that may name a class or a key, so that the others need no parsing. */
export type FilesNaming = (name: string) => string[];

/** A pattern for the calls of these methods, up to the end of the first argument. Comments may come before it. */
export const firstArgumentOf = (methods: string): string =>
  String.raw`\b(${methods})\s*\((\s|//.*|#.*|/\*[^]*?\*/)*[^,;]*`;

/** It goes by the last word of a name. Only the words in what `passages` matches count. */
export function filesNaming(codebase: Codebase, paths: string[], passages?: RegExp): FilesNaming {
  const wordsIn = (text: string) => new Set((passages ? text.match(passages)?.join() : text)?.match(/\w+/g));
  let words: (Set<string> | undefined)[] | undefined;
  return (name) => {
    words ??= paths.map((path) => codebase.text(path)).map((text) => (text === undefined ? text : wordsIn(text)));
    const ending = /\w+$/.exec(name)?.[0];
    // Parsing a file that cannot be read makes a gap of it.
    return paths.filter((_, index) => !ending || (words?.[index]?.has(ending) ?? true));
  };
}
