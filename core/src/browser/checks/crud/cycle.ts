import { count } from '../../../api/answers.ts';
import type { FormValues } from '../../actions/arguments.ts';
import type { Driver } from '../../actions/driver.ts';
import { listOf, quote } from '../../actions/wording.ts';
import type { Field } from '../../page/protocol.ts';
import { fold } from '../../page/wording.ts';
import { type Findings, refuseLoginPage } from '../findings.ts';
import { type Entered, fieldNamed } from '../form.ts';
import type { Draft } from '../invent/draft.ts';
import { untilAccepted } from '../invent/mending.ts';
import { newDraft } from '../invent/new-draft.ts';
import { compareWithForm, isComparable, isSame } from '../kept-values.ts';
import { markerIn, testPrefixOf } from '../marker.ts';
import type { Plan } from '../plan.ts';
import { RecordList } from '../record/list.ts';
import { openNewForm } from '../record/new-form.ts';
import { NoWayIn } from '../record/open-record.ts';
import { OwnRecord } from '../record/own-record.ts';
import { RowActions } from '../record/row-actions.ts';
import { Editing, refuseUnmarked, type Subject } from './editing.ts';
import { describeSave, StoredRecord } from './stored.ts';

export interface ValidValues {
  fields: FormValues;
  marker: { label: string; text: string };
}

/** A record that has just been made, for another check to work on. */
export interface Loan extends Subject {
  list: RecordList;
  rows: RowActions;
}

/** One record's life on one screen. */
export class Cycle {
  readonly #list: RecordList;
  readonly #rows: RowActions;
  readonly #record: OwnRecord;
  readonly #stored: StoredRecord;
  readonly #subject: Subject;
  readonly #editing: Editing;
  #extras: string[] = [];
  /** The labels of those among them that the form did not give back. */
  #unkept: string[] = [];
  #uncompared = 0;
  #hasForm = true;
  /** What it chose itself, as the arguments that would say so. */
  readonly #used: { open?: string; fields?: FormValues } = {};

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
    const isItsForm = (shown: Field[]) => holdsMostOf(this.#subject.entered, shown);
    this.#record = new OwnRecord(driver, this.#list.others, '', isTyped ? undefined : isItsForm);
    this.#stored = new StoredRecord(driver, this.#list, this.#rows, this.#record, findings);
    this.#subject = { record: this.#record, stored: this.#stored, entered: {}, open: (afresh) => this.#open(afresh) };
    this.#editing = new Editing(driver, this.#subject, plan.save);
  }

  async run(): Promise<void> {
    const { draft, marker } = await this.#begin();
    await this.#thenDelete({
      create: () => this.#create(draft, marker),
      reopen: () => this.#reopen(),
      edit: () => this.#edit(),
    });
  }

  /** Creates a record with an invented marker and deletes it again, to learn what the form accepts. */
  async findValidValues(): Promise<ValidValues | undefined> {
    const { draft, marker } = await this.#begin();
    await this.#thenDelete({ create: () => this.#create(draft, marker) });
    const fields = draft.values;
    const label = Object.keys(fields).find((one) => fields[one] === this.#record.marker) ?? draft.choices.marked ?? '';
    return this.findings.verdict === 'PASS' ? { fields, marker: { label, text: this.#record.marker } } : undefined;
  }

  /** Creates a record, and deletes it after `work` if it is still there. */
  async lend(work: (loan: Loan) => Promise<unknown>): Promise<void> {
    const { draft, marker } = await this.#begin();
    await this.#thenDelete({
      create: () => this.#create(draft, marker),
      use: async () => void (await work({ ...this.#subject, list: this.#list, rows: this.#rows })),
    });
  }

  async #begin(): Promise<{ draft: Draft; marker: string }> {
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
    return { draft, marker };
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
    if (await findings.attempt(driver, 'delete', () => this.#stored.delete())) await this.#list.restore();
    this.#tellWhatWasUsed();
  }

  async #create(draft: Draft, givenMarker: string): Promise<void> {
    const { driver, plan } = this;
    const { saved, id } = await untilAccepted(draft, async (isRetry) => {
      if (isRetry) this.findings.progress('create, with other values');
      if (isRetry) await this.#list.screen.recover();
      const form = await openNewForm(driver, this.#list, plan.open, Object.keys(plan.fields ?? {})[0]);
      this.#used.open = form.guessed;
      const fillIn = () => this.#record.guarded(() => draft.fillIn(form), { isNew: true, marker: givenMarker });
      this.#subject.entered = await this.#stored.filling(givenMarker, fillIn);
      // A refused try is told with the values that it had.
      this.#used.fields = draft.invented;
      this.#extras = draft.extras;
      this.findings.digest.unfilled = listOf(draft.unfilled, 3) || undefined;
      this.#renaming(draft.choices.marked);
      this.#list.expect(draft.choices.fields.map(({ value }) => value));
      const values = Object.values(this.#subject.entered).map(({ value }) => value);
      const [name, aliases] = [draft.marker ?? givenMarker, plan.identify ? [] : draft.uniqueTexts];
      const guessed = draft.extras.flatMap((target) => this.#subject.entered[target]?.label ?? []);
      return this.#stored.save({ does: 'create', name, aliases, values, button: form.save ?? plan.save, guessed });
    });
    this.findings.note(`create: ${await describeSave(driver, saved)}${id ? `, id ${id}` : ''}`);
    const { rowKey } = this.#record;
    if (rowKey) this.findings.note(`the list shows none of its texts, so its row goes by the link to ${rowKey.value}`);
  }

  async #reopen(): Promise<void> {
    try {
      await this.#open();
    } catch (error) {
      if (!(error instanceof NoWayIn && error.isFinal) || this.plan.edit || this.plan.editButton) throw error;
      this.#hasForm = false;
      return this.findings.note('reopen: the screen offers no form for the record, so nothing was compared or edited');
    }
    const { lost, replaced, compared } = await compareWithForm(this.driver, this.#subject.entered);
    const unread = Object.keys(this.#subject.entered).filter((label) => !compared.includes(label));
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
    this.#unkept = mayBeMeant ? replaced : [];
    // The edit is judged on its own, from what the form holds now.
    const now = (label: string) => fieldNamed(this.driver, label, 0).catch(() => undefined);
    const earlier = this.#subject.entered;
    this.#subject.entered = {};
    for (const label of compared.filter((one) => !this.#unkept.includes(one))) {
      const field = lost.length > 0 ? await now(label) : earlier[label];
      if (field) this.#subject.entered[label] = field;
    }
  }

  async #edit(): Promise<void> {
    const { edit } = this.plan;
    if (!this.#hasForm) return;
    const { told, lost } = await (edit ? this.#editing.asGiven(edit) : this.#editing.something(this.#unkept));
    this.findings.judge(lost.length === 0, `edit: ${told}, ${lost.length > 0 ? `but ${lost.join('; ')}` : 'kept'}`);
  }

  /** The marker that the caller's edit gives the record, if it changes that field. */
  #renaming(markedLabel = ''): string | undefined {
    const [, value] = Object.entries(this.plan.edit ?? {}).find(([label]) => fold(label) === fold(markedLabel)) ?? [];
    if (value === undefined) return undefined;
    refuseUnmarked(this.driver, markedLabel, value);
    return String(value);
  }

  async #open(afresh?: boolean): Promise<void> {
    if (afresh) await this.#list.screen.recover();
    await this.#rows.opener.openForm(await this.#list.onlyRowOf(this.#record), this.#record);
  }

  #tellWhatWasUsed(): void {
    const { open, fields = {} } = this.#used;
    const edit = this.#editing.used;
    const told = (verb: string, values: FormValues) =>
      Object.keys(values).length > 0 ? `${verb} ${listOf(Object.keys(values), 8)}` : [];
    this.findings.summary = [
      open ? `pressed ${quote(open)}` : [],
      told('invented', fields),
      this.#hasForm ? told('edited', edit) : 'no edit on offer',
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
