import type { Codebase } from '../php/codebase.ts';

/** A call whose table is written out, as is the new name in a `rename`. */
const ON_WRITTEN_TABLE =
  /\bSchema::(?!connection)\w+\(\s*['"](\w+)['"]\s*(?:\)|,\s*(?:['"](\w+)['"]\s*[,)]|(?:function|static|fn)\b|\[))/g;
const OTHER_WAY_TO_SCHEMA = /\bSchema\b(?![;\\])|getSchemaBuilder|->rename\b/;
const OF_FRAMEWORK = /\\?\bIlluminate(\\\w+)+/g;
const NAMES_OTHER_FILE = /\b(include|require)(_once)?\b|\\/;
const RUNS_UP = /function\s+up\b/i;
/** A function or a class that is used with no namespace. */
const BARE_NAME = /\b(?<![>:$\\]|function )\w+(?=\s*(\(|::))|\b(?<=(extends|use|new)\s+)\w+\b(?!\\)/g;

export type MigrationFinder = (tables: Set<string>) => string[];

/** Tells from their text which migrations may bear on some tables, so that the others need no parsing. */
export function migrationFinder(codebase: Codebase, paths: string[]): MigrationFinder {
  const scanned = paths
    .map((file) => [file, codebase.text(file) ?? ''] as const)
    .filter(([, text]) => RUNS_UP.test(text))
    .map(([file, text]) => ({
      file,
      names: [...text.matchAll(ON_WRITTEN_TABLE)].flatMap(([, ...names]) => names),
      mayChangeAny:
        OTHER_WAY_TO_SCHEMA.test(text.replaceAll(ON_WRITTEN_TABLE, '')) ||
        NAMES_OTHER_FILE.test(text.replaceAll(OF_FRAMEWORK, '')) ||
        text.match(BARE_NAME)?.some((name) => !text.includes(`\\${name};`) && codebase.declares(name)),
    }));
  return (tables) =>
    scanned.flatMap(({ file, mayChangeAny, names }) =>
      mayChangeAny || names.some((name) => tables.has(name)) ? file : [],
    );
}
