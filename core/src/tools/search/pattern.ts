const LONGEST_QUERY = 2000;

export interface Pattern {
  query: string;
  regex?: boolean;
}

export function checkQuery(query: string): void {
  if (query.length > LONGEST_QUERY)
    throw new Error(`The limit is ${LONGEST_QUERY} characters. Give a part of the text.`);
  if (/[\n\r\0]/.test(query)) throw new Error('Search goes line by line: give text with no line break and no NUL.');
}

export const patternFlags = ({ query, regex }: Pattern): string[] => [
  '--smart-case',
  '--crlf',
  ...(regex ? [] : ['--fixed-strings']),
  `--regexp=${query}`,
];

export const hasCapital = (text: string): boolean => /\p{Lu}/u.test(text);

/** ripgrep's complaint about a pattern, without its advice on flags that an agent cannot pass. */
export function explainPatternError(error: unknown): unknown {
  if (!(error instanceof Error) || !/regex|not allowed/.test(error.message)) return error;
  const cause = /^error: (.+)/m.exec(error.message)?.[1] ?? error.message.split('\n')[0];
  return new Error(`Bad regex: ${cause}. Correct it (ripgrep's syntax), or leave out regex to search for the text.`);
}

export function nothingFound({ query, regex }: Pattern, where: string): string {
  const hints = [
    !regex && /\||\.[*+]|\\[bdsw(.]|^\^/.test(query) && 'The query was taken literally; set regex for a pattern.',
    hasCapital(query) && 'A capital makes the query case-sensitive.',
  ];
  return [`No hits${where}.`, ...hints].filter(Boolean).join(' ');
}
