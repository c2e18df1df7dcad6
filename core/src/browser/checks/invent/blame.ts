import { fold, hasWords } from '../../page/wording.ts';
import { noticesIn, type Submission } from '../submit.ts';
import type { FormField } from './form-fields.ts';
import { isToggle } from './values.ts';

const LONGEST_REPLY = 5000;

/** The fields that a refusal is about, each with what was said of it: beside the field, above the form, or in the reply. */
export async function blame(fields: FormField[], { fieldErrors, effect, write }: Submission) {
  const blamed = new Map<FormField, string>();
  for (const { label, message } of fieldErrors)
    for (const field of fields.filter((one) => fold(one.label) === fold(label))) blamed.set(field, message);
  if (blamed.size > 0) return blamed;
  const reply = Number(write?.status) >= 400 && write?.type !== 'Document' ? await write?.readReply() : undefined;
  const notices = effect ? noticesIn(effect) : [];
  const said = [...(effect?.listedErrors ?? []), ...notices];
  for (const lines of [said, reply?.slice(0, LONGEST_REPLY).split(/[\]}],|\n/) ?? []]) {
    for (const line of lines) {
      const named = fields.filter((field) => namesOf(field).some((name) => hasWords(line, name)));
      // "First name is missing" is not about Name.
      const isPart = (field: FormField) =>
        named.some((other) => other.label !== field.label && hasWords(other.label, field.label));
      // A passing mention is no reason to flip a switch.
      for (const field of named)
        if (!isPart(field) && !(isToggle(field) && notices.includes(line))) blamed.set(field, line);
    }
    if (blamed.size > 0) break;
  }
  return blamed;
}

export const complaintsOf = ({ effect, fieldErrors, write }: Submission): string =>
  [
    ...fieldErrors.map(({ message }) => message),
    ...(effect ? [...effect.listedErrors, ...noticesIn(effect)] : []),
    ...(write?.errors ?? []),
  ].join('\n');

/** `user[first_name]` is `first_name` in a reply, and "first name" in a sentence. */
function namesOf({ label, name = '' }: FormField): string[] {
  const key = name.match(/\w+/g)?.at(-1) ?? label.replaceAll(' ', '_');
  return [label, key, key.replaceAll('_', ' ')].filter((text) => text.length > 1);
}
