// Buttons that the caller did not name, found by their words and icons.

import { controlName } from '../actions/describe.ts';
import { NotFound } from '../actions/target.ts';
import { listOf } from '../actions/wording.ts';
import type { Control } from '../page/protocol.ts';
import { depicts, likelihood, type Meaning, means, meansOnly, mentions } from '../page/vocabulary/index.ts';
import { fold, hasWords } from '../page/wording.ts';

const SAVING: Meaning[] = ['save', 'submit', 'update', 'make'];

/** The likelier meanings come first. */
const PURPOSES = {
  create: { words: ['create'], icons: ['create'] },
  save: { words: [...SAVING, 'add', 'send', 'apply', 'confirm'], icons: ['save'] },
  edit: { words: ['edit', 'change', 'update'], icons: ['edit'] },
  delete: { words: ['delete'], icons: ['delete'] },
  /** A child row is often dropped with a cross. */
  drop: { words: ['delete', 'cross'], icons: ['delete', 'cross'] },
  confirm: { words: ['delete', 'confirm', 'continue'], icons: ['confirm'] },
  cancel: { words: ['cancel', 'close', 'discard'], icons: ['close'] },
  more: { words: ['more'], icons: ['more'] },
} satisfies Record<string, { words: Meaning[]; icons: Meaning[] }>;

export type Purpose = keyof typeof PURPOSES;

export function buttonFor(purpose: Purpose, offered: Control[]): Control | undefined {
  const { words, icons } = PURPOSES[purpose];
  // A link called "Create" or "Add" leads away from a form; it does not save it.
  const controls =
    purpose === 'save'
      ? offered.filter(({ role, name }) => role === 'button' && !mentions(name, 'saveVariant'))
      : offered;
  // "Change password" and "Update status" are other things.
  const isOther = (name: string) => purpose === 'edit' && !means(name, 'edit') && !meansOnly(name, 'change', 'update');
  const score = ({ name }: Control) => (isOther(name) ? 0 : likelihood(name, ...words));
  const tests = [
    (control: Control) => score(control) > 0 && score(control) === best,
    ({ icon }: Control) => depicts(icon, ...icons),
    ({ opensMenu }: Control) => purpose === 'more' && opensMenu === true,
    ({ submits }: Control) => purpose === 'save' && submits === true,
  ];
  // Beside a form's own Delete, a small icon of that name may delete the record that a field points to.
  const wordedFirst = controls.toSorted((a, b) => Number(a.wordless ?? 0) - Number(b.wordless ?? 0));
  // "Add comment" beside a form does not save it, where the form has a submit button of its own.
  const isBeside = ({ name, submits }: Control) =>
    purpose === 'save' &&
    !submits &&
    !means(name, ...SAVING) &&
    controls.some(({ sendsFields }) => sendsFields) &&
    /\s/.test(name);
  const likely = wordedFirst.filter((control) => !isBeside(control));
  const best = Math.max(...likely.map(score));
  return tests.map((test) => likely.find(test)).find(Boolean);
}

/** The control with this name, icon or `#N`. */
export function buttonNamed(target: string, controls: Control[]): Control | undefined {
  const position = /^#(\d+)$/.exec(target)?.[1];
  if (position) return controls[Number(position) - 1];
  return (
    controls.find(({ name, icon }) => fold(name) === fold(target) || icon === target) ??
    controls.find(({ name, icon }) => hasWords(`${name} ${icon ?? ''}`, target))
  );
}

export const noButton = (what: string, argument: string, controls: Control[]): NotFound =>
  new NotFound(
    `No ${what} button found; name it with ${argument}. On offer: ${listOf(controls.map(controlName)) || 'none'}`,
  );
