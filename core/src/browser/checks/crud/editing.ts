// The edit of a crud: the caller's, or one that it picks. It starts in the record's open form.
import type { FormValues } from '../../actions/arguments.ts';
import type { Driver } from '../../actions/driver.ts';
import { listOf, quote } from '../../actions/wording.ts';
import type { Field, FieldValue } from '../../page/protocol.ts';
import { fold } from '../../page/wording.ts';
import { type Entered, fieldNamed, NotFilled } from '../form.ts';
import type { Steps } from '../hints.ts';
import { Draft } from '../invent/draft.ts';
import { editsOf } from '../invent/edits.ts';
import { formFields } from '../invent/form-fields.ts';
import { NotAccepted, untilAccepted } from '../invent/mending.ts';
import { compareWithForm, isComparable, isSame } from '../kept-values.ts';
import { testPrefixOf } from '../marker.ts';
import type { OwnRecord } from '../record/own-record.ts';
import { carriesAny } from '../write.ts';
import { describeSave, type StoredRecord } from './stored.ts';

const MOST_EDITS = 3;

export interface Subject {
  record: OwnRecord;
  stored: StoredRecord;
  /** What the record should hold. An edit that is saved changes it. */
  entered: Entered;
  /** Opens its form; `afresh` after a try that has left one open. */
  open(afresh?: boolean): Promise<void>;
}

export interface Edited {
  told: string;
  lost: string[];
}

export class Editing {
  /** The values that it chose itself. */
  used: FormValues = {};

  constructor(
    private readonly driver: Driver,
    private readonly subject: Subject,
    private readonly saveButton?: Steps,
  ) {}

  async asGiven(edit: FormValues): Promise<Edited> {
    const { record } = this.subject;
    const labels = Object.keys(edit);
    // The form for editing may have another label for the record's name.
    const renamed = (await this.#fieldsNamed(labels)).findIndex((field) => field && record.isMarker(field.value));
    const [label = '', value] = (record.hasOwnText && Object.entries(edit)[renamed]) || [];
    if (value !== undefined) refuseUnmarked(this.driver, label, value);
    return this.#apply(this.#draftOf(edit), labels, String(value ?? record.marker));
  }

  /** An app may refuse to change one field and not the next. */
  async something(except: string[] = []): Promise<Edited> {
    const { driver, subject } = this;
    const { record } = subject;
    const fields = (await formFields(driver, [], await this.#anchor())).filter(
      ({ target }) => !except.includes(target),
    );
    let refusal = new Error('no field of the form is safe to change by a guess. Give "edit"');
    const edits = editsOf(fields, subject.entered, record.marker, record.hasOwnText).slice(0, MOST_EDITS);
    for (const [index, { target, value, marker }] of edits.entries()) {
      this.used = value === undefined ? {} : { [target]: value };
      const draft = this.#draftOf(this.used);
      if (value === undefined) draft.change(target);
      if (index > 0) await subject.open(true);
      try {
        return await this.#apply(draft, [target], marker);
      } catch (error) {
        if (!(error instanceof NotFilled || error instanceof NotAccepted)) throw error;
        refusal = error;
      }
    }
    throw refusal;
  }

  #draftOf(given: FormValues): Draft {
    return new Draft(this.driver, { given, fills: 'none', isGuided: Boolean(this.saveButton) });
  }

  /** `name` is the record's marker afterwards. */
  async #apply(draft: Draft, labels: string[], name: string): Promise<Edited> {
    const { driver, subject } = this;
    const { record, stored, entered: earlier } = subject;
    const before = await this.#fieldsNamed(labels);
    let edited: Entered = {};
    const { saved } = await untilAccepted(draft, async (isRetry) => {
      if (isRetry) await subject.open(true);
      const anchor = await this.#anchor();
      // A form may save each field as it changes.
      const fillIn = () => record.guarded(() => draft.fillIn({ anchor }), { does: 'edit', marker: name });
      edited = await stored.filling(name, fillIn);
      this.used = { ...this.used, ...draft.invented };
      if (!labels.some((label, index) => isChanged(before[index], edited[label])))
        throw new NotFilled('it changes no value that can be read back, so it would prove nothing');
      const values = Object.values({ ...earlier, ...edited }).map(({ value }) => value);
      return stored.save({ does: 'edit', name, values, button: this.saveButton });
    });
    const isReplaced = ([label, { value }]: [string, Field]) =>
      Object.keys(edited).some((other) => fold(other) === fold(label)) ||
      before.some((was) => was && was.label !== label && was.value === value && /\p{L}{3}/u.test(String(value)));
    subject.entered = { ...Object.fromEntries(Object.entries(earlier).filter((one) => !isReplaced(one))), ...edited };
    const told = await describeSave(driver, saved);
    // What was typed and never sent may stay on the screen for as long as the page does.
    const newValues = Object.values(edited).map(({ value }) => value);
    await subject.open(saved.write && newValues.some(isTelling) && !carriesAny(newValues, saved.write));
    const { lost, compared } = await compareWithForm(driver, subject.entered);
    if (!labels.some((label) => compared.includes(label)))
      throw new Error(`${told}, but the reopened form has no ${listOf(labels.map((label) => quote(label)))}`);
    if (lost.length > 0 && (saved.refusal || saved.outcome === 'server'))
      throw new Error(`${saved.told}. Give values that the form accepts`);
    if (lost.length > 0 && !saved.write) throw new Error(`${saved.told}. If another button saves, name it with "save"`);
    return { told, lost };
  }

  async #anchor() {
    return this.subject.record.fieldIn(await this.driver.page.snapshot(0))?.ref;
  }

  #fieldsNamed(labels: string[]): Promise<(Field | undefined)[]> {
    return Promise.all(labels.map((label) => fieldNamed(this.driver, label, 0).catch(() => undefined)));
  }
}

const isTelling = (value: FieldValue) => /\p{L}{4}/u.test(String(value));

const isChanged = (was?: Field, now?: Field) =>
  now && isComparable(now) && !(was && isSame(was.value, now.value, now.kind === 'number'));

/** A record that loses the prefix could not be told from a real one. */
export function refuseUnmarked(driver: Driver, label: string, value: unknown): void {
  const prefix = testPrefixOf(driver);
  if (!String(value).startsWith(prefix))
    throw new Error(`Nothing was done: the edited ${label} must start with ${prefix} too.`);
}
