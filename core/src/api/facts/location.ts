export interface Location {
  /** Relative to the project's root. */
  file: string;
  /** From 1. */
  line: number;
}

/** Something that static reading could not resolve: a syntax error, a missing class, a computed path. */
export interface Gap extends Location {
  reason: string;
  /** In a file that screens share, the files of those that it is about. */
  screens?: string[];
}
