/** Text that is already HTML. Anything else that goes into a page is escaped. */
export class Html {
  constructor(readonly text: string) {}
}

type Piece = Html | string | number | false | undefined | Piece[];

function render(piece: Piece): string {
  if (piece instanceof Html) return piece.text;
  if (Array.isArray(piece)) return piece.map(render).join('');
  return piece === false || piece === undefined
    ? ''
    : String(piece).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export const html = (strings: TemplateStringsArray, ...pieces: Piece[]): Html =>
  new Html(strings.map((text, index) => text.replace(/\n\s*/g, ' ') + render(pieces[index])).join(''));
