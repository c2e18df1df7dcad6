import type { Page } from '../chrome/page.ts';
import type { Match, Query } from '../page/protocol.ts';
import { refBookOf } from './ref-book.ts';

/** What a target such as `[12]` names. Bare digits count too, once the grid has shown that number. */
export async function matchRef(page: Page, target: string, among: Query['among']): Promise<Match | undefined> {
  const [, bracket, digits] = /^(\[)?(\d+)\]?$/.exec(target) ?? [];
  const book = refBookOf(page);
  if (!digits || !book.hasIssued(bracket ? 1 : Number(digits))) return undefined;
  const namesake = bracket ? undefined : (await page.find({ target, among })).matches.find(isNamedSo);
  if (namesake && book.numberFor(namesake.ref) !== Number(digits)) {
    throw new Error(`${digits} is both a ref and a control's name. Say "[${digits}]" or "${digits}#1".`);
  }
  const { ref, semantic, label, text } = await book.resolve(page, Number(digits));
  const isControl = semantic === 'link' || semantic === 'button';
  if ((among === 'fields' && isControl) || (among === 'files' && semantic !== 'file')) return undefined;
  const [role, name] = isControl ? ([semantic, text] as const) : (['field', label] as const);
  return { ref, name, role, rank: 0, exact: true, behindDialog: false, place: '' };
}

const isNamedSo = ({ exact, role, behindDialog }: Match) => exact && role !== 'text' && !behindDialog;
