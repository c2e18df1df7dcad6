// A refusal changes the invented values for the next try.
import { mentions } from '../../page/vocabulary/index.ts';
import { hasWords } from '../../page/wording.ts';
import { isEmpty } from '../form.ts';
import { serverRules, withColumn } from '../server-rules.ts';
import type { Submission } from '../submit.ts';
import { blame, complaintsOf } from './blame.ts';
import type { Choices } from './choices.ts';
import type { Draft } from './draft.ts';
import type { FormField } from './form-fields.ts';
import { isChoice, isSoleFlag, isToggle, wantsNoText } from './values.ts';

const MOST_TRIES = 7;

/** The app did not take the values, and stored nothing. */
export class NotAccepted extends Error {
  constructor(readonly submission: Submission) {
    super(`${submission.told.replace(/\.$/, '')}. Give values that the form accepts`);
  }
}

/** Saves a draft, and mends it for as long as a refusal shows how. `save` is told whether it is trying again. */
export async function untilAccepted<Value>(draft: Draft, save: (isRetry: boolean) => Promise<Value>): Promise<Value> {
  for (let tries = 1; ; tries++) {
    try {
      return await save(tries > 1);
    } catch (error) {
      if (!(error instanceof NotAccepted) || tries === MOST_TRIES || !(await mend(draft, error.submission)))
        throw error;
    }
  }
}

/** Changes what the refusal points at. False when no invented value is to blame, or none is left to try. */
async function mend({ driver, choices }: Draft, refusal: Submission): Promise<boolean> {
  const blamed = await blame(choices.fields, refusal);
  const unseen = [...choices.folded].filter(
    (label) =>
      hasWords(complaintsOf(refusal), label) &&
      !choices.fields.some((field) => field.label === label) &&
      !choices.notesOn(label).is,
  );
  for (const label of unseen) choices.notesOn(label).is = 'needed';
  if (blamed.size === 0) return unseen.length > 0 || mendBlindly(choices, refusal);
  const ruleOf = await serverRules(driver, refusal.write);
  let isChanged = unseen.length > 0;
  for (const [field, complaint] of blamed) {
    const subject = choices.originalOf(field) ?? field;
    if ((choices.isGiven(subject) && subject === field) || isSoleFlag(field)) return false;
    const notes = Object.assign(choices.notesOn(subject.target), {
      complaint,
      rule: await withColumn(driver, ruleOf(subject)),
    });
    choices.refuse(subject);
    if (subject.target === choices.marked && (wantsNoText(subject, notes) || choices.next(subject) === undefined))
      choices.moveMarker(subject);
    if (subject !== field) choices.notesOn(field.target).is = 'needed';
    isChanged ||= subject !== field || notes.is === 'left alone' || choices.next(subject) !== undefined;
  }
  return isChanged;
}

/** With no field named, it tries fewer fields, then more, and then other spellings of the marker. */
function mendBlindly(choices: Choices, refusal: Submission): boolean {
  const said = complaintsOf(refusal);
  const own = choices.fields.filter((field) => !choices.isGiven(field));
  const optional = own.filter((field) => choices.enteredAs(field) && !choices.isNeeded(field) && !isToggle(field));
  const missing = own.filter((field) => isEmpty(field) && !isToggle(field) && mayAdd(choices, field));
  const typed = missing.filter((field) => !isChoice(field) && choices.brief.fills === 'required');
  // A choice is made only on a sign that a value is missing, and one at a time.
  const lacksValue = refusal.disabled || mentions(said, 'missing', 'prompt');
  const more = typed.length > 0 ? typed : missing.filter(isChoice).slice(0, lacksValue ? 1 : 0);
  const marked = own.find(({ target }) => target === choices.marked);
  if (choices.brief.fills !== 'none' && more.length > 0)
    for (const { target } of more) Object.assign(choices.notesOn(target), { is: 'needed', isHunch: true });
  else if (optional.length > 0) for (const { target } of optional) choices.notesOn(target).is = 'left alone';
  else if (marked && !mentions(said, 'missing')) choices.refuse(marked);
  else return false;
  return !marked || choices.next(marked) !== undefined;
}

/** Choosing records in a list of several may take them from the record that has them now. */
function mayAdd(choices: Choices, { kind, target }: FormField): boolean {
  return !['multiselect', 'checkboxes', 'file'].includes(kind) && !choices.notesOn(target).is;
}
