// Filling, submitting and closing the form that is in front.

import type { FormValues } from '../actions/arguments.ts';
import type { Driver } from '../actions/driver.ts';
import { type Effect, step } from '../actions/effect.ts';
import { errorPageIn, showsDefect } from '../actions/error-page.ts';
import { showsText } from '../actions/fill/compare.ts';
import { fill } from '../actions/fill/fill.ts';
import { type Pressed, press } from '../actions/press.ts';
import { describeRequest, succeeded } from '../actions/report.ts';
import { locate, NotFound } from '../actions/target.ts';
import { listOf, quote, showValue } from '../actions/wording.ts';
import { parseBody } from '../chrome/bodies.ts';
import { Unreachable } from '../chrome/page.ts';
import type { Exchange } from '../chrome/traffic.ts';
import type { Control, Field, FieldValue } from '../page/protocol.ts';
import { includes, squeeze } from '../page/wording.ts';
import { buttonFor, noButton } from './buttons.ts';

/** Fields as they were read back, by the caller's labels. */
export type Entered = Record<string, Field>;

export class NotFilled extends Error {}

export async function fillAll(driver: Driver, values: FormValues): Promise<Entered> {
  const { fields } = await fill(driver, values);
  const misses = fields.flatMap(({ label, problem }) => (problem ? `${label}: ${problem}` : []));
  if (misses.length > 0) throw new NotFilled(misses.join('; '));
  return Object.fromEntries(fields.flatMap(({ label, field }) => (field ? [[label, field]] : [])));
}

export async function fieldNamed({ page }: Driver, label: string, patienceMs?: number): Promise<Field> {
  const match = await locate(page, label, { among: 'fields', patienceMs });
  if (match.behindDialog) throw new NotFound(`The dialog has no field ${quote(label)}.`);
  return page.on('field', match.ref);
}

export const isEmpty = ({ value }: Field): boolean => value === false || String(value) === '';

export interface Submission {
  /**
   * Who refused it, if anyone. `sent` says only that nobody did: whether it was stored is for the caller to see.
   * `denied` is a reply about the caller and not the values, such as a 403, or no reply.
   */
  outcome: 'sent' | 'unsent' | 'form' | 'server' | 'denied' | 'broken';
  /** The request that carried the form. */
  write?: Exchange;
  /** Missing when the button could not be pressed. */
  effect?: Effect;
  fieldErrors: { label: string; message: string }[];
  disabled: boolean;
  /** The request, field errors and notices in words. */
  told: string;
}

const LATE_WRITE_MS = 1500;
const REFUSING_STATUSES = [400, 409, 422];

/** Presses the save button. `isItsWrite` tells the form's request from others, such as a usage ping. */
export async function submit(
  driver: Driver,
  button?: string,
  isItsWrite?: (write: Exchange) => boolean,
): Promise<Submission> {
  const { page } = driver;
  const [since, position] = [performance.now(), page.transport.journal.position];
  const isOwn = (request: Exchange) => request.isWrite && request.isAppRequest && (isItsWrite?.(request) ?? true);
  const hasWritten = async () => page.transport.traffic.since(since).some(isOwn);
  // A form may first ask the server, after a pause, whether its values are free.
  const followUp = async () => {
    if (!isItsWrite || (await hasWritten()) || page.transport.journal.position > position) return false;
    return (await page.glance()).errors.length === 0 && Boolean(await page.until(hasWritten, LATE_WRITE_MS));
  };
  let pressed: Pressed;
  try {
    pressed = await press(driver, button ?? (await saveButton(driver)), { followUp });
  } catch (error) {
    if (!(error instanceof Unreachable && error.message.includes(' is disabled'))) throw error;
    return { outcome: 'form', fieldErrors: (await driver.page.glance()).errors, disabled: true, told: error.message };
  }
  const { effect } = pressed.effect.native ? await press(driver, 'OK') : pressed;
  const writes = effect.requests.filter(isOwn);
  const write = await finished(driver, writes.find(({ status = 0 }) => status >= 400) ?? writes[0]);
  const { fieldErrors, listedErrors } = effect;
  const errorPage = write && errorPageIn(driver.page.transport.traffic.since(write.startedAt));
  const complaints = [
    ...fieldErrors.map(({ label, message }) => `${label}: ${quote(message)}`),
    ...listedErrors.filter((text) => !effect.notices.includes(text)).map((text) => quote(text)),
  ];
  const told = [
    write
      ? await describeWrite(driver, write, errorPage)
      : `${button ? '' : `pressed ${quote(pressed.name)}, `}no request sent`,
    ...(write && !succeeded(write) && effect.notices.length + complaints.length === 0 ? ['no notice shown'] : []),
    ...(complaints.length > 0 ? [listOf(complaints)] : []),
    ...effect.notices.slice(0, 2).map((notice) => `notice ${quote(notice, 80)}`),
  ].join('; ');
  const outcome = outcomeOf(write, errorPage, fieldErrors.length + listedErrors.length > 0);
  return { outcome, write, effect, fieldErrors, disabled: false, told };
}

/** Errors on the page that a save was redirected to may be about another form, so there the list decides. */
export const isSurelyRefused = ({ outcome, write, effect, fieldErrors }: Submission): boolean =>
  outcome === 'form' || (outcome === 'server' && (!write?.redirectedTo || (!effect?.url && fieldErrors.length > 0)));

/** Whether a write has any of these values in it. One whose body Chrome does not show may have. */
export function carriesAny(values: FieldValue[], write: Exchange): boolean {
  const { url, headers, body } = write.unmasked();
  if (body === undefined && headers['content-type']) return true;
  const leavesOf = (sent: unknown): string[] =>
    typeof sent === 'object' && sent !== null ? Object.values(sent).flatMap(leavesOf) : [String(sent)];
  const sent = [
    ...new URL(url).searchParams.values(),
    ...leavesOf(parseBody(body ?? '', headers['content-type'] ?? '')),
  ];
  const core = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  // A short value is found in any long text by chance.
  const holds = (leaf: string, value: string) =>
    leaf === value || (core(value).length > 3 && core(leaf).includes(core(value)));
  return values.flat().some((value) => value !== '' && sent.some((leaf) => holds(leaf, String(value))));
}

const lastOf = (request: Exchange): Exchange => (request.redirectedTo ? lastOf(request.redirectedTo) : request);

/** `errorPage` is where the write led: the record may be stored, but the person sees an error. */
export async function describeWrite(driver: Driver, write: Exchange, errorPage?: Exchange): Promise<string> {
  const end = [errorPage, lastOf(write)].find((one) => one && one !== write && (one.status ?? 0) >= 400);
  const after = end ? `, which leads to ${await describeRequest(driver, end)}` : '';
  return `${await describeRequest(driver, write)}${after}`;
}

export function outcomeOf(
  write: Exchange | undefined,
  errorPage?: Exchange,
  showsErrors = false,
): Submission['outcome'] {
  if (!write) return showsErrors ? 'form' : 'unsent';
  const failed = [write, lastOf(write), errorPage].find(
    (one) => one && (one === write ? !succeeded(one) : (one.status ?? 0) >= 400),
  );
  // A server-rendered form comes back with its errors and a status of 200.
  if (!failed) return showsErrors ? 'server' : 'sent';
  if (failed === write && REFUSING_STATUSES.includes(write.status ?? 0)) return 'server';
  return showsDefect(failed) ? 'broken' : 'denied';
}

/** Waits for a write, if the server is slower than a step is patient. */
export async function finished({ page }: Driver, write: Exchange | undefined): Promise<Exchange | undefined> {
  if (write && write.status === undefined) {
    await page.until(async () => write.status !== undefined, page.limits.navigationMs);
    await page.settle(write.startedAt);
  }
  return write;
}

async function saveButton({ page }: Driver): Promise<Control> {
  const { controls } = await page.snapshot(0);
  const button = buttonFor('save', controls);
  if (!button) throw noButton('save', '"save"', controls);
  return button;
}

export async function closeDialog(driver: Driver): Promise<void> {
  const { page } = driver;
  const { dialog, controls } = await page.snapshot(0);
  if (!dialog) return;
  const cancel = buttonFor('cancel', controls);
  if (cancel) await press(driver, cancel);
  else await step(driver, { action: 'key', args: ['Escape'] }, () => page.keys('Escape'));
  if (page.transport.dialog) await press(driver, 'OK');
}

export const isComparable = ({ kind }: Field): boolean => kind !== 'password' && kind !== 'file';

/** The entered values that the open form does not show, each in words. */
export async function lostValues(driver: Driver, entered: Entered): Promise<string[]> {
  const shown = new Map<string, FieldValue>();
  const compare = async ([label, before]: [string, Field], patienceMs?: number) => {
    const { value } = await fieldNamed(driver, label, patienceMs);
    // A record's page may print the value, and have an empty field of that name for something new, such as a comment.
    if (value === '' && (await isPrinted(driver, before))) return [];
    shown.set(label, value);
    return isKept(value, before) ? [] : [`${label} is ${showValue(value, 60)}, not ${showValue(before.value, 60)}`];
  };
  const comparable = Object.entries(entered).filter(([, field]) => isComparable(field));
  const look = async () => (await Promise.all(comparable.map((entry) => compare(entry)))).flat();
  let lost: string[] = [];
  // A form may fill itself in a moment after it opens.
  await driver.page.until(async () => {
    lost = await look();
    return lost.length === 0;
  }, 500);
  for (const [label, field] of comparable)
    if (isKept(shown.get(label) ?? '', field)) for (const { hooks } of driver.wrappings) hooks?.onShown?.(field.label);
  if (lost.length === 0)
    for (const [field, value] of shown) driver.proved({ action: 'expect', args: [{ field, value }] });
  return lost;
}

async function isPrinted({ page }: Driver, { value, kind }: Field): Promise<boolean> {
  if (!['textarea', 'richtext'].includes(kind) || !/\p{L}{3}/u.test(String(value))) return false;
  const { dialog, tables } = await page.snapshot(0);
  const isBesideList = dialog !== undefined || tables.some(({ rowCount }) => rowCount > 0);
  return !isBesideList && includes(await page.text(), String(value));
}

/** An app may tidy words, as by lowering an address or adding a slash, so long as it loses none of them. */
const isKept = (shown: FieldValue, { value, kind, entry }: Field) =>
  isSame(shown, value, kind === 'number') ||
  (entry === 'typed' && kind !== 'number' && /\p{L}/u.test(String(value)) && showsText(String(shown), String(value)));

export function isSame(shown: FieldValue, expected: FieldValue, isNumeric: boolean): boolean {
  const plain = (value: FieldValue) =>
    [value]
      .flat()
      .map((part) => squeeze(String(part)))
      .sort()
      .join(', ');
  const [a, b] = [plain(shown), plain(expected)];
  // 12.5 may come back as 12.50; but 007 must not come back as 7.
  const mayBePadded = isNumeric || (/^-?(0|[1-9]\d*)(\.\d+)?$/.test(b) && a.includes('.'));
  return a === b || (mayBePadded && a !== '' && b !== '' && Number(a) === Number(b));
}
