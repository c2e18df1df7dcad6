// Custom selects and autocompletes: open, pick, read back.

import { type Page, Unreachable } from '../../chrome/page.ts';
import { Stale } from '../../chrome/transport.ts';
import type { Choice, Field, Ref } from '../../page/protocol.ts';
import { meansOnly } from '../../page/vocabulary/index.ts';
import { WAITS } from '../../page/waits.ts';
import { fold } from '../../page/wording.ts';
import { click } from '../target.ts';
import { enterDay } from './calendar.ts';
import { addChip, has, removeChip } from './chips.ts';
import { pressClear } from './clear.ts';
import { exactChoice, onlyPartialChoice, showsChoice } from './compare.ts';
import { asList, type Enter, noSuchOption, usable } from './entry.ts';
import { typeText } from './keyboard.ts';
import { awaitClosing, closePopup, openList, openPopup, scanPopup, searchBoxOf } from './popup.ts';

export const enterChosen: Enter = async (page, field, values, { isList }) => {
  const isAsWanted = (texts: string[]) =>
    values.every((one) => has(texts, one)) && texts.every((one) => has(values, one));
  if (isAsWanted(asList(field))) return (now) => isAsWanted(asList(now));
  const picked: string[] = [];
  const known = asList(field).flatMap((text) => [text, ...text.split(', ')]);
  const read = async () => split(asList(await page.on('field', field.ref)), [...known, ...picked], picked);
  const surplusIn = (held: string[]) => held.filter((text) => !has([...values, ...picked], text));
  try {
    // Only the options tell whether "Ada, Bo" is one choice or two.
    const needsOptions =
      values.some((one) => !has(asList(field), one)) || asList(field).some((text) => text.includes(', '));
    const opened = needsOptions ? await openList(page, field) : undefined;
    if (opened?.calendar) return await enterDay(page, field, values.join(' '));
    const options = opened?.choices.map(({ text }) => text) ?? [];
    const heldNow = async () => split(asList(await page.on('field', field.ref)), options, options);
    const held = split(asList(field), options, options);
    const multiple = field.kind === 'multiselect' || values.length > 1 || held.length > 1 || opened?.multiple === true;
    if (multiple || values.length === 0) await drop(page, field, surplusIn(held), multiple, heldNow);
    // A clear button takes the wanted ones out too.
    const kept = multiple && surplusIn(held).length > 0 ? await heldNow() : held;
    picked.push(...values.filter((wanted) => has(kept, wanted)));
    for (const wanted of values.filter((one) => !has(kept, one)))
      picked.push(await pick(page, field, wanted, { multiple, takesNew: multiple || isList }));
    if (!multiple && picked.length > 0) {
      await awaitClosing(page, field);
      // Only now does it show that it takes several: the old choice has stayed beside the new.
      const now = await read();
      if (now.length > 1)
        await drop(
          page,
          field,
          surplusIn(now).filter((text) => has(known, text)),
          true,
          read,
        );
    }
  } finally {
    await closePopup(page, field);
  }
  await page.on('edit', field.ref, { do: 'blur' });
  return (now) => holdsExactly(split(asList(now), [...known, ...picked], picked), picked);
};

/** "Ada, Bo" is two choices if each is among `parts`, unless it is one of `wholes`. */
const split = (shown: string[], parts: string[], wholes: string[]): string[] =>
  shown.flatMap((text) => {
    const pieces = text.split(/, ?/);
    return !has(wholes, text) && pieces.every((piece) => has(parts, piece)) ? pieces : text;
  });

/** Chips that do not fit are summed up as "+2". */
const summedIn = (shown: string[]) => Number(/^\(?\+ ?(\d+)/.exec(shown.at(-1) ?? '')?.[1] ?? 0);

function holdsExactly(shown: string[], picked: string[]): boolean {
  const summed = summedIn(shown);
  const named = summed > 0 ? shown.slice(0, -1) : shown;
  if (fold(named.join(', ')) === fold(picked.join(', '))) return true;
  const parts = picked.length > 1 && named.length === 1 ? (named[0] ?? '').split(/, ?/) : named;
  return parts.length + summed === picked.length && parts.every((text) => picked.some((one) => showsChoice(text, one)));
}

/** An option's mark may mean only that it is highlighted, so the field must show it too. */
async function isChosen(page: Page, field: Field, { selected, text }: Choice): Promise<boolean> {
  const shown = selected ? asList(await page.on('field', field.ref)) : [];
  return summedIn(shown) > 0 || has(shown, text);
}

/** Gives the text of the option that it clicked. */
async function pick(
  page: Page,
  field: Field,
  wanted: string,
  { multiple, takesNew }: { multiple: boolean; takesNew: boolean },
): Promise<string> {
  for (let tries = 0; ; tries++) {
    const choice = await seek(page, field, wanted, takesNew);
    if (!choice) return wanted;
    try {
      if (!(multiple && (await isChosen(page, field, choice)))) await clickChoice(page, usable(choice));
      return choice.text;
    } catch (error) {
      // A list is rendered anew when a search's results arrive, and closes when the page moves the focus.
      const hasClosed = error instanceof Unreachable && !(await page.on('choices', field.ref)).popup;
      if (!(error instanceof Stale || hasClosed) || tries === 3) throw error;
    }
  }
}

async function clickChoice(page: Page, { ref, text }: Choice): Promise<void> {
  const point = await page.aim({ ref }).catch(() => undefined);
  if ((await page.on('text', ref)) !== text && point) throw new Stale();
  await (point ? page.transport.pointer('click', point) : click(page, { ref, name: text }));
}

/** Gives nothing if the field took the text as a new value of its own. */
async function seek(page: Page, field: Field, wanted: string, takesNew: boolean): Promise<Choice | undefined> {
  const opened = await openList(page, field);
  const { choices } = opened;
  const box = searchBoxOf(field, opened);
  const atOnce = exactChoice(choices, wanted) ?? (box ? await search(page, field, box, wanted) : undefined);
  if (atOnce) return atOnce;
  if (box) {
    // With an option in the list, Enter would take that one.
    const isBare = takesNew && box === field.ref && (await page.on('choices', field.ref)).choices.length === 0;
    if (isBare && (await addChip(page, field, wanted))) return undefined;
    const cleared = performance.now();
    await typeText(page, { ref: box }, '');
    await page.settle(cleared);
    await openPopup(page, field, WAITS.debounce);
  }
  const { picked, seen } = await scanPopup(page, field, (inView) => exactChoice(inView, wanted));
  const near = picked ? undefined : onlyPartialChoice(seen, wanted);
  const found = near ? (await scanPopup(page, field, (inView) => exactChoice(inView, near.text))).picked : picked;
  if (!found) throw noSuchOption(wanted, seen.length > 0 ? seen : choices);
  return found;
}

/** Types the value to narrow the list. */
async function search(page: Page, field: Field, box: Ref, wanted: string): Promise<Choice | undefined> {
  const since = performance.now();
  await typeText(page, { ref: box }, wanted);
  return page.until(async () => {
    await page.settleIfBusy(since);
    const { choices } = await page.on('choices', field.ref);
    const near = performance.now() - since > WAITS.debounce ? onlyPartialChoice(choices, wanted) : undefined;
    return exactChoice(choices, wanted) ?? (near && !/["“'«]/.test(near.text) ? near : undefined);
  });
}

/** Takes choices out: by their options or their own buttons, by the field's clear button, or with Backspace. */
async function drop(
  page: Page,
  field: Field,
  surplus: string[],
  multiple: boolean,
  read: () => Promise<string[]>,
): Promise<void> {
  const gone = () => page.until(async () => !(await read()).some((text) => surplus.includes(text)), WAITS.chipRemoval);
  if (surplus.length === 0) return;
  if (multiple) {
    for (const text of surplus) {
      if (await page.on('remover', field.ref, text)) await closePopup(page, field);
      if (
        await removeChip(page, field, text).catch((error) =>
          error instanceof Unreachable ? false : Promise.reject(error),
        )
      )
        continue;
      await openList(page, field);
      const { picked } = await scanPopup(page, field, (inView) => exactChoice(inView, text));
      if (picked) await clickChoice(page, picked);
    }
    if (await gone()) return;
  }
  if ((await pressClear(page, field)) && (await gone())) return;
  if (field.entry === 'searchable') {
    await typeText(page, field, '');
    // In some, one Backspace marks the last choice and the next removes it.
    for (const _ of surplus) await page.keys('Backspace', 'Backspace');
    await closePopup(page, field);
    await page.on('edit', field.ref, { do: 'blur' });
    if (await gone()) return;
  }
  const { choices } = await openList(page, field);
  const blank = choices.find(({ text }) => /^[-–—\s]*$/.test(text) || meansOnly(text, 'none'));
  // In some lists a second click on an option takes it out.
  const last = blank ?? (multiple ? undefined : exactChoice(choices, surplus.join(', ')));
  if (last) await clickChoice(page, last);
}
