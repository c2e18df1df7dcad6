// Filling, submitting and closing the form that is in front.

import type { FormValues } from '../actions/arguments.ts';
import type { Driver } from '../actions/driver.ts';
import { type Effect, step } from '../actions/effect.ts';
import { fill } from '../actions/fill/fill.ts';
import { press } from '../actions/press.ts';
import { describeRequest, succeeded } from '../actions/report.ts';
import { locate, NotFound } from '../actions/target.ts';
import { listOf, quote, showValue } from '../actions/wording.ts';
import { Unreachable } from '../chrome/page.ts';
import type { Exchange } from '../chrome/traffic.ts';
import type { Control, Field, FieldValue } from '../page/protocol.ts';
import { squeeze } from '../page/wording.ts';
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
  /** Who refused it, if anyone. `sent` says only that nobody did: whether it was stored is for the caller to see. */
  outcome: 'sent' | 'unsent' | 'form' | 'server' | 'broken';
  /** The request that carried the form. */
  write?: Exchange;
  /** Missing when the button could not be pressed. */
  effect?: Effect;
  fieldErrors: { label: string; message: string }[];
  disabled: boolean;
  /** The request, field errors and notices in words. */
  told: string;
}

const REFUSING_STATUSES = [400, 409, 422];

/** Presses the save button. `carries` is text of the form, which tells its request from other writes. */
export async function submit(driver: Driver, button?: string, carries = ''): Promise<Submission> {
  let effect: Effect;
  try {
    ({ effect } = await press(driver, button ?? (await saveButton(driver))));
  } catch (error) {
    if (!(error instanceof Unreachable && error.message.includes(' is disabled'))) throw error;
    return { outcome: 'form', fieldErrors: (await driver.page.glance()).errors, disabled: true, told: error.message };
  }
  if (effect.native) ({ effect } = await press(driver, 'OK'));
  const write = await finishedWrite(driver, effect, carries);
  const { fieldErrors } = effect;
  const deadEnd = deadEndOf(write);
  const told = [
    write ? await describeWrite(driver, write) : 'no request sent',
    ...(write && !succeeded(write) && effect.notices.length + fieldErrors.length === 0 ? ['no notice shown'] : []),
    ...(fieldErrors.length > 0 ? [listOf(fieldErrors.map(({ label, message }) => `${label}: ${quote(message)}`))] : []),
    ...effect.notices.slice(0, 2).map((notice) => `notice ${quote(notice, 80)}`),
  ].join('; ');
  const outcome = deadEnd ? 'broken' : outcomeOf(write, fieldErrors.length > 0);
  return { outcome, write, effect, fieldErrors, disabled: false, told };
}

/** The failed request at the end of a write's redirects: the record may be stored, but the person sees an error. */
export function deadEndOf(write: Exchange | undefined): Exchange | undefined {
  let last = write;
  while (last?.redirectedTo) last = last.redirectedTo;
  return last && last !== write && (last.status ?? 0) >= 400 ? last : undefined;
}

export async function describeWrite(driver: Driver, write: Exchange): Promise<string> {
  const deadEnd = deadEndOf(write);
  const after = deadEnd ? `, which leads to ${await describeRequest(driver, deadEnd)}` : '';
  return `${await describeRequest(driver, write)}${after}`;
}

function outcomeOf(write: Exchange | undefined, showsErrors: boolean): Submission['outcome'] {
  if (!write) return showsErrors ? 'form' : 'unsent';
  // A server-rendered form comes back with its errors and a status of 200.
  if (succeeded(write)) return showsErrors ? 'server' : 'sent';
  return REFUSING_STATUSES.includes(write.status ?? 0) ? 'server' : 'broken';
}

/** The step's write, waited for if the server is slower than a step is patient. */
export async function finishedWrite(
  { page }: Driver,
  { requests }: Effect,
  carries = '',
): Promise<Exchange | undefined> {
  const writes = requests.filter((request) => request.isWrite && request.isAppRequest);
  const write = writes.find(({ sent }) => carries && JSON.stringify(sent ?? '').includes(carries)) ?? writes[0];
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
    shown.set(label, value);
    return isSame(value, before.value, before.kind === 'number')
      ? []
      : [`${label} is ${showValue(value, 60)}, not ${showValue(before.value, 60)}`];
  };
  const comparable = Object.entries(entered).filter(([, field]) => isComparable(field));
  const look = async () => (await Promise.all(comparable.map((entry) => compare(entry)))).flat();
  let lost: string[] = [];
  // A form may fill itself in a moment after it opens.
  await driver.page.until(async () => {
    lost = await look();
    return lost.length === 0;
  }, 500);
  if (lost.length === 0)
    for (const [field, value] of shown) driver.proved({ action: 'expect', args: [{ field, value }] });
  return lost;
}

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
