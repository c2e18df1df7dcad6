// Each invented text holds a token of its own, so that it is unique, also beside what an earlier run soft-deleted.

/** No vowels, so that it never spells a word, and no digits, which a name may refuse. */
const LETTERS = 'bcdfghjkmnpqrstvwxz';

/** By this a flow knows the parts of a message or an address that the next run will word differently. */
export const TOKEN = new RegExp(`zq[${LETTERS}]{4}`, 'i');

export const newToken = (): string =>
  `zq${Array.from({ length: 4 }, () => LETTERS[Math.floor(Math.random() * LETTERS.length)]).join('')}`;
