// Fields whose choices are always at hand: native pickers, toggles, radios and sliders.

import type { Page } from '../../chrome/page.ts';
import { unlessStale } from '../../chrome/transport.ts';
import type { Choice, Ref } from '../../page/protocol.ts';
import { WAITS } from '../../page/waits.ts';
import { reach } from '../target.ts';
import { exactChoice, onlyPartialChoice } from './compare.ts';
import { asList, type Enter, noSuchOption, Refused, usable } from './entry.ts';

const MOST_ARROWS = 1000;
const MOST_CLICKS = 4;
const FORMATS: Record<string, string> = {
  date: 'YYYY-MM-DD',
  time: 'HH:MM',
  'datetime-local': 'YYYY-MM-DDTHH:MM',
  month: 'YYYY-MM',
  week: 'YYYY-Www',
  color: '#rrggbb',
};

export const enterAssigned: Enter = async (page, field, [text = '']) => {
  if (field.kind === 'file') throw new Refused('it takes a file: use upload');
  const value = field.kind === 'datetime-local' ? text.replace(' ', 'T') : text;
  await page.on('edit', field.ref, { do: 'assign', value });
  const taken = (await page.on('field', field.ref)).value;
  await page.on('edit', field.ref, { do: 'blur' });
  if (value !== '' && taken === '' && FORMATS[field.kind]) throw new Refused(`it takes ${FORMATS[field.kind]}`);
  const plain = (one: unknown) =>
    String(one)
      .toLowerCase()
      .replace(/(\d\d:\d\d):00$/, '$1');
  return (now) => plain(now.value) === plain(value) || (field.kind === 'slider' && Number(now.value) === Number(value));
};

/** Native selects, radio groups and checkbox groups. */
export const enterListed: Enter = async (page, field, values) => {
  let choices: Choice[] = [];
  const choose = (wanted: string) => exactChoice(choices, wanted) ?? onlyPartialChoice(choices, wanted);
  await page.until(async () => {
    ({ choices } = await page.on('choices', field.ref));
    return values.every(choose);
  }, WAITS.dependentOptions);
  const picked = values.map((wanted) => {
    const choice = choose(wanted);
    if (!choice)
      throw noSuchOption(
        wanted,
        choices.filter(({ title }) => title !== ''),
      );
    return usable(choice);
  });
  if (field.entry === 'assigned') {
    await page.on('edit', field.ref, { do: 'select', options: picked.map(({ text }) => text) });
    await page.on('edit', field.ref, { do: 'blur' }).catch(() => {});
  } else {
    if (field.kind === 'radio' && picked.length === 0 && field.value)
      throw new Refused('a radio group cannot be emptied');
    const flips = (choice: Choice) =>
      picked.includes(choice)
        ? !choice.selected
        : choice.selected && (Array.isArray(field.value) || picked.length === 0);
    for (const choice of choices.filter(flips)) await flip(page, choice.ref, choice.text);
  }
  const texts = picked.filter(({ title }) => title !== '').map(({ text }) => text);
  return (now) => asList(now).toSorted().join(', ') === texts.toSorted().join(', ');
};

/** Clicks a checkbox, switch or radio. A second click would undo the first, so only one that missed is repeated. */
async function flip(page: Page, ref: Ref, name: string): Promise<void> {
  for (let tries = 0; tries < MOST_CLICKS; tries++) {
    const { point } = await reach(page, async () => ({ ref, name }));
    await page.on('edit', ref, { do: 'guardClick' });
    await page.transport.pointer('click', point);
    const missed = await page.on('clickMissed', ref).catch(unlessStale);
    if (!missed) return;
    await page.settle(performance.now());
  }
}

const TRUTHS: Record<string, boolean> = {
  true: true,
  yes: true,
  on: true,
  1: true,
  false: false,
  no: false,
  off: false,
  0: false,
};

export const enterToggle: Enter = async (page, field, [text = 'false']) => {
  const wanted = TRUTHS[text.toLowerCase()];
  if (typeof wanted !== 'boolean') throw new Refused('it takes true or false');
  if (field.value !== wanted) await flip(page, field.ref, field.label);
  return (now) => now.value === wanted;
};

/** Arrow keys reach an exact value, where dragging would not. */
export const enterArrows: Enter = async (page, field, [text = '']) => {
  const wanted = Number(text);
  if (text === '' || Number.isNaN(wanted)) throw new Refused('it takes a number');
  await page.on('edit', field.ref, { do: 'focus' });
  let value = Number(field.value);
  for (let presses = 0; value !== wanted && presses < MOST_ARROWS; presses++) {
    const before = value;
    await page.keys(wanted > value ? 'ArrowRight' : 'ArrowLeft');
    await page.until(async () => {
      value = Number((await page.on('field', field.ref)).value);
      return value !== before;
    }, WAITS.sliderMove);
    if (value === before || Math.sign(wanted - value) !== Math.sign(wanted - before)) break;
  }
  return (now) => Number(now.value) === wanted;
};
