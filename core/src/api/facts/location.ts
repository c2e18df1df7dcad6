export interface Location {
  /** Relative to the project's root. */
  file: string;
  /** From 1; 0 when only the file is known. */
  line: number;
}

/** Something that static reading could not resolve: a syntax error, a missing class, a computed path. */
export interface Gap extends Location {
  reason: string;
  /** In a file that screens share, the files of those that it is about. */
  screens?: string[];
  /** It ended in no fact at all. `reason` then names it in a few words, for the `not read:` line. */
  unread?: boolean;
  /** The folder anywhere in which it may hide facts. Without this, a gap is about its own file and screens. */
  within?: string;
  /** The only columns whose uses it may hide, as `table.column`, with `*` for any text. */
  columns?: string[];
}
