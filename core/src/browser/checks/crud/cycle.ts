import { count } from '../../../api/answers.ts';
import type { FormValues } from '../../actions/arguments.ts';
import type { Driver } from '../../actions/driver.ts';
import { describeRequest } from '../../actions/report.ts';
import { listOf, quote } from '../../actions/wording.ts';
import type { Field } from '../../page/protocol.ts';
import { fold } from '../../page/wording.ts';
import { type Findings, refuseLoginPage } from '../findings.ts';
import { type Entered, fieldNamed, NotFilled } from '../form.ts';
import { Draft } from '../invent/draft.ts';
import { editsOf } from '../invent/edits.ts';
import { formFields } from '../invent/form-fields.ts';
import { NotAccepted, untilAccepted } from '../invent/mending.ts';
import { newDraft } from '../invent/new-draft.ts';
import { compareWithForm, isComparable, isSame } from '../kept-values.ts';
import { markerIn, testPrefixOf } from '../marker.ts';
import type { Plan } from '../plan.ts';
import { RecordList } from '../record/list.ts';
import { openNewForm } from '../record/new-form.ts';
import { OwnRecord } from '../record/own-record.ts';
import { RowActions } from '../record/row-actions.ts';
import type { Submission } from '../submit.ts';
import { StoredRecord } from './stored.ts';

const MOST_EDITS = 3;

export interface ValidValues {
  fields: FormValues;
  marker: { label: string; text: string };
}

/** One record's life on one screen. */
export class Cycle {
  readonly #list: RecordList;
  readonly #rows: RowActions;
  readonly #record: OwnRecord;
  readonly #stored: StoredRecord;
  #entered: Entered = {};
  #extras: string[] = [];
  #uncompared = 0;
  /** What it chose itself, as the arguments that would say so. */
  readonly #used: { open?: string; fields?: FormValues; edit?: FormValues } = {};

  constructor(
    private readonly driver: Driver,
    private readonly plan: Plan,
    private readonly findings: Findings,
  ) {
    const { identify, fields = {} } = plan;
    this.#list = new RecordList(driver);
    this.#rows = new RowActions(driver, this.#list, plan);
    const isTyped =
      !identify || (Object.values(fields).includes(identify) && identify.startsWith(testPrefixOf(driver)));
    const isItsForm = (shown: Field[]) => holdsMostOf(this.#entered, shown);
    this.#record = new OwnRecord(driver, this.#list.others, '', isTyped ? undefined : isItsForm);
    this.#stored = new StoredRecord(driver, this.#list, this.#record, findings);
  }

  async run(): Promise<void> {
    const { plan } = this;
    const { draft, marker, label } = await this.#begin();
    await this.#thenDelete({
      create: () => this.#create(draft, marker),
      reopen: () => this.#reopen(),
      edit: () => (plan.edit ? this.#editAsGiven(plan.edit, label ?? draft.marked) : this.#editSomething()),
    });
  }

  /** Creates a record with an invented marker and deletes it again, to learn what the form accepts. */
  async findValidValues(): Promise<ValidValues | undefined> {
    const { draft, marker } = await this.#begin();
    await this.#thenDelete({ create: () => this.#create(draft, marker) });
    const fields = draft.values;
    const label = Object.keys(fields).find((one) => fields[one] === this.#record.marker) ?? draft.marked ?? '';
    return this.findings.verdict === 'PASS' ? { fields, marker: { label, text: this.#record.marker } } : undefined;
  }

  async #begin(): Promise<{ draft: Draft; marker: string; label?: string }> {
    const { driver, plan } = this;
    await refuseLoginPage(driver);
    const { draft, marker } = await newDraft(driver, plan);
    const label = plan.identify ? undefined : markerIn(driver, plan.fields ?? {})?.label;
    // Only the prefix makes a row safe to delete, so without it every page is read.
    await this.#list.survey(
      [marker, this.#renaming(label) ?? marker],
      Object.values({ ...plan.fields, ...plan.edit }),
      { roughly: !plan.identify },
      `Use another value${plan.identify ? '' : ', or purge'}.`,
    );
    return { draft, marker, label };
  }

  async #thenDelete(phases: Record<string, () => Promise<void>>): Promise<void> {
    const { driver, findings } = this;
    for (const [name, phase] of Object.entries(phases)) {
      const begin = () => {
        findings.progress(name);
        return phase();
      };
      if (!(await findings.attempt(driver, name, begin))) break;
    }
    if (await findings.attempt(driver, 'delete', () => this.#stored.delete(this.#rows))) await this.#list.restore();
    this.#tellWhatWasUsed();
  }

  async #create(draft: Draft, givenMarker: string): Promise<void> {
    const { driver, plan } = this;
    const { saved, id } = await untilAccepted(draft, async (isRetry) => {
      if (isRetry) this.findings.progress('create, with other values');
      if (isRetry) await this.#list.recover();
      const form = await openNewForm(driver, this.#list, plan.open, Object.keys(plan.fields ?? {})[0]);
      this.#used.open = form.guessed;
      this.#entered = await this.#stored.filling(givenMarker, () => draft.fillIn(form));
      // A refused try is told with the values that it had.
      this.#used.fields = draft.invented;
      this.#extras = draft.extras;
      this.#renaming(draft.marked);
      this.#list.expect(draft.fields.map(({ value }) => value));
      const values = Object.values(this.#entered).map(({ value }) => value);
      const [name, aliases] = [draft.marker ?? givenMarker, plan.identify ? [] : draft.uniqueTexts];
      return this.#stored.save({ does: 'create', name, aliases, values, button: form.save ?? plan.save });
    });
    this.findings.note(`create: ${await this.#requestOf(saved)}${id ? `, id ${id}` : ''}`);
  }

  async #reopen(): Promise<void> {
    const { lost, replaced, compared } = await this.#openAndCompare();
    const unread = Object.keys(this.#entered).filter((label) => !compared.includes(label));
    const kept = `${count(compared.length, 'field')} kept${unread.length > 0 ? `; not compared: ${unread.join(', ')}` : ''}`;
    this.#uncompared = unread.length;
    const line = `reopen: ${lost.join('; ') || kept}`;
    // A "Message to the user" rightly comes back empty.
    const mayBeMeant =
      lost.length > 0 && replaced.length === lost.length && replaced.every((label) => this.#extras.includes(label));
    if (mayBeMeant)
      this.findings.doubt(
        `${line}. If the app should keep that, give it in "fields"; if not, give "fields" without it`,
      );
    else this.findings.judge(lost.length === 0, line);
    // The edit is judged on its own, from what the form holds now.
    const now = (label: string) => fieldNamed(this.driver, label, 0).catch(() => undefined);
    const earlier = this.#entered;
    this.#entered = {};
    for (const label of compared) {
      const field = lost.length > 0 ? await now(label) : earlier[label];
      if (field) this.#entered[label] = field;
    }
  }

  async #editAsGiven(edit: FormValues, markedLabel?: string): Promise<void> {
    const draft = new Draft(this.driver, { given: edit, fills: 'none' });
    await this.#edit(draft, Object.keys(edit), this.#renaming(markedLabel) ?? this.#record.marker);
  }

  /** An app may refuse to change one field and not the next. */
  async #editSomething(): Promise<void> {
    const { driver } = this;
    const record = this.#record;
    const anchor = async () => record.fieldIn(await driver.page.snapshot(0))?.ref;
    const fields = await formFields(driver, [], await anchor());
    const edits = editsOf(fields, this.#entered, record.marker, record.hasOwnText).slice(0, MOST_EDITS);
    if (edits.length === 0) throw new Error('no field of the form is safe to change by a guess. Give "edit"');
    for (const [index, { target, value, marker }] of edits.entries()) {
      const draft = new Draft(driver, { given: value === undefined ? {} : { [target]: value }, fills: 'none' });
      if (value === undefined) draft.change(target);
      try {
        if (index > 0) await this.#openAgain();
        this.#used.edit = value === undefined ? {} : { [target]: value };
        return await this.#edit(draft, [target], marker);
      } catch (error) {
        const isUnchanged = error instanceof NotFilled || error instanceof NotAccepted;
        if (!isUnchanged || index === edits.length - 1) throw error;
      }
    }
  }

  async #edit(draft: Draft, labels: string[], name: string): Promise<void> {
    const { driver } = this;
    const record = this.#record;
    const before = await Promise.all(labels.map((label) => fieldNamed(driver, label, 0).catch(() => undefined)));
    const earlier = this.#entered;
    let edited: Entered = {};
    const { saved } = await untilAccepted(draft, async (isRetry) => {
      if (isRetry) await this.#openAgain();
      const anchor = record.fieldIn(await driver.page.snapshot(0))?.ref;
      // A form may save each field as it changes.
      edited = await this.#stored.filling(name, () => record.guarded('edit', () => draft.fillIn({ anchor }), name));
      this.#used.edit = { ...this.#used.edit, ...draft.invented };
      const changesSomething = labels.some((label, index) => {
        const [was, now] = [before[index], edited[label]];
        return now && isComparable(now) && !(was && isSame(was.value, now.value, now.kind === 'number'));
      });
      if (!changesSomething)
        throw new NotFilled('it changes no value that can be read back, so it would prove nothing');
      const values = Object.values({ ...earlier, ...edited }).map(({ value }) => value);
      return this.#stored.save({ does: 'edit', name, values, button: this.plan.save });
    });
    // The form for editing may call a field by another label.
    const isReplaced = ([label, { value }]: [string, Field]) =>
      Object.keys(edited).some((other) => fold(other) === fold(label)) ||
      before.some((was) => was && was.label !== label && was.value === value && /\p{L}{3}/u.test(String(value)));
    this.#entered = { ...Object.fromEntries(Object.entries(earlier).filter((entry) => !isReplaced(entry))), ...edited };
    const told = await this.#requestOf(saved);
    const { lost, compared } = await this.#openAndCompare();
    if (!labels.some((label) => compared.includes(label)))
      throw new Error(`${told}, but the reopened form has no ${listOf(labels.map((label) => quote(label)))}`);
    if (lost.length > 0 && saved.outcome === 'server')
      throw new Error(`${saved.told}. Give values that the form accepts`);
    if (lost.length > 0 && !saved.write) throw new Error(`${saved.told}. If another button saves, name it with "save"`);
    this.findings.judge(lost.length === 0, `edit: ${told}, ${lost.length > 0 ? `but ${lost.join('; ')}` : 'kept'}`);
  }

  /** The marker that the caller's edit gives the record, if it changes that field. */
  #renaming(markedLabel?: string): string | undefined {
    const [, value] =
      Object.entries(this.plan.edit ?? {}).find(([label]) => markedLabel && fold(label) === fold(markedLabel)) ?? [];
    const prefix = testPrefixOf(this.driver);
    if (value === undefined || String(value).startsWith(prefix)) return value === undefined ? undefined : String(value);
    throw new Error(`Nothing was done: the edited ${markedLabel} must start with ${prefix} too.`);
  }

  async #openAgain(): Promise<void> {
    await this.#list.recover();
    await this.#rows.opener.openForm(await this.#list.onlyRowOf(this.#record), this.#record);
  }

  async #openAndCompare() {
    await this.#rows.opener.openForm(await this.#list.onlyRowOf(this.#record), this.#record);
    return compareWithForm(this.driver, this.#entered);
  }

  async #requestOf({ write }: Submission): Promise<string> {
    return write ? describeRequest(this.driver, write) : 'no HTTP write seen, yet it is there after a reload';
  }

  #tellWhatWasUsed(): void {
    const { open, fields = {}, edit = {} } = this.#used;
    const told = (verb: string, values: FormValues) =>
      Object.keys(values).length > 0 ? `${verb} ${listOf(Object.keys(values), 8)}` : [];
    this.findings.summary = [
      open ? `pressed ${quote(open)}` : [],
      told('invented', fields),
      told('edited', edit),
      this.#uncompared > 0 && Object.keys(fields).length > 0 ? `${this.#uncompared} not compared` : [],
    ]
      .flat()
      .join('; ');
    const chosen = Object.entries({ fields, edit }).filter(([, values]) => Object.keys(values).length > 0);
    if (chosen.length > 0) this.findings.note(`used: ${JSON.stringify(Object.fromEntries(chosen))}`);
  }
}

/** With no text of its own, a record is known by its values. The app may have lost one of them. */
function holdsMostOf(entered: Entered, shown: Field[]): boolean {
  const comparable = Object.values(entered).filter(isComparable);
  const kept = comparable.filter(({ label, value, kind }) =>
    shown.some((field) => field.label === label && isSame(field.value, value, kind === 'number')),
  );
  return kept.length >= Math.max(comparable.length - 1, Math.min(comparable.length, 2));
}
