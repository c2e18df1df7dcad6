// Whose record a form, or a write, is about.

import type { Driver } from '../../actions/driver.ts';
import type { Leaving } from '../../actions/guard.ts';
import { quote } from '../../actions/wording.ts';
import type { Field } from '../../page/protocol.ts';
import { means } from '../../page/vocabulary/index.ts';
import { isEmpty } from '../form.ts';
import { testPrefixOf } from '../marker.ts';
import { keysIn, segmentsOf, shapeOf } from '../record/keys.ts';

export type Owner = { is: 'new' } | { is: 'test'; marker: string } | { is: 'unproved'; because: string };

const WORDED: Field['kind'][] = ['text', 'textarea', 'richtext', 'email', 'url'];

export async function ownerOf(driver: Driver): Promise<Owner> {
  const { page } = driver;
  const prefix = testPrefixOf(driver);
  const { fields, dialog } = await page.snapshot(0);
  const read = await Promise.all(
    fields.map(async (field) => ({ ...field, typedOver: await page.on('typedOver', field.ref) })),
  );
  const worded = read.filter(({ kind, locked }) => WORDED.includes(kind) && !locked);
  const isMarked = ({ value }: Field) => String(value).startsWith(prefix);
  // A form that was sent back shows what had been typed, and not what is stored.
  const wasSentBack = page.transport.traffic.since(0).findLast(({ type }) => type === 'Document')?.isWrite;
  // Only the field that names the record counts: a real order may have a test line.
  const name = worded.find(({ required }) => required) ?? worded[0];
  if (name && isMarked(name) && name.typedOver === null && !wasSentBack)
    return { is: 'test', marker: String(name.value) };

  const required = read.filter((field) => field.required && !field.locked);
  const opensEmpty = (field: (typeof read)[number]) => (field.typedOver === null ? isEmpty(field) : !field.typedOver);
  const lastStep = segmentsOf(new URL(page.url)).at(-1) ?? '';
  const saysNew = means(dialog ? dialog.title : lastStep, 'create');
  // What was typed beside a test value is the caller's own.
  const shown = worded.filter(({ typedOver }) => typedOver === null || !worded.some(isMarked));
  const texts = [...worded.map(({ typedOver }) => typedOver ?? ''), ...shown.map(({ value }) => String(value))];
  const text = texts.find((one) => /\p{L}/u.test(one));
  const unproved = (because: string): Owner => ({ is: 'unproved', because });
  if (required.length > 0 && required.every(({ kind }) => kind === 'password'))
    return unproved('it only sets a password');
  if (saysNew && (required.length === 0 || required.some(opensEmpty) || text === undefined)) return { is: 'new' };
  if (text !== undefined) return unproved(`it shows ${quote(text, 40)}`);
  if (!dialog && editsAt(page.url)) return unproved('its address names a record');
  const typed = read.filter(({ entry, locked, kind }) => entry === 'typed' && !locked && kind !== 'search');
  const isBlank = typed.every(opensEmpty) && (required.length > 0 ? required.some(opensEmpty) : typed.length > 0);
  return isBlank ? { is: 'new' } : unproved('it opened filled in');
}

const isId = (segment: string) => shapeOf(segment.replace(/\.[a-z]+$/i, '')) >= 0;

/** `/items/7/edit`, but not `/projects/7/tasks`. */
function editsAt(url: string): boolean {
  const [last = '', before = ''] = segmentsOf(new URL(url)).toReversed();
  const edits = (segment: string) => means(segment, 'edit', 'update', 'change', 'save');
  return (edits(last) && isId(before)) || (edits(before) && isId(last));
}

export function namesRecord({ method, url, sent }: Leaving): boolean {
  const address = new URL(url);
  const body = typeof sent === 'object' && sent ? Object.entries(sent) : [];
  const has = (key: RegExp, value: RegExp) =>
    [...address.searchParams, ...body].some(([name, text]) => key.test(name) && value.test(`${text ?? ''}`));
  return (
    !['POST', 'GET'].includes(method) ||
    has(/^_method$/i, /put|patch|delete/i) ||
    // An id of any shape counts here, and also one in a form's own wrapper, as in `item[id]`.
    has(/^(_?id|pk|uuid)$|^\w+\[id\]$/i, /^(?!(0|-1|new|null|undefined)?$)/) ||
    keysIn(url, sent).some(({ isParameter }) => isParameter) ||
    isId(segmentsOf(address).at(-1) ?? '') ||
    editsAt(url)
  );
}
