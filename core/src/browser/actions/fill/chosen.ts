// Custom selects and autocompletes: open, pick, read back.

import { type Page, Unreachable } from '../../chrome/page.ts';
import { Stale } from '../../chrome/transport.ts';
import type { Choice, Field } from '../../page/protocol.ts';
import { meansOnly } from '../../page/vocabulary/index.ts';
import { WAITS } from '../../page/waits.ts';
import { fold } from '../../page/wording.ts';
import { click } from '../target.ts';
import { pressClear } from './clear.ts';
import { exactChoice, onlyPartialChoice, showsChoice } from './compare.ts';
import { asList, type Enter, noSuchOption, usable } from './entry.ts';
import { awaitClosing, closePopup, openPopup, scanPopup } from './popup.ts';
import { typeText } from './typed.ts';

export const enterChosen: Enter = async (page, field, values) => {
  const held = asList(field);
  const missing = values.filter((wanted) => !held.some((text) => fold(text) === fold(wanted)));
  const surplus = held.filter((text) => !values.some((wanted) => fold(text) === fold(wanted)));
  let picked: string[];
  let multiple = field.kind === 'multiselect' || values.length > 1;
  try {
    if (missing.length > 0) multiple ||= (await openList(page, field)).multiple;
    if (multiple || values.length === 0) await drop(page, field, surplus, multiple);
    // A clear button takes the wanted ones out too.
    const kept = surplus.length > 0 && multiple ? asList(await page.on('field', field.ref)) : held;
    picked = values.filter((wanted) => kept.some((text) => fold(text) === fold(wanted)));
    for (const wanted of values.filter((one) => !picked.includes(one)))
      picked.push(await pick(page, field, wanted, multiple));
    if (!multiple && missing.length > 0) await awaitClosing(page, field);
  } finally {
    await closePopup(page, field);
  }
  await page.on('edit', field.ref, { do: 'blur' });
  return (now) => holdsExactly(asList(now), picked);
};

function holdsExactly(shown: string[], picked: string[]): boolean {
  // Chips that do not fit are summed up as "+2".
  const summed = Number(/^\(?\+ ?(\d+)/.exec(shown.at(-1) ?? '')?.[1] ?? 0);
  const named = summed > 0 ? shown.slice(0, -1) : shown;
  if (fold(named.join(', ')) === fold(picked.join(', '))) return true;
  const parts = picked.length > 1 && named.length === 1 ? (named[0] ?? '').split(/, ?/) : named;
  return parts.length + summed === picked.length && parts.every((text) => picked.some((one) => showsChoice(text, one)));
}

export const openList = (page: Page, field: Field) =>
  openPopup(page, field, field.entry === 'searchable' ? WAITS.suggestions : page.limits.settleMs);

/** Gives the text of the option that it clicked. */
async function pick(page: Page, field: Field, wanted: string, multiple: boolean): Promise<string> {
  for (let tries = 0; ; tries++) {
    const choice = usable(await seek(page, field, wanted));
    try {
      if (!(multiple && choice.selected)) await clickChoice(page, choice);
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

async function seek(page: Page, field: Field, wanted: string): Promise<Choice> {
  const { choices } = await openList(page, field);
  const atOnce =
    exactChoice(choices, wanted) ?? (field.entry === 'searchable' ? await search(page, field, wanted) : undefined);
  if (atOnce) return atOnce;
  const { picked, seen } = await scanPopup(page, field, (inView) => exactChoice(inView, wanted));
  const near = picked ? undefined : onlyPartialChoice(seen, wanted);
  const found = near ? (await scanPopup(page, field, (inView) => exactChoice(inView, near.text))).picked : picked;
  if (!found) throw noSuchOption(wanted, seen.length > 0 ? seen : choices);
  return found;
}

/** Types the value to narrow the list. On a miss it takes the text back, so that the whole list shows. */
async function search(page: Page, field: Field, wanted: string): Promise<Choice | undefined> {
  const since = performance.now();
  await typeText(page, field, wanted);
  const found = await page.until(async () => {
    await page.settleIfBusy(since);
    const { choices } = await page.on('choices', field.ref);
    const near = performance.now() - since > WAITS.debounce ? onlyPartialChoice(choices, wanted) : undefined;
    return exactChoice(choices, wanted) ?? (near && !/["“'«]/.test(near.text) ? near : undefined);
  });
  if (found) return found;
  const cleared = performance.now();
  await typeText(page, field, '');
  await page.settle(cleared);
  await openPopup(page, field, WAITS.debounce);
  return undefined;
}

/** Takes choices out: by their options, by the field's clear button, or with Backspace. */
async function drop(page: Page, field: Field, surplus: string[], multiple: boolean): Promise<void> {
  const remaining = async () => asList(await page.on('field', field.ref)).filter((text) => surplus.includes(text));
  const gone = () => page.until(async () => (await remaining()).length === 0, WAITS.chipRemoval);
  if (surplus.length === 0) return;
  if (multiple) {
    for (const text of surplus) {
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
  const blank = (await openList(page, field)).choices.find(
    ({ text }) => /^[-–—\s]*$/.test(text) || meansOnly(text, 'none'),
  );
  if (blank) await clickChoice(page, blank);
}
