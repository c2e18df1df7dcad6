const COMMENTS = String.raw`(?:\s|/\*(?:[^*]|\*(?!/))*\*/|//.*\n)*`;
const QUOTED = String.raw`(?:'([^'\n]*)'|"([^"\n]*)"|\x60([^\x60$]*)\x60)`;
const WRITTEN_OUT = new RegExp(String.raw`\b(?:from|import|(?:import|require)\s*\(|src\s*=)${COMMENTS}${QUOTED}`, 'g');
const COMPUTED = new RegExp(
  String.raw`\b(?:import|require)\s*\((?=(${COMMENTS}))\1(?!${QUOTED}\s*[,)])(?:['"\x60]([^'"\x60$]*))?`,
  'g',
);
const GLOBS = /\.glob(?:Eager)?\b[^(\n]*\(\s*(\[.*?\]\s*[,)]|(['"`]).*?\2)/gs;

/** What a script or a Vue file may import, by its text alone. It may name too much, such as a comment's import. */
export const specifiersIn = (text: string): string[] =>
  [...text.matchAll(WRITTEN_OUT)].map(([, single, double, template]) => single ?? double ?? template ?? '');

/** The folders of its globs and computed imports: `./pages/` for `./pages/${name}.vue`. Empty for any folder. */
export function importedFoldersIn(text: string): string[] {
  const starts = [
    ...[...text.matchAll(COMPUTED)].map((found) => found.at(-1) ?? ''),
    ...[...text.matchAll(GLOBS)].flatMap(
      ([, patterns = '']) => patterns.match(/(?<=['"`])[^'"`\s!,\])][^'"`*{[(?]*/g) ?? [],
    ),
  ];
  return starts.map((start) => start.replace(/[^/]*$/, ''));
}
