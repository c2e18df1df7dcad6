// Buttons that the caller did not name, found by their words and icons.

import { controlName } from '../actions/describe.ts';
import { NotFound, nameOf } from '../actions/target.ts';
import { listOf } from '../actions/wording.ts';
import { debug } from '../chrome/debug.ts';
import type { Control } from '../page/protocol.ts';
import { depicts, likelihood, type Meaning, means, meansOnly, mentions } from '../page/vocabulary/index.ts';
import { fold, hasWords } from '../page/wording.ts';

const SAVING: Meaning[] = ['save', 'submit', 'update', 'make'];

/** The likelier meanings come first. */
const PURPOSES = {
  view: { words: ['view'], icons: ['view'] },
  save: { words: [...SAVING, 'add', 'send', 'apply', 'confirm'], icons: ['save'] },
  edit: { words: ['edit', 'change', 'update', 'rename'], icons: ['edit'] },
  configure: { words: ['configure'], icons: ['configure'] },
  go: { words: ['go', 'apply', 'ok', 'submit', 'confirm'], icons: ['confirm'] },
  delete: { words: ['delete'], icons: ['delete'] },
  archive: { words: ['archive'], icons: [] },
  /** A child row is often dropped with a cross. */
  drop: { words: ['delete', 'cross'], icons: ['delete', 'cross'] },
  confirm: { words: ['delete', 'confirm', 'continue', 'archive', 'bin'], icons: ['confirm'] },
  cancel: { words: ['cancel', 'close', 'discard'], icons: ['close'] },
  more: { words: ['more'], icons: ['more'] },
} satisfies Record<string, { words: Meaning[]; icons: Meaning[] }>;

export type Purpose = keyof typeof PURPOSES;

/** A form's buttons that do something else than save it. */
const NOT_SAVING: Meaning[] = ['delete', 'cancel', 'close', 'discard', 'clear', 'back', 'search', 'filter', 'signOut'];

export function buttonFor(purpose: Purpose, offered: Control[]): Control | undefined {
  // Beside a form's own Delete, a small icon of that name may delete the record that a field points to.
  const controls = offered.toSorted((a, b) => Number(a.wordless ?? 0) - Number(b.wordless ?? 0));
  const [reason, control] = Object.entries(guesses(purpose, controls)).find(([, one]) => one) ?? [];
  if (control) debug(() => `the ${purpose} button may be ${JSON.stringify(nameOf(control))}: ${reason}`);
  return control;
}

/** Each way to tell the button, the surest first. */
function guesses(purpose: Purpose, controls: Control[]): Record<string, Control | undefined> {
  const { words, icons } = PURPOSES[purpose];
  // "Change password" and "Update status" are other things.
  const isOther = (name: string) =>
    purpose === 'edit' && !means(name, 'edit', 'rename') && !meansOnly(name, 'change', 'update');
  const score = ({ name }: Control) => (isOther(name) ? 0 : likelihood(name, ...words));
  const byWords = (some: Control[]) => some.filter(score).toSorted((a, b) => score(b) - score(a))[0];
  // An icon's label may be the name of its picture, such as "trash".
  const pictureOf = ({ icon, name, wordless }: Control) => icon ?? (wordless && !/\s/.test(name) ? name : undefined);
  const byIcon = (some: Control[]) => some.find((one) => depicts(pictureOf(one), ...icons));
  if (purpose !== 'save')
    return {
      // "Edit description" opens a part of the record at most.
      'it says just that': byWords(
        controls.filter(({ name }) => purpose === 'edit' && meansOnly(name, 'edit', 'rename')),
      ),
      'its words say so': byWords(controls),
      'its icon says so': byIcon(controls),
      'it moves to the bin': controls.find(({ name }) => purpose === 'delete' && meansOnly(name, 'bin')),
      'it is short for that': controls.find(({ name }) => purpose === 'delete' && /^del\.?$/i.test(name)),
      'it opens a menu': controls.find(({ opensMenu }) => purpose === 'more' && opensMenu),
      'its label speaks of a menu': controls.find(
        ({ name, wordless }) =>
          purpose === 'more' && (wordless ? mentions(name, 'more') : means(name.split(' ').at(-1) ?? '', 'more')),
      ),
    };
  // A link called "Create" or "Add" leads away from a form; it does not save it.
  const buttons = controls.filter(
    ({ role, name, icon }) =>
      role === 'button' && !means(name, ...NOT_SAVING) && !depicts(icon, 'delete', 'close', 'search'),
  );
  const plain = buttons.filter(({ name }) => !mentions(name, 'saveVariant'));
  const sending = plain.filter(({ sendsTyped }) => sendsTyped);
  // "Add comment" beside a form does not save it, where the form has a submit button of its own.
  const isBeside = ({ name, submits }: Control) =>
    !submits && !means(name, ...SAVING) && /\s/.test(name) && buttons.some(({ sendsFields }) => sendsFields);
  // Where a tick saves, "Create new" adds something to the record.
  const tick = plain.find(({ icon, wordless }) => wordless && depicts(icon, 'confirm'));
  return {
    'it submits the form that was typed in, and its words say so': byWords(
      sending.filter(({ name }) => means(name, ...SAVING)),
    ),
    // Any button in a form submits it by default, "Generate slug" too.
    'it says just that': plain.find(
      ({ name, sendsFields }) => meansOnly(name, 'save') && !(sendsFields && sending.length > 0),
    ),
    'it submits the form that was typed in': byWords(sending) ?? byIcon(sending) ?? sending[0],
    'its words say so': byWords(
      plain.filter((control) => !isBeside(control) && !(tick && mentions(control.name, 'new'))),
    ),
    'its icon says so': byIcon(plain),
    'it submits a form': plain.find(({ sendsFields }) => sendsFields) ?? plain.find(({ submits }) => submits),
    'no other button submits the form that was typed in': buttons.find(({ sendsTyped }) => sendsTyped),
    'it shows a tick': tick,
    'it is the only one beside Cancel, and says Edit': buttons.find(
      ({ name, wordless }) =>
        !wordless && meansOnly(name, 'edit', 'change') && buttons.every((one) => one.wordless || one.name === name),
    ),
  };
}

/** The button by which a form in several steps goes on. */
export const nextStepIn = (controls: Control[]): Control | undefined =>
  controls.findLast(
    ({ name, role, wordless, inLayout }) =>
      role === 'button' && !wordless && !inLayout && means(name, 'nextPage', 'continue') && !mentions(name, 'page'),
  );

/** The control with this name, icon or `#N`. */
export function buttonNamed(target: string, controls: Control[]): Control | undefined {
  const position = /^#(\d+)$/.exec(target)?.[1];
  if (position) return controls.find(({ name }) => name === target) ?? controls[Number(position) - 1];
  return (
    controls.find(({ name, icon }) => fold(name) === fold(target) || icon === target) ??
    controls.find(({ name, icon }) => hasWords(`${name} ${icon ?? ''}`, target))
  );
}

export function noButton(what: string, argument: string, controls: Control[]): NotFound {
  // The list is cut short, and a site's menus may fill it.
  const names = controls.toSorted((a, b) => Number(a.inLayout ?? 0) - Number(b.inLayout ?? 0)).map(controlName);
  return new NotFound(`No ${what} button found; name it with ${argument}. On offer: ${listOf(names) || 'none'}`);
}
