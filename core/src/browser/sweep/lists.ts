// Whether a screen is a list of records.
import { buttonFor } from '../checks/buttons.ts';
import { type Creator, createButtons } from '../checks/record/create-button.ts';
import { segmentsOf } from '../checks/record/keys.ts';
import type { Snapshot } from '../page/protocol.ts';
import { means, mentions, wordsIn } from '../page/vocabulary/index.ts';
import { isBelow, isId, namesIn } from './screen-key.ts';
import { endsInPlural, isSettings } from './words.ts';

/** The button for a new record, if the screen is a list of such records. A dashboard's shortcut is none. */
export function creatorOn(screen: Snapshot, url: string): Creator | undefined {
  const segments = segmentsOf(new URL(url));
  const last = namesIn(new URL(url)).at(-1) ?? '';
  if (screen.dialog || means(last, 'create', 'edit', 'change')) return undefined;
  const hasTable = screen.tables.some(({ columns }) => columns.length > 0);
  const hasRows = hasTable || buttonFor('delete', screen.controls) !== undefined;
  const isCalledList = [last, screen.headings[0] ?? ''].some((text) => endsInPlural(text));
  const isIts = ({ address, isTied, inLayout, name, namesMore, sendsFields }: Creator) => {
    const isNamed = isTied && wordsIn(name).length > 1;
    // "Add comment" on a record's page makes no record of a list.
    if (!address || sendsFields)
      return !inLayout && (isTied ? hasRows || isCalledList : hasRows && !isId(last) && (isCalledList || hasTable));
    const form = segmentsOf(new URL(address));
    if (segments.length > 0 && isBelow(address, url)) {
      const [first = '', ...deeper] = form.slice(segments.length);
      // `/admin` is not the list of `/admin/orders/new`, nor a repository's page that of "New file".
      if (!mentions(first, 'create')) return !isId(first) && isNamed && !namesMore && (deeper.length === 0 || hasRows);
      return !namesMore || isCalledList || (hasTable && deeper.length === 0);
    }
    // A record may be called "New shoes".
    if (inLayout || isId(form.at(-1) ?? '')) return false;
    const isBeside = segments.length > 1 && form.slice(0, -1).join() === segments.slice(0, -1).join();
    return hasRows ? isTied || isBeside : isNamed && endsInPlural(last);
  };
  return createButtons(screen, url).flat().find(isIts);
}

/** Among the settings, only what is plainly a list of records counts as one: tax rates do, and "Add rule" may not. */
export const isSetting = (url: string, { isTied, namesMore }: Creator, { tables }: Snapshot): boolean =>
  namesIn(new URL(url)).some(isSettings) &&
  !(isTied && !namesMore) &&
  !tables.some(({ columns }) => columns.length > 0);
