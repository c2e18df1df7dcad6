// A one-time code, typed a character to a box.
import { isShown } from '../looks.ts';
import { all, lineage, memo } from '../tree.ts';

const FEWEST = 4;
const WIDEST = 72;
const TYPED = 'input:is([type=text], [type=tel], [type=number], [type=password], :not([type]))';

function takesOneCharacter(input: Element): boolean {
  if (!input.matches(TYPED)) return false;
  if (input.matches('[maxlength="1"]')) return true;
  const isForCode = input.matches('[autocomplete=one-time-code]') || /\d\D+\d/.test(input.ariaLabel ?? '');
  return isForCode && input.getBoundingClientRect().width <= WIDEST;
}

/** The boxes of a code, if this element holds those and no other control. */
export const codeBoxesIn = memo((group: Element): Element[] => {
  if (group.childElementCount === 0 || group.matches('tr, tbody')) return [];
  const inputs = all('input, select, textarea', group).filter((one) => one.ariaHidden !== 'true' && isShown(one));
  const isCode = inputs.length >= FEWEST && inputs.every((one) => takesOneCharacter(one) && !hasOwnLabel(one, inputs));
  return isCode ? inputs : [];
});

/** The caption of the whole code may point at its first box. */
const hasOwnLabel = (input: Element, boxes: Element[]) =>
  input !== boxes[0] && [...((input as HTMLInputElement).labels ?? [])].some(isShown);

export const codeAround = (control: Element): Element | undefined =>
  takesOneCharacter(control)
    ? lineage(control)
        .slice(1, 4)
        .find((group) => codeBoxesIn(group).length > 0)
    : undefined;
