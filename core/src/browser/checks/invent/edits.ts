import type { Wanted } from '../../actions/arguments.ts';
import { type Entered, isEmpty } from '../form.ts';
import { isSame } from '../kept-values.ts';
import type { FormField } from './form-fields.ts';
import { newToken, TOKEN } from './token.ts';
import { isProse, takesAnyText } from './values.ts';

export interface Edit {
  target: string;
  /** Missing when any new value will do. */
  value?: Wanted;
  /** The record's marker afterwards. */
  marker: string;
}

/**
 * Edits of one field each, first those that any app stores as they are. A new address may wait for its confirmation,
 * and a switch or a choice may act on other records.
 */
export function editsOf(fields: FormField[], entered: Entered, marker: string, mayRename: boolean): Edit[] {
  const showsMarker = ({ value }: FormField) =>
    value !== '' &&
    [marker.includes(String(value)), String(value).toLowerCase().includes(marker.toLowerCase())].includes(true);
  const typed = fields.filter(({ entry, kind, purpose }) => entry === 'typed' && kind !== 'password' && !purpose);
  const others = typed.filter((field) => !showsMarker(field));
  const wasEntered = (field: FormField) =>
    Object.values(entered).some(({ value }) => isSame(field.value, value, false));
  const own = others.filter((field) => !isEmpty(field) && wasEntered(field));
  const renamed = TOKEN.test(marker) ? marker.replace(TOKEN, newToken()) : `${marker}x`;
  const renames = typed
    .filter((field) => mayRename && showsMarker(field))
    .map(({ target, value }) => ({ target, value: String(value).replace(marker, renamed), marker: renamed }))
    .filter(({ value }) => value.includes(renamed));
  const anyValue = (some: FormField[]) => some.map(({ target }) => ({ target, marker }));
  return [
    ...anyValue(own.filter((field) => takesAnyText(field) && isProse(field))),
    ...anyValue(own.filter((field) => takesAnyText(field) && !isProse(field))),
    ...anyValue(own.filter(({ kind }) => kind === 'number')),
    ...renames.slice(0, 1),
    ...anyValue(own.filter((field) => !takesAnyText(field) && field.kind !== 'number')),
    ...anyValue(others.filter((field) => isEmpty(field) && takesAnyText(field))),
  ];
}
