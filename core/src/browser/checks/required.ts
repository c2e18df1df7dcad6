import { z } from 'zod';
import { count } from '../../api/answers.ts';
import { defineAction } from '../actions/action.ts';
import { type FormValues, someValues, words } from '../actions/arguments.ts';
import type { Driver } from '../actions/driver.ts';
import { fill } from '../actions/fill/fill.ts';
import { describeRequest } from '../actions/report.ts';
import { labelled, quote } from '../actions/wording.ts';
import type { Field } from '../page/protocol.ts';
import { type Findings, runCheck } from './findings.ts';
import { fieldNamed, fillAll, isEmpty, type Submission, submit } from './form.ts';

const LATE_ERROR_MS = 1000;

export const emptySubmit = defineAction({
  description: "Submits the open form unfilled: each field's error, and whether a request left",
  usage: '[button?]',
  writes: true,
  args: z.tuple([words.optional()]),
  async run(driver, [button]) {
    const { fields } = await driver.page.snapshot(0);
    if (fields.length === 0) throw new Error('No form is open. Press the button that opens it first.');
    const { write, fieldErrors, disabled, told, effect } = await submit(driver, button);
    const silent = fields.filter(
      (field) => field.required && isEmpty(field) && !fieldErrors.some(({ label }) => label === field.label),
    );
    const sent = write ? await describeRequest(driver, write) : 'no request sent';
    return [
      `emptySubmit: ${disabled ? told : `${count(fieldErrors.length, 'field error')}, ${sent}`}`,
      ...fieldErrors.map(({ label, message }) => `${label}: ${quote(message)}`),
      ...labelled(
        'required, with no error',
        silent.map(({ label }) => label),
      ),
      ...labelled(
        'already had a value',
        fields.filter((field) => !isEmpty(field)).map(({ label }) => label),
      ),
      ...labelled('notices', effect?.notices.map((notice) => quote(notice)) ?? []),
    ].join('\n');
  },
});

export const testRequired = defineAction({
  description: 'Leaves each required field of the open form empty in turn',
  usage: '[{label: valid}, button?, from?]',
  details: 'from is the label to go on from, after a run that was cut short.',
  writes: true,
  check: true,
  args: z.tuple([someValues, words.nullish(), words.optional()]),
  run: (driver, [valid, button, from]) =>
    runCheck(driver, 'testRequired', (findings) => leaveEachEmpty(driver, findings, valid, button ?? undefined, from)),
});

async function leaveEachEmpty(
  driver: Driver,
  findings: Findings,
  valid: FormValues,
  button?: string,
  from?: string,
): Promise<void> {
  const given = await Promise.all(
    Object.keys(valid).map(async (label) => ({ label, field: await fieldNamed(driver, label) })),
  );
  const required = (await driver.page.snapshot(0)).fields.filter((field) => field.required && !field.locked);
  if (required.length === 0) throw new Error('No field of this form is marked as required. Try emptySubmit or matrix.');
  const labelOf = (field: Field) => given.find((one) => one.field.ref === field.ref)?.label;
  const missing = required.filter((field) => !labelOf(field));
  if (missing.length > 0)
    throw new Error(`Give a valid value for ${missing.map(({ label }) => label).join(', ')} too.`);

  // Many selects cannot be emptied once chosen, so they are tried first, while they are still empty.
  const isChosen = (field: Field) => field.entry !== 'typed' && isEmpty(field);
  const order = [...required.filter(isChosen), ...required.filter((field) => !isChosen(field))];
  const start = from ? order.findIndex((field) => labelOf(field) === from) : 0;
  if (start < 0) throw new Error(`${quote(from ?? '')} is not one of the required fields.`);
  findings.summary = count(order.length - start, 'field');
  let unfilled = Object.keys(valid);
  for (const [index, field] of [...order.entries()].slice(start)) {
    const label = labelOf(field) ?? field.label;
    if (findings.isOutOfTime)
      return findings.fail(`stopped for lack of time. Open the form afresh and go on with from = ${quote(label)}.`);
    const waiting = order.slice(index).filter(isChosen).map(labelOf);
    const due = unfilled.filter((other) => other !== label && !waiting.includes(other));
    if (due.length > 0) await fillAll(driver, Object.fromEntries(due.map((other) => [other, valid[other] ?? null])));
    unfilled = [...new Set([...unfilled.filter((other) => !due.includes(other)), label])];
    const [emptied] = isEmpty(await fieldNamed(driver, label))
      ? []
      : (await fill(driver, { [label]: field.kind === 'checkbox' ? false : '' })).fields;
    if (emptied?.problem) {
      findings.note(`${label}: cannot be emptied`);
      continue;
    }
    const result = await withLateError(driver, field, await submit(driver, button));
    findings.judge(...judge(label, field, result));
    if (result.outcome === 'form' || result.outcome === 'server') continue;
    const untried = order.slice(index + 1).map(labelOf);
    if (untried[0])
      findings.note(
        `not tried: ${untried.join(', ')}. Open the form afresh and go on with from = ${quote(untried[0])}.`,
      );
    return;
  }
}

/** Some forms show an error a moment after the page has gone quiet. */
async function withLateError({ page }: Driver, field: Field, result: Submission): Promise<Submission> {
  const marksField = (errors: Submission['fieldErrors']) => errors.some(({ label }) => label === field.label) && errors;
  if (result.write || result.disabled || marksField(result.fieldErrors)) return result;
  const fieldErrors = await page.until(async () => marksField((await page.glance()).errors), LATE_ERROR_MS);
  return fieldErrors ? { ...result, outcome: 'form', fieldErrors } : result;
}

function judge(
  label: string,
  field: Field,
  { outcome, fieldErrors, disabled, told }: Submission,
): [holds: boolean, line: string] {
  const own = fieldErrors.find((error) => error.label === field.label);
  if (own && (outcome === 'form' || outcome === 'server'))
    return [true, `${label}: refused by the ${outcome}, ${quote(own.message, 80)}`];
  if (disabled && fieldErrors.length === 0) return [true, `${label}: the button is disabled`];
  if (outcome === 'sent') return [false, `${label}: accepted empty (${told}). The record may need purging.`];
  return [false, `${label}: no error on this field (${told})`];
}
