import { z } from 'zod';
import { fail } from '../../api/answers.ts';
import type { Page } from '../../chrome/page.ts';
import type { Control, Row } from '../../page/protocol.ts';
import { defineAction } from '../action.ts';
import { words } from '../arguments.ts';
import { controlName } from '../describe.ts';
import { step } from '../effect.ts';
import { exactChoice, onlyPartialChoice } from '../fill/compare.ts';
import { closePopup, openPopup, scanPopup } from '../fill/popup.ts';
import { press } from '../press.ts';
import { answerWith, describeEffect } from '../report.ts';
import { findRows, rowsInView } from '../rows.ts';
import { locate, NotFound, nameOf, reach } from '../target.ts';
import { labelled, listOf, quote } from '../wording.ts';

const MENU_MS = 1000;

export const menu = defineAction({
  description: 'Opens a menu, and lists it or picks an item',
  usage: '[target, item?]',
  writes: true,
  args: z.tuple([words, words.optional()]),
  async run(driver, [target, item]) {
    const { page } = driver;
    const { control, point } = await reach(page, () => locate(page, target));
    const opener = { ref: control.ref, label: nameOf(control) };
    const effect = await step(driver, { action: 'menu', args: [target] }, async () => {
      // Some menus open under the pointer, and a click would close them again.
      await page.transport.pointer('move', point);
      await page.settle(performance.now());
      await openPopup(page, opener, MENU_MS).catch((error) =>
        page.transport.loading ? undefined : Promise.reject(error),
      );
    });
    const left = effect.loaded || effect.native;
    const { picked, seen } = left
      ? { picked: undefined, seen: [] }
      : await scanPopup(page, opener, (inView) => (item ? exactChoice(inView, item) : undefined));
    if (seen.length === 0)
      return fail([`${quote(opener.label)} opened no menu`, ...(await describeEffect(driver, effect))].join('; '));
    const choice = item ? (picked ?? onlyPartialChoice(seen, item)) : undefined;
    if (choice) {
      const pressed = await press(driver, { ref: choice.ref, name: choice.text, role: 'item' });
      return answerWith(driver, `picked ${quote(choice.text)}`, pressed.effect);
    }
    await closePopup(page, opener);
    const items = listOf(
      seen.map(({ text, disabled }) => (disabled ? `${text} (disabled)` : text)),
      50,
    );
    return item ? fail(`No item ${quote(item)}. On offer: ${items}`) : `menu ${quote(opener.label)}: ${items}`;
  },
});

export const row = defineAction({
  description: "Presses a row's button, finding the row in paged and virtual lists; with no button, shows the row",
  usage: '[text, button or "#N"]',
  writes: true,
  args: z.tuple([words, words.optional()]),
  async run(driver, [text, button]) {
    const { page } = driver;
    const found = await theRow(page, text);
    if (!button) return [found.cells.join('|'), ...labelled('buttons', found.controls.map(controlName))].join('\n');
    const { name, effect } = await press(driver, await buttonOf(page, found, button));
    return answerWith(driver, `pressed ${quote(name)} in ${quote(found.cells.find(Boolean) ?? text, 40)}`, effect);
  },
});

/** A row with a cell of just this text wins over one that merely mentions it, wherever in the list each is. */
async function theRow(page: Page, text: string): Promise<Row> {
  // A debounced filter may be about to bring it.
  const arrived = async () => {
    const { rows } = await rowsInView(page, text, 'words');
    return rows.length > 0 && rows;
  };
  await page.until(arrived, 500);
  let rows = await findRows(page, text, 'cell');
  if (rows.length === 0) rows = await findRows(page, text, 'words');
  if (rows.length === 0) rows = (await page.until(arrived)) ?? [];
  const [only, second] = rows;
  if (!only) throw new NotFound(`No row has ${quote(text)}, in the whole list.`);
  if (!second) return only;
  const shown = rows.map(({ cells }) => quote(cells.filter(Boolean).join('|'), 60));
  throw new Error(`${rows.length} rows have ${quote(text)}: ${listOf(shown, 5)}. Give text that only one has.`);
}

async function buttonOf(page: Page, { ref, controls }: Row, button: string): Promise<Control> {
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
