import stringWidth from 'string-width';
import { GLUE, MARK_EDGE } from '../page/layout/blocks.ts';

const NARROW = new RegExp(`^[${MARK_EDGE} -~\u00a0-\u00ff•─═●○…]*$`);

/** Columns on a terminal: two for most CJK and emoji, none for a combining mark. */
export const widthOf = (text: string): number =>
  NARROW.test(text) ? text.length : stringWidth(text.replaceAll(MARK_EDGE, '['));

export const longestWord = (text: string): number =>
  text.split(/[ \n]/).reduce((most, word) => Math.max(most, widthOf(word)), 0);

export function wrap(text: string, width: number): string[] {
  return text.split('\n').flatMap((line) => (widthOf(line) <= width ? line : wrapLine(line, width)));
}

let graphemes: Intl.Segmenter | undefined;

function wrapLine(text: string, width: number): string[] {
  const lines: string[] = [];
  let [line, used] = ['', 0];
  const append = (piece: string, space: string) => {
    const size = widthOf(piece);
    if (used > 0 && used + space.length + size > width) {
      lines.push(line);
      [line, used] = [piece, size];
    } else [line, used] = [line + space + piece, used + space.length + size];
  };
  const loosened = text.replace(/[^ ]+/g, (word) => (widthOf(word) > width ? word.replaceAll(GLUE, ' ') : word));
  for (const [, gap = '', word = ''] of loosened.matchAll(/( *)([^ ]+)/g)) {
    const space = used === 0 && gap.length + widthOf(word) > width ? '' : gap;
    if (widthOf(word) <= width) append(word, space);
    else for (const [index, piece] of piecesOf(word).entries()) append(piece, index === 0 ? space : '');
  }
  return [...lines, line];
}

/** A word that no line can hold breaks between characters, though never inside a ref's number. */
function piecesOf(word: string): string[] {
  graphemes ??= new Intl.Segmenter();
  const segmenter = graphemes;
  // The segmenter takes quadratic time over one long text.
  const characters = (text: string) =>
    NARROW.test(text)
      ? [...text]
      : (text.match(/.{1,500}(?:[\p{M}\p{Emoji_Modifier}]|\u200d.)*/gu) ?? []).flatMap((part) =>
          Array.from(segmenter.segment(part), ({ segment }) => segment),
        );
  return word.split(new RegExp(`(${MARK_EDGE}\\d+)`)).flatMap((part, index) => (index % 2 ? part : characters(part)));
}
