// Which of the fields on the screen make up a record's form, and which of them names the record.

import type { Driver } from '../../actions/driver.ts';
import type { Field, HeldValue, Ref, Snapshot } from '../../page/protocol.ts';
import { means, mentions } from '../../page/vocabulary/index.ts';
import { fold } from '../../page/wording.ts';
import { UUID } from '../record/keys.ts';
import { isChoice, isProse, takesAnyText, wantsNoText } from './values.ts';

export interface FormField extends Field, Pick<HeldValue, 'form' | 'purpose' | 'isForItem'> {
  /** What `fill` knows it by: its label, with its position among namesakes. */
  target: string;
}

/** The screen at one moment, with what its forms would send. */
export interface Sight extends Snapshot {
  held: HeldValue[];
}

export async function sightOf({ page }: Driver): Promise<Sight> {
  const [screen, held] = await Promise.all([page.snapshot(1), page.askAll('heldValues', [])]);
  // A table of one row and no header lays out a heading and its buttons.
  const laidOut = screen.tables.flatMap(({ columns, rowCount, rows }) => (columns.length + rowCount === 1 ? rows : []));
  return { ...screen, controls: [...screen.controls, ...laidOut.flatMap((row) => row.controls)], held: held.flat() };
}

export const formFields = async (driver: Driver, standing: Ref[], anchor?: Ref): Promise<FormField[]> =>
  formIn(await sightOf(driver), standing, anchor);

/** The form that has `anchor`, or else the largest. `standing` fields belong to the list or the layout. */
export function formIn({ fields, held }: Sight, standing: Ref[], anchor?: Ref): FormField[] {
  const all = fields.flatMap((field): FormField[] => {
    const { form, purpose, isNotForText, isForItem } = held.find(({ ref }) => ref === field.ref) ?? {};
    const namesakes = fields.filter(({ label }) => fold(label) === fold(field.label));
    const target = namesakes.length > 1 ? `${field.label}#${namesakes.indexOf(field) + 1}` : field.label;
    const isAside =
      field.locked ||
      standing.includes(field.ref) ||
      ((purpose === 'search' || (isNotForText && field.entry === 'typed')) && !field.required);
    return form && !isAside ? [{ ...field, form, purpose, target, isForItem }] : [];
  });
  const sizeOf = (form: Ref) => all.filter((field) => field.form === form && field.entry === 'typed').length;
  const largest = all.map(({ form }) => form).sort((a, b) => sizeOf(b) - sizeOf(a))[0];
  const form = all.find(({ ref }) => ref === anchor)?.form ?? largest;
  return all.filter((field) => field.form === form);
}

/** The fields that were there before, also where a new page has drawn them again, as it does the site's own search form. */
export function standingIn({ held: now }: Sight, { held: before }: Sight): Ref[] {
  const outline = ({ form, sentTo }: HeldValue, among: HeldValue[]) =>
    [sentTo, ...among.filter((one) => one.form === form).map(({ label }) => label)].join();
  const outlines = new Set(before.filter(({ sentTo }) => sentTo).map((field) => outline(field, before)));
  const drawnAgain = now.filter((field) => field.sentTo && outlines.has(outline(field, now)));
  return [...before, ...drawnAgain].map(({ ref }) => ref);
}

/** As `book_set-0-title` and `lines[0][item]` are. Filling a blank one makes a record of another kind. */
export const isInChildRow = ({ name = '' }: Field): boolean => /-\d+-\w|\[\d+\]\[/.test(name);

/** The fields that could hold a record's marker, first the one that a list with these columns is likeliest to show. */
export function namingFields(fields: FormField[], columns: string[]): FormField[] {
  const isColumn = ({ label }: Field) => columns.some((column) => fold(column) === fold(label));
  const lastWord = ({ label }: Field) => label.split(' ').at(-1) ?? '';
  // "Product name" may stand under "Name" or under "Product".
  const isNearlyColumn = (field: Field) =>
    [lastWord(field), means(lastWord(field), 'name') ? field.label.replace(/ \S+$/, '') : '-'].some((part) =>
      columns.map(fold).includes(fold(part)),
    );
  const weight = (field: Field) =>
    (takesAnyText(field) ? 8 : wantsNoText(field) ? -4 : 0) +
    (isColumn(field) ? 4 : isNearlyColumn(field) ? 2 : 0) +
    (isProse(field) ? -4 : means(field.label, 'prose') ? -2 : 0) +
    (means(lastWord(field), 'name') ? 3 : mentions(`${field.label} ${field.name}`, 'name') ? 1 : 0) +
    (means(field.label, 'name') ? 1 : 0) +
    (mentions(field.label, 'slug') ? -3 : 0) +
    (field.required ? 2 : 0) +
    (isInChildRow(field) ? -8 : 0);
  const takesText = (field: FormField) =>
    (['text', 'email', 'url'].includes(field.kind) || isProse(field)) &&
    (!isChoice(field) || field.kind === 'autocomplete') &&
    field.purpose !== 'confirmation' &&
    !UUID.test(String(field.value));
  return fields.filter(takesText).sort((a, b) => weight(b) - weight(a));
}
