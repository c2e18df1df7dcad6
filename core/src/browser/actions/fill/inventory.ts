// What a form's fields take, as far as opening them tells.
import { type Page, Unreachable } from '../../chrome/page.ts';
import type { Field, Snapshot } from '../../page/protocol.ts';
import { describeInventory } from '../describe.ts';
import { labelled, quote } from '../wording.ts';
import { closePopup, openList, searchBoxOf } from './popup.ts';

const MOST_OPENED = 12;

const hidesOptions = ({ entry, kind, locked }: Field) =>
  !locked && kind !== 'date' && (entry === 'popup' || entry === 'searchable');

export async function takeInventory(page: Page, screen: Snapshot): Promise<string[]> {
  const absent = (await page.askAll('absentFields')).flat();
  const unopened: string[] = [];
  for (const [index, field] of screen.fields.filter(hidesOptions).entries())
    if (index >= MOST_OPENED || !(await peek(page, field))) unopened.push(field.label);
  const behind = (name?: string) => absent.filter(({ toggle }) => toggle?.name === name).map(({ label }) => label);
  const toggles = new Set(absent.flatMap(({ toggle }) => toggle?.name ?? []));
  return [
    ...describeInventory(screen),
    ...[...toggles].flatMap((name) => labelled(`fields behind ${quote(name)}`, behind(name), 20)),
    ...labelled('options not read', unopened, 20),
    ...labelled('fields not read', behind(undefined), 20),
  ];
}

/** Opens the field and notes what it shows. False if nothing opened. */
async function peek(page: Page, field: Field): Promise<boolean> {
  try {
    const opened = await openList(page, field);
    if (opened.calendar) field.kind = 'date';
    else field.options = opened.choices.map(({ text }) => text).filter(Boolean);
    if (opened.multiple) field.kind = 'multiselect';
    else if (opened.search && field.options?.length === 0 && field.kind === 'select') field.kind = 'autocomplete';
    await closePopup(page, field);
    await page.on('edit', field.ref, { do: 'blur' });
    return opened.popup !== undefined || searchBoxOf(field, opened) !== undefined;
  } catch (error) {
    if (error instanceof Unreachable) return false;
    throw error;
  }
}
