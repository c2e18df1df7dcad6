// What was put into a tab's fields, kept from one call to the next for the hooks of a later save.
import type { FormField } from '../../api/actions.ts';
import type { Journal } from '../chrome/journal.ts';
import { keystroke } from '../chrome/keys.ts';
import type { Page } from '../chrome/page.ts';
import { unlessStale } from '../chrome/transport.ts';
import type { Field, FieldValue, Ref } from '../page/protocol.ts';

const MOST_REMEMBERED = 200;

type Entered = Pick<Field, 'ref' | 'label' | 'value'>;

const enteredIn = new WeakMap<Journal, Entered[]>();
/** A native dialog hides the page, so the step that answers it gets the fields from before it opened. */
const lastRead = new WeakMap<Journal, FormField[]>();

const lastEntered = new WeakMap<Journal, { ref?: Ref; step: number }>();

/** `fill` leaves each field so that the page takes its value. An Enter that comes next is meant for the last of them. */
export async function returnToFilled(page: Page, [first]: string[]): Promise<void> {
  const { journal, dialog } = page.transport;
  const { ref, step } = lastEntered.get(journal) ?? {};
  if (!ref || step !== journal.steps || dialog || !first || keystroke(first).key !== 'Enter') return;
  await page.on('edit', ref, { do: 'resume' }).catch(unlessStale);
}

export function noteEntered({ transport: { journal } }: Page, fields: Entered[]): void {
  lastEntered.set(journal, { ref: fields.at(-1)?.ref, step: journal.steps });
  const earlier = (enteredIn.get(journal) ?? []).filter(({ ref }) => !fields.some((field) => field.ref === ref));
  enteredIn.set(journal, [...earlier, ...fields].slice(-MOST_REMEMBERED));
}

export async function fieldsOnScreen(page: Page): Promise<FormField[]> {
  const { journal, dialog } = page.transport;
  if (dialog) return lastRead.get(journal) ?? [];
  const entered = enteredIn.get(journal) ?? [];
  const refs = entered.map(({ ref }) => ref);
  const held = (await page.askAll('heldValues', refs)).flat();
  const fields = held.map(({ ref, value, isNotForText: _, ...field }) => ({
    ...field,
    value: isEmptyMask(value) ? '' : (journal.redactor.data(value, field.name) as FieldValue),
    // A page may draw a field anew, and may use the same one again for another record. Passwords all look alike.
    isEntered: entered.some(
      (one) =>
        String(one.value) === String(value) &&
        (one.ref === ref ||
          (field.kind !== 'password' && one.label === field.label && documentOf(one.ref) === documentOf(ref))),
    ),
  }));
  lastRead.set(journal, fields);
  return fields;
}

/** As `__/__/____` is. */
const isEmptyMask = (value: FieldValue) =>
  typeof value === 'string' && /^[\W_]*__[\W_]*$/.test(value) && !/\p{L}/u.test(value);

const documentOf = (ref: string) => ref.split(':')[0];
