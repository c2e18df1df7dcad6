import type { Page } from '../chrome/page.ts';
import type { Control, Row } from '../page/protocol.ts';
import { WAITS } from '../page/waits.ts';
import { controlName } from './describe.ts';
import { findRows, rowsInView } from './rows.ts';
import { locate, NotFound } from './target.ts';
import { listOf, quote } from './wording.ts';

/** A row with a cell of just this text wins over one that merely mentions it, wherever in the list each is. */
export async function theRow(page: Page, text: string): Promise<Row> {
  // A debounced filter may be about to bring it.
  const arrived = async () => {
    const { rows } = await rowsInView(page, text, 'words');
    return rows.length > 0 && rows;
  };
  await page.until(arrived, WAITS.filteredRow);
  let rows = await findRows(page, text, { fit: 'cell' });
  if (rows.length === 0) rows = await findRows(page, text);
  if (rows.length === 0) rows = (await page.until(arrived)) ?? [];
  // Outside a table, a heading or a sentence may have the text too.
  if (rows.some(({ controls }) => controls.length > 0))
    rows = rows.filter(({ controls, place }) => place === 'table' || controls.length > 0);
  const [only, second] = rows;
  if (!only) throw new NotFound(`No row has ${quote(text)}, in the whole list.`);
  if (!second) return only;
  const shown = rows.map(({ cells }) => quote(cells.filter(Boolean).join('|'), 60));
  throw new Error(`${rows.length} rows have ${quote(text)}: ${listOf(shown, 5)}. Give text that only one has.`);
}

export async function buttonOf(page: Page, { ref, controls }: Row, button: string): Promise<Control> {
  const find = () => locate(page, button, { among: 'pressable', within: ref, patienceMs: 0 });
  const underPointer = async () => {
    await page.transport.pointer('move', await page.aim({ ref }));
    await page.settle(performance.now());
    return find();
  };
  const unlessMissing = (next: () => Promise<Control>) => (error: unknown) =>
    error instanceof NotFound ? next() : Promise.reject(error);
  const miss = () =>
    Promise.reject(
      new NotFound(`The row has no ${quote(button)}. On offer: ${listOf(controls.map(controlName)) || 'nothing'}`),
    );
  return find().catch(unlessMissing(underPointer)).catch(unlessMissing(miss));
}
