import pluralize from 'pluralize';

// Where Laravel's inflector differs from the library's.
const UNCOUNTABLE = new Set(
  'data metadata evidence feedback knowledge middleware money progress sms travel'.split(' '),
);
for (const word of ['cache', 'cookie', 'labour', 'mail', 'personnel', 'schema'])
  pluralize.addIrregularRule(word, `${word}s`);
pluralize.addIrregularRule('cash', 'cashes');
pluralize.addIrregularRule('medium', 'media');

export const plural = (words: string): string =>
  inflectLast(words, (word) => (UNCOUNTABLE.has(word.toLowerCase()) ? word : pluralize.plural(word)));

export const singular = (words: string): string =>
  UNCOUNTABLE.has(words.toLowerCase()) ? words : inflectLast(words, pluralize.singular);

export const snake = (text: string): string => text.replaceAll(/(.)(?=[A-Z])/g, '$1_').toLowerCase();

export const kebab = (text: string): string => text.replaceAll(/(.)(?=[A-Z])/g, '$1-').toLowerCase();

export const studly = (text: string): string =>
  text.replaceAll(/(?:^|[-_ ]+)(.)/g, (_, letter: string) => letter.toUpperCase());

/** A name as part of a method's, whose letter case PHP ignores. Much cheaper than `studly`. */
export const inMethodName = (name: string): string => name.replaceAll('_', '').replaceAll('-', '');

export const camel = (text: string): string => studly(text).replace(/^./, (letter) => letter.toLowerCase());

const inflectLast = (words: string, inflect: (word: string) => string): string =>
  words.replace(/[A-Za-z][a-z]*$/, (word) => inflect(word));
