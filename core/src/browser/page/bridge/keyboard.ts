// A keyboard made of events. The browser does nothing for a script's key events, so what a key does is done here.
import { focused } from '../tree.ts';
import { commitEdit, focusNext, noteEdit } from './focus.ts';
import type { Stroke } from './protocol.ts';
import { nextTurn } from './turn.ts';

const [ALT, CONTROL, META, SHIFT] = [1, 2, 4, 8];
const BUTTON = 'button, summary, input:is([type=button], [type=submit], [type=reset], [type=image])';
const TOGGLE = 'input:is([type=checkbox], [type=radio])';
const CARET_MOVES: Record<string, [direction: string, by: string]> = {
  ArrowLeft: ['left', 'character'],
  ArrowRight: ['right', 'character'],
  ArrowUp: ['backward', 'line'],
  ArrowDown: ['forward', 'line'],
  Home: ['backward', 'lineboundary'],
  End: ['forward', 'lineboundary'],
};

const target = () => (focused() ?? document.body) as HTMLElement;

export async function keys(strokes: Stroke[]): Promise<void> {
  for (const stroke of strokes) {
    const proceeds = fire('keydown', stroke) && (!stroke.text || fire('keypress', stroke));
    if (proceeds) perform(stroke, target());
    await nextTurn();
    const isClick = fire('keyup', stroke) && proceeds && stroke.key === ' ';
    if (isClick && target().matches(`${BUTTON}, ${TOGGLE}`)) target().click();
  }
}

export const insertText = (text: string): void => change('insertText', 'insertText', text);

function fire(type: string, { key, code, keyCode, text, modifiers }: Stroke): boolean {
  const charCode = type === 'keypress' ? (text?.charCodeAt(0) ?? 0) : 0;
  const [altKey, ctrlKey, metaKey, shiftKey] = [ALT, CONTROL, META, SHIFT].map((bit) => (modifiers & bit) !== 0);
  return target().dispatchEvent(
    new KeyboardEvent(type, {
      ...{ bubbles: true, cancelable: true, composed: true, view: window },
      ...{ key, code, charCode, keyCode: charCode || keyCode, which: charCode || keyCode },
      ...{ altKey, ctrlKey, metaKey, shiftKey },
    }),
  );
}

function perform({ key, text, modifiers }: Stroke, control: HTMLElement): void {
  if (modifiers & (CONTROL | META)) {
    if (key === 'a') document.execCommand('selectAll');
    if (key === 'z') change('historyUndo', 'undo');
  } else if (key === 'Enter') enter(control);
  else if (key === 'Tab') focusNext(modifiers & SHIFT ? -1 : 1);
  else if (key === 'Escape') dismiss();
  else if (key === 'Backspace') change('deleteContentBackward', 'delete');
  else if (key === 'Delete') change('deleteContentForward', 'forwardDelete');
  else if (text) insertText(text);
  else if (!stepValue(control, key) && CARET_MOVES[key])
    getSelection()?.modify(modifiers & SHIFT ? 'extend' : 'move', ...CARET_MOVES[key]);
}

/** An editing command keeps to `maxlength` and fires `input`, as typing does. */
function change(inputType: string, command: string, data?: string): void {
  const control = target();
  if (!control.matches(':read-write')) return;
  const init = { bubbles: true, cancelable: true, composed: true, inputType, data };
  if (control.dispatchEvent(new InputEvent('beforeinput', init)) && document.execCommand(command, false, data))
    noteEdit(control);
}

function enter(control: HTMLElement): void {
  if (control.matches(`${BUTTON}, a[href]`)) control.click();
  else if (control.isContentEditable) change('insertParagraph', 'insertParagraph');
  else if (control instanceof HTMLTextAreaElement) change('insertLineBreak', 'insertLineBreak');
  else if (control instanceof HTMLInputElement) {
    commitEdit();
    const parts = [...(control.form?.elements ?? [])] as HTMLInputElement[];
    const submit = parts.find(({ type }) => type === 'submit');
    const typed = parts.filter((part) => part.matches(`input:not([type=hidden], [type=file], ${BUTTON}, ${TOGGLE})`));
    if (submit) submit.click();
    else if (typed.length <= 1) control.form?.requestSubmit();
  }
}

function dismiss(): void {
  const popover = [...document.querySelectorAll<HTMLElement>(':popover-open:not([popover=manual])')].at(-1);
  const dialog = [...document.querySelectorAll<HTMLDialogElement>('dialog:modal')].at(-1);
  if (popover) popover.hidePopover();
  else if (dialog?.dispatchEvent(new Event('cancel', { cancelable: true }))) dialog.close();
}

/** Arrows change the value of a number, a slider or a select. Tells whether this was one. */
function stepValue(control: HTMLElement, key: string): boolean {
  const across = control.matches('[type=range]') ? { ArrowRight: 1, ArrowLeft: -1 } : {};
  const by = ({ ArrowUp: 1, ArrowDown: -1, ...across } as Record<string, number>)[key];
  if (!by) return false;
  if (control instanceof HTMLSelectElement)
    control.selectedIndex = Math.min(Math.max(control.selectedIndex - by, 0), control.length - 1);
  else if (control.matches('input:is([type=number]:read-write, [type=range]):not([step=any])'))
    (control as HTMLInputElement).stepUp(by);
  else return false;
  for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
  return true;
}
