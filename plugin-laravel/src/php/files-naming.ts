import type { Codebase } from './codebase.ts';

/** Those of some files that may name a class or a key, so that the others need no parsing. */
export type FilesNaming = (name: string) => string[];

/** A pattern for the calls of these methods, up to the end of the first argument. Comments may come before it. */
export const firstArgumentOf = (methods: string): string =>
  String.raw`\b(${methods})\s*\((\s|//.*|#.*|/\*[^]*?\*/)*[^,;]*`;

/** It goes by the last word of a name. Only the words in what `passages` matches count. */
export function filesNaming(codebase: Codebase, paths: string[], passages?: RegExp): FilesNaming {
  const words = new Map<string, Set<string>>();
  function mayName(path: string, word: string): boolean {
    const text = codebase.text(path);
    // Parsing a file that cannot be read makes a gap of it.
    if (text === undefined) return true;
    if (!words.has(path) && text.includes(word))
      words.set(path, new Set((passages ? text.match(passages)?.join() : text)?.match(/\w+/g)));
    return words.get(path)?.has(word) ?? false;
  }
  return (name) => {
    const ending = /\w+$/.exec(name)?.[0];
    return paths.filter((path) => !ending || mayName(path, ending));
  };
}
