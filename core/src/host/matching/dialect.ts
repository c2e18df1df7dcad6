const POSIX_CLASSES: Record<string, string> = {
  alpha: 'a-zA-Z',
  digit: '0-9',
  alnum: 'a-zA-Z0-9',
  upper: 'A-Z',
  lower: 'a-z',
  xdigit: '0-9a-fA-F',
  word: '\\w',
  space: '\\s',
};

/** Python's `\w`, and PHP's in the UTF-8 mode that Laravel's routes have. */
const WORD = String.raw`\p{L}_\p{N}`;
const IS_WORD = `[${WORD}]`;
const UNICODE_ESCAPES: Record<string, string> = {
  '\\w': IS_WORD,
  '\\W': `[^${WORD}]`,
  '\\b': `(?:(?<=${IS_WORD})(?!${IS_WORD})|(?<!${IS_WORD})(?=${IS_WORD}))`,
  '\\B': `(?:(?<=${IS_WORD})(?=${IS_WORD})|(?<!${IS_WORD})(?!${IS_WORD}))`,
};

const ESCAPE = String.raw`\\(?:[pPx]\{[^}]*\}|[pP][A-Z]|.)`;
const IN_CLASS = String.raw`\[:\^?\w+:\]|${ESCAPE}`;
const PIECE = new RegExp(String.raw`${ESCAPE}|\[\^?\]?(?:${IN_CLASS}|[^\]])*\]|\(\?P=\w+\)|\(\?P<|\(\?#[^)]*\)`, 'gs');
/** Where giving nothing back cannot change what fits: `[0-9]++` as the whole expression. */
const POSSESSIVE_AT_END = /(?<=(?<!\\)[+*?]|(?<!\\x)\{[\d,]+\})\+(?=\$?$)/;

/** A regular expression of PHP or Python, for a whole value; nothing when JavaScript cannot say the same. */
export function toRegExp(source: string): RegExp | undefined {
  const [, flags = '', body = ''] = /^\^?(?:\(\?([aisu]+)\))?(.*)$/s.exec(source) ?? [];
  const isAscii = flags.includes('a');
  const needsUnicode = /\\[pP]|\\x\{/.test(body) || (!isAscii && /\\[wdb]/i.test(body));
  try {
    const translated = body.replace(POSSESSIVE_AT_END, '').replace(PIECE, (piece) => translate(piece, isAscii));
    return new RegExp(`^(?:${translated})$`, flags.replace(/[au]/g, '') + (needsUnicode ? 'u' : ''));
  } catch {
    return undefined;
  }
}

function translate(piece: string, isAscii: boolean): string {
  if (piece.startsWith('\\')) return (!isAscii && UNICODE_ESCAPES[piece]) || translateEscape(piece, isAscii);
  if (piece.startsWith('(?#')) return '';
  if (piece.startsWith('(')) return piece === '(?P<' ? '(?<' : `\\k<${piece.slice(4, -1)}>`;
  const inside = piece.slice(1, -1).replace(/^(\^?)\]/, '$1\\]');
  const members = inside.replace(new RegExp(IN_CLASS, 'gs'), (member) =>
    member.startsWith('[') ? (POSIX_CLASSES[member.slice(2, -2)] ?? refuse(member)) : translateEscape(member, isAscii),
  );
  // After a class such as \w, a dash is no range.
  return `[${members.replace(/(\\[wds]|\\p\{[^}]*\})-/gi, '$1\\-')}]`;
}

function translateEscape(piece: string, isAscii: boolean): string {
  const [, letter = '', ...rest] = piece;
  const argument = rest.join('').replace(/[{}]/g, '');
  if (/[pP]/.test(letter)) return `\\${letter}{${/^\w{3,}$/.test(argument) ? 'Script=' : ''}${argument}}`;
  if (letter === 'x' && argument) return `\\u{${argument}}`;
  if (isAscii && /[wd]/i.test(letter)) return piece;
  if (letter === 'w') return WORD;
  if (/d/i.test(letter)) return letter === 'd' ? '\\p{Nd}' : '\\P{Nd}';
  if (letter === 'A') return '^';
  if (/[Zz]/.test(letter)) return '$';
  // JavaScript would take an escape that it does not know, such as \h, for the letter.
  if (/[a-z]/i.test(letter)) return /[bBsSfnrtxuk]/.test(letter) ? piece : refuse(piece);
  return /[ -/:-@_`~]/.test(letter) ? `\\x${letter.charCodeAt(0).toString(16)}` : piece;
}

function refuse(piece: string): never {
  throw new SyntaxError(`${piece} has no counterpart.`);
}
