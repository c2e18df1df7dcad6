import { z } from 'zod';
import { count } from '../../../api/answers.ts';
import { defineAction } from '../../actions/action.ts';
import { type FormValues, someValues, words } from '../../actions/arguments.ts';
import type { Driver } from '../../actions/driver.ts';
import { fill } from '../../actions/fill/fill.ts';
import { listOf, quote } from '../../actions/wording.ts';
import type { Field } from '../../page/protocol.ts';
import { WAITS } from '../../page/waits.ts';
import { buttonFor } from '../buttons.ts';
import { type Findings, runCheck } from '../findings.ts';
import { fieldNamed, fillAll, isEmpty } from '../form.ts';
import { type Trial, TrialForm } from './trial-form.ts';

export const testRequired = defineAction({
  description: 'Leaves each required field of the open form empty in turn',
  usage: '[{label: valid}, button?, from?]',
  details: 'from is the label to go on from, after a run that was cut short.',
  writes: true,
  check: true,
  args: z.tuple([someValues, words.nullish(), words.optional()]),
  run: (driver, [valid, button, from]) =>
    runCheck(driver, 'testRequired', async (findings) => {
      const form = await TrialForm.open(driver);
      const run = new Run(driver, findings, form, valid, button ?? undefined);
      // A form may save itself as it is typed in, so the guard is up until the values are back.
      await form.guard.during(() => run.leaveEachEmpty(from).finally(() => run.finish()));
    }),
});

/** Many selects cannot be emptied once chosen, so they are tried first, while they are still empty. */
const isUnchosen = (field: Field) => field.entry !== 'typed' && isEmpty(field);

class Run {
  /** The fields as they were, by the caller's labels. */
  readonly #first = new Map<string, Field>();
  readonly #touched = new Set<string>();
  #wasHeld = false;
  #restsOnButton = false;

  constructor(
    private readonly driver: Driver,
    private readonly findings: Findings,
    private readonly form: TrialForm,
    private readonly valid: FormValues,
    private readonly button?: string,
  ) {}

  async leaveEachEmpty(from?: string): Promise<void> {
    const { driver, findings } = this;
    const order = await this.#inOrder(from);
    findings.summary = count(order.length, 'field');
    const unfilled = new Set(Object.keys(this.valid));
    for (const [index, [label, field]] of order.entries()) {
      const goOn = (next: string) => `Open the form afresh and go on with from = ${quote(next)}.`;
      findings.progress(`${index + 1} of ${order.length}: ${label}`);
      const waiting = order.slice(index).flatMap(([other, one]) => (other === label || isUnchosen(one) ? other : []));
      const due = [...unfilled].filter((other) => !waiting.includes(other));
      for (const other of due) unfilled.delete(other);
      unfilled.add(label);
      await this.#makeValid(due);
      if (!(await this.#empty(label))) {
        findings.note(`${label}: cannot be emptied`);
        continue;
      }
      const trial = await withLateError(driver, field, await this.form.submit(this.button));
      this.#judge(label, field, trial);
      const isStillOpen = trial.effect?.closed.length === 0 && !trial.effect.url;
      if (trial.left === undefined && (['form', 'server'].includes(trial.outcome) || (this.#wasHeld && isStillOpen)))
        continue;
      const untried = order.slice(index + 1).map(([other]) => other);
      if (untried[0]) findings.doubt(`not tried: ${untried.join(', ')}. ${goOn(untried[0])}`);
      return;
    }
    if (this.#restsOnButton) await this.#tryButton([...unfilled]);
  }

  /** A button may be disabled for another reason, such as a save that was held and never ended. */
  async #tryButton(unfilled: string[]): Promise<void> {
    const { page } = this.driver;
    await this.#makeValid(unfilled);
    const isEnabled = async () => {
      const [button] = this.button
        ? (await page.find({ target: this.button, among: 'pressable' })).matches
        : [buttonFor('save', (await page.snapshot(0)).controls)];
      return button && !button.disabled;
    };
    if (!(await page.until(isEnabled, WAITS.lateError)))
      this.findings.doubt(
        'the button is disabled with every value given too. Open the form afresh, or give more values.',
      );
  }

  async finish(): Promise<void> {
    const { findings, form } = this;
    if (this.#wasHeld) findings.note(form.doubt);
    if (!form.mayBeReal) return;
    const trouble = await form.putBack(
      Object.fromEntries([...this.#first].filter(([label]) => this.#touched.has(label))),
    );
    if (trouble) findings.note(trouble);
  }

  async #inOrder(from?: string): Promise<[label: string, field: Field][]> {
    for (const label of Object.keys(this.valid)) this.#first.set(label, await fieldNamed(this.driver, label));
    const required = this.form.fields.filter((field) => field.required && !field.locked);
    if (required.length === 0)
      throw new Error('No field of this form is marked as required. Try emptySubmit or matrix.');
    const givenFor = (field: Field) => [...this.#first].find(([, { ref }]) => ref === field.ref);
    const missing = required.filter((field) => !givenFor(field));
    if (missing.length > 0)
      throw new Error(`Give a valid value for ${missing.map(({ label }) => label).join(', ')} too.`);
    const order = [...required.filter(isUnchosen), ...required.filter((field) => !isUnchosen(field))]
      .map(givenFor)
      .filter((given) => given !== undefined);
    const start = from ? order.findIndex(([label]) => label === from) : 0;
    if (start < 0) throw new Error(`${quote(from ?? '')} is not one of the required fields.`);
    return order.slice(start);
  }

  /** A record's own values are valid already, so they are typed over only once they have been emptied. */
  async #makeValid(labels: string[]): Promise<void> {
    const isKept = (label: string) => {
      const field = this.#first.get(label);
      return this.form.owner.is === 'unproved' && !this.#touched.has(label) && field && !isEmpty(field);
    };
    const due = labels.filter((label) => !isKept(label));
    for (const label of due) this.#touched.add(label);
    if (due.length > 0)
      await fillAll(this.driver, Object.fromEntries(due.map((one) => [one, this.valid[one] ?? null])));
  }

  async #empty(label: string): Promise<boolean> {
    const field = await fieldNamed(this.driver, label);
    if (isEmpty(field)) return true;
    this.#touched.add(label);
    const { fields } = await fill(this.driver, { [label]: field.kind === 'checkbox' ? false : '' });
    return !fields[0]?.problem;
  }

  #judge(label: string, field: Field, { outcome, fieldErrors, disabled, told, held, write, left }: Trial): void {
    const { findings } = this;
    const own = fieldErrors.find((error) => error.label === field.label);
    const isHeld = held.length > 0 && (write ? write.simulated : !own && !disabled);
    this.#wasHeld ||= isHeld;
    this.#restsOnButton ||= disabled && !own;
    if (isHeld) findings.doubt(`${label}: the form lets it go empty, and ${listOf(held, 3)} was held`);
    else if (own && (outcome === 'form' || outcome === 'server'))
      findings.note(`${label}: refused by the ${outcome}, ${quote(own.message, 80)}`);
    else if (disabled && fieldErrors.length === 0) findings.note(`${label}: the button is disabled`);
    else if (outcome === 'sent') findings.fail(`${label}: accepted empty (${told})`);
    else if (outcome === 'denied') findings.doubt(`${label}: the server did not judge the values (${told})`);
    // Another field's error, or a button that did nothing, may have kept this one from being looked at.
    else if (outcome === 'unsent' || fieldErrors.length > 0)
      findings.doubt(`${label}: no error on this field (${told}). Check the other values, and name the button.`);
    else findings.fail(`${label}: no error on this field (${told})`);
    if (left) findings.note(`left: ${left}`);
  }
}

/** Some forms show an error a moment after the page has gone quiet. */
async function withLateError({ page }: Driver, field: Field, result: Trial): Promise<Trial> {
  const marksField = (errors: Trial['fieldErrors']) => errors.some(({ label }) => label === field.label) && errors;
  if (result.write || result.disabled || marksField(result.fieldErrors)) return result;
  const fieldErrors = await page.until(async () => marksField((await page.glance()).errors), WAITS.lateError);
  return fieldErrors ? { ...result, outcome: 'form', fieldErrors } : result;
}
