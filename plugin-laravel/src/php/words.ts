import pluralize from 'pluralize';

// Where Laravel's inflector (Doctrine's) differs from the library's, on words that name tables.
for (const word of ['data', 'metadata', 'feedback', 'audio', 'staff', 'knowledge', 'evidence']) {
  pluralize.addUncountableRule(word);
}
pluralize.addIrregularRule('medium', 'media');
pluralize.addIrregularRule('schema', 'schemas');
pluralize.addIrregularRule('cookie', 'cookies');

export const plural = (word: string): string => inflectLast(word, pluralize.plural);

export const singular = (word: string): string => inflectLast(word, pluralize.singular);

export const snake = (text: string): string => text.replaceAll(/(.)(?=[A-Z])/g, '$1_').toLowerCase();

export const kebab = (text: string): string => text.replaceAll(/(.)(?=[A-Z])/g, '$1-').toLowerCase();

export const studly = (text: string): string =>
  text.replaceAll(/(?:^|[-_ ]+)(.)/g, (_, letter: string) => letter.toUpperCase());

export const camel = (text: string): string => studly(text).replace(/^./, (letter) => letter.toLowerCase());

const inflectLast = (words: string, inflect: (word: string) => string): string =>
  words.replace(/[A-Za-z][a-z]*$/, (word) => inflect(word));
