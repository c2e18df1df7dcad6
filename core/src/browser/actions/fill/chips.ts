// Tag boxes, and the chips of any field.
import type { Page } from '../../chrome/page.ts';
import type { Field } from '../../page/protocol.ts';
import { WAITS } from '../../page/waits.ts';
import { fold } from '../../page/wording.ts';
import { click } from '../target.ts';
import { quote } from '../wording.ts';
import { asList, type Enter, Refused } from './entry.ts';
import { pressEnter, typeText } from './keyboard.ts';
import { closePopup } from './popup.ts';

export const has = (texts: string[], wanted: string): boolean => texts.some((text) => fold(text) === fold(wanted));

const chipsOf = (field: Field) => (Array.isArray(field.value) ? field.value : []);

export const enterChips: Enter = async (page, field, values) => {
  for (const text of chipsOf(field).filter((chip) => !has(values, chip))) await removeChip(page, field, text);
  for (const wanted of values.filter((one) => !has(chipsOf(field), one))) {
    await typeText(page, field, wanted);
    // Enter takes the highlighted suggestion, which may still be the last tag's.
    await page.settle(performance.now());
    if (await addChip(page, field, wanted)) continue;
    const now = await page.on('field', field.ref);
    if (now.kind === 'tags') {
      // Some ignore an Enter that comes soon after the one before.
      if (await addChip(page, field, wanted)) continue;
      await typeText(page, field, '');
      throw new Refused(`it did not take ${quote(wanted)}`);
    }
    if (values.length === 1) return ({ value }) => value === wanted;
    await typeText(page, field, String(field.value));
    throw new Refused('it takes one value, not a list');
  }
  await page.on('edit', field.ref, { do: 'blur' });
  await closePopup(page, field);
  return (now) => asList(now).every((text) => has(values, text)) && values.every((one) => has(asList(now), one));
};

/** Presses Enter on what has been typed, and tells whether that made a chip of it. */
export async function addChip(page: Page, field: Field, text: string): Promise<boolean> {
  await pressEnter(page, field);
  const isAdded = async () => has(chipsOf(await page.on('field', field.ref)), text);
  return (await page.until(isAdded, WAITS.debounce)) === true;
}

/** Presses the chip's own button, if it has one. */
export async function removeChip(page: Page, field: Field, text: string): Promise<boolean> {
  const ref = await page.on('remover', field.ref, text);
  if (!ref) return false;
  await click(page, { ref, name: `remove ${text}` });
  const isGone = async () => !asList(await page.on('field', field.ref)).includes(text);
  return (await page.until(isGone, WAITS.debounce)) === true;
}
