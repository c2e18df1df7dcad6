import { z } from 'zod';
import { fail } from '../../../api/answers.ts';
import { WAITS } from '../../page/waits.ts';
import { defineAction } from '../action.ts';
import { words } from '../arguments.ts';
import { controlName } from '../describe.ts';
import { step } from '../effect.ts';
import { exactChoice, onlyPartialChoice } from '../fill/compare.ts';
import { closePopup, openPopup, scanPopup } from '../fill/popup.ts';
import { press } from '../press.ts';
import { answerWith, describeEffect } from '../report.ts';
import { buttonOf, theRow } from '../row-button.ts';
import { locate, nameOf, reach } from '../target.ts';
import { labelled, listOf, quote } from '../wording.ts';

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
      await openPopup(page, opener, WAITS.menu).catch((error) =>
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
