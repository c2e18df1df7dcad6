/** `dueOn`, `due-on` and `due_on` are one name. */
export const fold = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Whether `word` is the table's name, or its singular. */
export function namesTable(word: string, table: string): boolean {
  const singular = fold(word);
  return [singular, `${singular}s`, `${singular}es`, singular.replace(/y$/, 'ies')].includes(fold(table));
}

/** In a pattern, `*` stands for any text. */
export const matchesAny = (name: string, patterns: string[] = []): boolean =>
  patterns.some((pattern) => new RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`).test(name));

/** `dueOn` and `Due on` are both `due`, `on`. */
export const wordsOf = (name: string): string[] =>
  name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];
