/** A piece of PHP in a template. */
export interface Island {
  start: number;
  end: number;
  kind: 'echo' | 'code' | 'comment' | 'directive';
  /** A directive's name. */
  name?: string;
  code: string;
  codeStart: number;
}

const OPENING = /@?\{\{--|\{\{\{|@?\{\{|@?\{!!|<\?php|<\?=|(?<![\w@])@(\w+)[ \t]*(\()?/g;

const DELIMITED = new Map<string, [Island['kind'], string]>([
  ['{{--', ['comment', '--}}']],
  ['{{', ['echo', '}}']],
  ['{{{', ['echo', '}}}']],
  ['{!!', ['echo', '!!}']],
  ['@{{', ['comment', '}}']],
  ['@{{--', ['comment', '}}']],
  ['@{!!', ['comment', '!!}']],
  ['<?php', ['code', '?>']],
  ['<?=', ['echo', '?>']],
  ['@php', ['code', '@endphp']],
  ['@verbatim', ['comment', '@endverbatim']],
]);

/** Finds the echoes, directives and PHP blocks of a Blade template, in order. */
export function scanBlade(text: string): Island[] {
  const islands: Island[] = [];
  const opening = new RegExp(OPENING);
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const [written, name, parenthesis] = match;
    const { index: start } = match;
    const codeStart = start + written.length;
    const [kind, closing] = DELIMITED.get(written.trimEnd()) ?? ['directive', ')'];
    if (kind === 'directive' && !parenthesis) continue;
    const found =
      kind === 'directive'
        ? closingParenthesis(text, codeStart)
        : closing === '?>'
          ? closingTag(text, codeStart)
          : text.indexOf(closing, codeStart);
    if (found < 0 && written !== '<?php') continue;
    const codeEnd = found < 0 ? text.length : found;
    islands.push({ start, end: codeEnd + closing.length, kind, name, code: text.slice(codeStart, codeEnd), codeStart });
    opening.lastIndex = codeEnd + closing.length;
  }
  return islands;
}

/** Strings, heredocs and block comments hide a `?>`. A line comment hides quotes, and ends at one. */
const UP_TO_CLOSING_TAG =
  /\?>|'[^'\\]*(?:\\[\s\S][^'\\]*)*'|"[^"\\]*(?:\\[\s\S][^"\\]*)*"|<<<[ \t]*['"]?(\w+)[\s\S]*?^[ \t]*\1\b|\/\*[\s\S]*?\*\/|(?:\/\/|#(?!\[)).*?(?=\?>|$)/gm;

function closingTag(text: string, from: number): number {
  for (const match of text.slice(from).matchAll(UP_TO_CLOSING_TAG)) if (match[0] === '?>') return from + match.index;
  return -1;
}

function closingParenthesis(text: string, from: number): number {
  let depth = 1;
  let quote: string | undefined;
  for (let index = from; index < text.length; index++) {
    const character = text[index];
    if (quote && character === '\\') index++;
    else if (quote) quote = character === quote ? undefined : quote;
    else if (character === '"' || character === "'") quote = character;
    else if (character === '(') depth++;
    else if (character === ')' && --depth === 0) return index;
  }
  return -1;
}
