// Buttons that the caller did not name, found by common English and Spanish words and by icons.

import { controlName } from '../actions/describe.ts';
import { NotFound } from '../actions/target.ts';
import { listOf } from '../actions/wording.ts';
import type { Control } from '../page/protocol.ts';
import { fold, hasWords } from '../page/wording.ts';

const REMOVING = ['delete', 'remove', 'destroy', 'eliminar', 'borrar', 'quitar'];
const AGREEING = ['confirm', 'yes', 'ok', 'confirmar', 'si', 'aceptar'];
const SAVING = ['save', 'guardar', 'grabar', 'submit', 'update', 'actualizar', 'create', 'crear'];

/** The likelier words come first. */
const PURPOSES = {
  save: {
    words: [...SAVING, 'add', 'agregar', 'añadir', 'enviar', 'apply', 'done', ...AGREEING],
    icons: /save|floppy/,
  },
  edit: { words: ['edit', 'editar', 'modify', 'modificar', 'change', 'update'], icons: /edit|pencil|(^|-)pen($|-)/ },
  delete: { words: REMOVING, icons: /delete|trash|remove|(^|-)bin($|-)/ },
  /** A child row is often dropped with a cross. */
  drop: { words: [...REMOVING, '×', '✕', 'x'], icons: /delete|trash|remove|close|times|xmark|minus|^x$/ },
  confirm: { words: [...REMOVING, ...AGREEING, 'continue', 'continuar'], icons: /^check$/ },
  cancel: { words: ['cancel', 'cancelar', 'close', 'cerrar', 'discard', 'descartar'], icons: /close|times|xmark|^x$/ },
  more: {
    words: ['more', 'actions', 'options', 'menu', 'acciones', 'opciones', 'mas', '⋮', '…'],
    icons: /dots|more|ellipsis|kebab|^(cog|gear|(caret|chevron)-down)$/,
  },
};

export type Purpose = keyof typeof PURPOSES;

const NOT_SAVING = /another|continue|otro|continuar|draft|borrador/i;

export function buttonFor(purpose: Purpose, offered: Control[]): Control | undefined {
  const { words, icons } = PURPOSES[purpose];
  // A link called "Create" or "Add" leads away from a form; it does not save it.
  const controls =
    purpose === 'save' ? offered.filter(({ role, name }) => role === 'button' && !NOT_SAVING.test(name)) : offered;
  const leading = (name: string) => fold(name.split(/[\s,!]/)[0] ?? '');
  const tests = [
    ...words.flatMap((word) => [
      ({ name }: Control) => fold(name) === fold(word),
      // "Change password" and "Update status" are other things.
      ({ name }: Control) =>
        leading(name) === fold(word) && !(purpose === 'edit' && ['change', 'update'].includes(word)),
    ]),
    ({ icon }: Control) => icon !== undefined && icons.test(icon),
    ({ opensMenu }: Control) => purpose === 'more' && opensMenu === true,
    ({ submits }: Control) => purpose === 'save' && submits === true,
  ];
  // Beside a form's own Delete, a small icon of that name may delete the record that a field points to.
  const wordedFirst = controls.toSorted((a, b) => Number(a.wordless ?? 0) - Number(b.wordless ?? 0));
  // "Add comment" beside a form does not save it, where the form has a submit button of its own.
  const isBeside = ({ name, submits }: Control) =>
    purpose === 'save' &&
    !submits &&
    !SAVING.includes(leading(name)) &&
    controls.some(({ sendsFields }) => sendsFields) &&
    /\s/.test(name);
  const likely = wordedFirst.filter((control) => !isBeside(control));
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
