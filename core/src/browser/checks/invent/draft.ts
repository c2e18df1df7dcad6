// The values for one form: the caller's, and invented ones. A refusal changes the invented ones for the next try.
import type { FormValues, Wanted } from '../../actions/arguments.ts';
import type { Driver } from '../../actions/driver.ts';
import { fill } from '../../actions/fill/fill.ts';
import { press } from '../../actions/press.ts';
import { quote } from '../../actions/wording.ts';
import { MASK, type Ref } from '../../page/protocol.ts';
import { mentions } from '../../page/vocabulary/index.ts';
import { hasWords } from '../../page/wording.ts';
import { type Entered, fillAll, isEmpty, NotFilled } from '../form.ts';
import { testPrefixOf } from '../marker.ts';
import { serverRules, withColumn } from '../server-rules.ts';
import type { Submission } from '../submit.ts';
import { blame, complaintsOf } from './blame.ts';
import { type FormField, formFields, isInChildRow, namingFields } from './form-fields.ts';
import { TOKEN } from './token.ts';
import {
  type Demands,
  isChoice,
  isSoleFlag,
  isToggle,
  isUnderstood,
  markersFor,
  valuesFor,
  wantsNoText,
} from './values.ts';
import { toNextStep } from './wizard.ts';

/** A field may show only once another is filled, and may refuse a value as it is typed. */
const MOST_ROUNDS = 5;
const MOST_SECTIONS = 6;
const MOST_STEPS = 6;

/** What is kept of a field from one try to the next. */
interface Notes extends Omit<Demands, 'place'> {
  value?: Wanted;
  /** The values that it refused, without their tokens. */
  refused: string[];
  /** The form wants it, marked or not; or it takes no invented value, and stays as the form has it. */
  is?: 'needed' | 'left alone';
  /** It is only tried, after a refusal that named no field. */
  isHunch?: boolean;
}

export interface Brief {
  given: FormValues;
  /** Which empty fields to fill before the form has asked for any. */
  fills: 'all' | 'required' | 'none';
  /** A marker to put in the field that the list is likeliest to show, and that list's columns. */
  marking?: { marker: string; columns: string[] };
  /** The caller's steps lead on from the form's first step. */
  isGuided?: boolean;
}

const withoutToken = (value: Wanted | undefined) => String(value).split(TOKEN).join('');

export class Draft {
  /** The form, as it was when last filled. */
  fields: FormField[] = [];
  /** The field that has the invented marker. */
  marked?: string;
  readonly #notes = new Map<string, Notes>();
  /** The labels of the fields in the form's other tabs and folded sections. */
  readonly #folded = new Set<string>();
  /** The fields that have turned the marker down for good. */
  readonly #unmarkable = new Set<string>();
  #entered: Entered = {};

  constructor(
    private readonly driver: Driver,
    private readonly brief: Brief,
  ) {}

  /** All that was last entered, with each invented choice as the form shows it. */
  get values(): FormValues {
    const own = Object.entries(this.#entered).map(([target, field]) => [
      target,
      isChoice(field) ? field.value : this.#notesOn(target).value,
    ]);
    return { ...Object.fromEntries(own), ...this.brief.given };
  }

  /** What it has made up, to be shown. */
  get invented(): FormValues {
    const own = Object.entries(this.values).filter(([target]) => !Object.hasOwn(this.brief.given, target));
    return Object.fromEntries(
      own.map(([target, value]) => [target, this.#entered[target]?.kind === 'password' ? MASK : value]),
    );
  }

  /** The fields that it filled unasked. An app may have a use for such a value other than keeping it. */
  get extras(): string[] {
    return this.fields.filter((field) => !this.#isGiven(field) && !this.#isNeeded(field)).map(({ target }) => target);
  }

  /** The invented marker, as it is spelt now. */
  get marker(): string | undefined {
    return this.marked && String(this.#entered[this.marked]?.value);
  }

  /** The other invented texts that no other record has. */
  get uniqueTexts(): string[] {
    const others = Object.entries(this.invented).filter(([target]) => target !== this.marked);
    return others.map(([, value]) => String(value)).filter((text) => TOKEN.test(text));
  }

  /** Gives this field a new value at the next filling, whatever it holds. */
  change(target: string, value?: Wanted): void {
    Object.assign(this.#notesOn(target), { is: 'needed', value });
  }

  /** Fills the open form. `anchor` is one of its fields, and `standing` are fields that are not. */
  async fillIn({ standing = [], anchor }: { standing?: Ref[]; anchor?: Ref } = {}): Promise<Entered> {
    const { driver } = this;
    const { given } = this.brief;
    this.#entered = Object.keys(given).length > 0 ? await fillAll(driver, given) : {};
    this.fields = [];
    await this.#fillShown(standing, anchor);
    // A form's other tabs and folded sections may have required fields too.
    const opened = new Set<string>();
    while (this.brief.fills !== 'none' && opened.size < MOST_SECTIONS) {
      const absent = (await driver.page.askAll('absentFields')).flat();
      for (const { label, toggle } of absent) if (toggle) this.#folded.add(label);
      const isAsked = (label: string) => this.#notes.get(label)?.is === 'needed' && !this.#entered[label];
      const { toggle } =
        absent.find(
          ({ label, isWanting, toggle }) => (isWanting || isAsked(label)) && toggle && !opened.has(toggle.ref),
        ) ?? {};
      if (!toggle) break;
      opened.add(toggle.ref);
      await press(driver, { ...toggle, role: 'tab' });
      await this.#fillShown(standing, anchor, 'required');
    }
    for (let steps = 1; steps < MOST_STEPS && !this.brief.isGuided && (await toNextStep(driver)); steps++)
      await this.#fillShown(standing, undefined, this.brief.fills === 'none' ? 'none' : 'required');
    if (this.marked && !this.#entered[this.marked])
      throw new NotFilled(`${quote(this.marked)} does not keep a text with ${testPrefixOf(driver)}. Give "fields"`);
    return this.#entered;
  }

  async #fillShown(standing: Ref[], anchor?: Ref, fills = this.brief.fills): Promise<void> {
    const { driver } = this;
    const { marking } = this.brief;
    const elsewhere = this.fields;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const shown = await formFields(driver, standing, Object.values(this.#entered)[0]?.ref ?? anchor);
      this.fields = [...elsewhere.filter(({ ref }) => !shown.some((one) => one.ref === ref)), ...shown];
      this.#noteRewritten(shown);
      if (marking) this.marked ??= this.#fieldToMark();
      const open = shown.filter((field) => !this.#enteredAs(field) && this.#wants(field, fills));
      // A name may fill in other fields, such as its slug.
      const name = open.filter(({ target }) => target === this.marked);
      const values = (name.length > 0 ? name : open).flatMap((field) => this.#valueOf(field) ?? []);
      if (values.length === 0) break;
      for (const { label, field, problem } of (await fill(driver, Object.fromEntries(values))).fields) {
        if (field && !problem) this.#entered[label] = field;
        else await this.#takeBack(label, problem);
      }
    }
  }

  /** Filling one field may rewrite another, as a name does its slug. Only the marker is then entered again. */
  #noteRewritten(shown: FormField[]): void {
    for (const field of shown.filter((one) => one.entry === 'typed' && !isEmpty(one) && !this.#isGiven(one))) {
      const { target, value } = field;
      if (!this.#entered[target] || field.kind === 'password' || this.#entered[target].value === value) continue;
      if (target === this.marked) delete this.#entered[target];
      else [this.#entered[target], this.#notesOn(target).value] = [field, value];
    }
  }

  /** Changes what the refusal points at. False when no invented value is to blame, or none is left to try. */
  async mend(refusal: Submission): Promise<boolean> {
    const blamed = await blame(this.fields, refusal);
    const unseen = [...this.#folded].filter(
      (label) =>
        hasWords(complaintsOf(refusal), label) &&
        !this.fields.some((field) => field.label === label) &&
        !this.#notesOn(label).is,
    );
    for (const label of unseen) this.#notesOn(label).is = 'needed';
    if (blamed.size === 0) return unseen.length > 0 || this.#mendBlindly(refusal);
    const ruleOf = await serverRules(this.driver, refusal.write);
    let isChanged = unseen.length > 0;
    for (const [field, complaint] of blamed) {
      const subject = this.#originalOf(field) ?? field;
      if ((this.#isGiven(subject) && subject === field) || isSoleFlag(field)) return false;
      const notes = Object.assign(this.#notesOn(subject.target), {
        complaint,
        rule: await withColumn(this.driver, ruleOf(subject)),
      });
      this.#refuse(subject);
      if (subject.target === this.marked && (wantsNoText(subject, notes) || this.#next(subject) === undefined))
        this.#moveMarker(subject);
      if (subject !== field) this.#notesOn(field.target).is = 'needed';
      isChanged ||= subject !== field || notes.is === 'left alone' || this.#next(subject) !== undefined;
    }
    return isChanged;
  }

  #moveMarker(from: FormField): void {
    this.#unmarkable.add(from.target);
    const other = this.#markableField();
    if (!other || this.#isGiven(other)) return;
    this.marked = other.target;
    this.#notes.set(other.target, { refused: [] });
  }

  /** With no field named, it tries fewer fields, then more, and then other spellings of the marker. */
  #mendBlindly(refusal: Submission): boolean {
    const said = complaintsOf(refusal);
    const own = this.fields.filter((field) => !this.#isGiven(field));
    const optional = own.filter((field) => this.#enteredAs(field) && !this.#isNeeded(field) && !isToggle(field));
    const missing = own.filter((field) => isEmpty(field) && !isToggle(field) && this.#mayAdd(field));
    const typed = missing.filter((field) => !isChoice(field) && this.brief.fills === 'required');
    // A choice is made only on a sign that a value is missing, and one at a time.
    const lacksValue = refusal.disabled || mentions(said, 'missing', 'prompt');
    const more = typed.length > 0 ? typed : missing.filter(isChoice).slice(0, lacksValue ? 1 : 0);
    const marked = own.find(({ target }) => target === this.marked);
    if (this.brief.fills !== 'none' && more.length > 0)
      for (const { target } of more) Object.assign(this.#notesOn(target), { is: 'needed', isHunch: true });
    else if (optional.length > 0) for (const { target } of optional) this.#notesOn(target).is = 'left alone';
    else if (marked && !mentions(said, 'missing')) this.#refuse(marked);
    else return false;
    return !marked || this.#next(marked) !== undefined;
  }

  /** Choosing records in a list of several may take them from the record that has them now. */
  #mayAdd({ kind, target }: FormField): boolean {
    return !['multiselect', 'checkboxes', 'file'].includes(kind) && !this.#notesOn(target).is;
  }

  /** An optional value is dropped. If the form then complains of the field again, it is needed after all. */
  #refuse(field: FormField): void {
    const notes = this.#notesOn(field.target);
    const hadValue = notes.value !== undefined && notes.is !== 'left alone';
    if (notes.value !== undefined) notes.refused.push(withoutToken(notes.value));
    notes.is = hadValue && !this.#isNeeded(field) ? 'left alone' : 'needed';
    notes.value = undefined;
  }

  async #takeBack(target: string, problem?: string): Promise<void> {
    const field = this.fields.find((one) => one.target === target);
    if (!field) return;
    this.#refuse(field);
    this.#notesOn(target).dropsWords = true;
    if (!this.#isNeeded(field)) await fill(this.driver, { [target]: '' });
    else if (this.#next(field) !== undefined) return;
    // "Give a phone or an email" is about two fields, and one will do.
    else if (this.#hasStandIn(field) || this.#notesOn(target).isHunch) this.#notesOn(target).is = 'left alone';
    else throw new NotFilled(`${target}: ${problem}. Give its value in "fields"`);
  }

  #hasStandIn({ target }: FormField): boolean {
    const { complaint } = this.#notesOn(target);
    return [...this.#notes].some(
      ([other, notes]) => other !== target && complaint && notes.complaint === complaint && notes.is === 'needed',
    );
  }

  #wants(field: FormField, fills: Brief['fills']): boolean {
    const { is } = this.#notesOn(field.target);
    if (is || field.target === this.marked) return is !== 'left alone';
    if (fills === 'none') return false;
    if (isSoleFlag(field)) return !isEmpty(field);
    if (!isEmpty(field)) return false;
    const original = this.#originalOf(field);
    if (original) return this.#enteredAs(original) !== undefined || this.#wants(original, fills);
    if (field.required) return true;
    const words = `${field.label} ${field.name}`;
    // A switch or a choice may do something to other records, a tag is one, and a date of deletion would hide this one.
    const isRisky =
      isToggle(field) ||
      isChoice(field) ||
      isInChildRow(field) ||
      field.isForItem ||
      mentions(words, 'retired', 'changeNote') ||
      (mentions(words, 'tag') && !mentions(field.label, 'prose', 'name'));
    return fills === 'all' && !isRisky && isUnderstood(field) && field.purpose !== 'confirmation';
  }

  #valueOf(field: FormField): [[string, Wanted]] | undefined {
    const original = this.#originalOf(field);
    const notes = this.#notesOn(field.target);
    const given = original && this.brief.given[this.#enteredAs(original) ?? ''];
    if (original) notes.value = given ?? this.#notesOn(original.target).value;
    else notes.value ??= this.#next(field);
    return notes.value === undefined ? undefined : [[field.target, notes.value]];
  }

  #next(field: FormField): Wanted | undefined {
    const notes = this.#notesOn(field.target);
    const demands = { ...notes, place: this.fields.indexOf(field) };
    const marker = field.target === this.marked && this.brief.marking?.marker;
    const values: Wanted[] = marker ? markersFor(field, marker, demands) : valuesFor(field, demands);
    return values.find(
      (value) => !notes.refused.includes(withoutToken(value)) && String(value) !== String(field.value),
    );
  }

  #markableField(): FormField | undefined {
    const { marker = '', columns = [] } = this.brief.marking ?? {};
    return namingFields(this.fields, columns).find(
      (field) => !this.#unmarkable.has(field.target) && markersFor(field, marker, { place: 0 }).length > 0,
    );
  }

  #fieldToMark(): string {
    const best = this.#markableField();
    if (best && !this.#isGiven(best)) return best.target;
    const remedy = best
      ? `start a value that the list shows with ${testPrefixOf(this.driver)}, or leave ${quote(best.label)} out`
      : 'the form has no free text to know the record by. Give "fields" and "edit", and as "identify" text that only its row will show';
    throw new Error(`Nothing was done: ${remedy}, so that only test rows get deleted.`);
  }

  /** The field that a "Confirm password" repeats. */
  #originalOf(field: FormField): FormField | undefined {
    const earlier = this.fields.slice(0, this.fields.indexOf(field));
    const repeats = field.purpose === 'confirmation' || field.kind === 'password';
    return repeats && !isToggle(field) ? earlier.findLast(({ kind }) => kind === field.kind) : undefined;
  }

  #enteredAs({ ref, label, target }: FormField): string | undefined {
    const isIt = ([key, field]: [string, Entered[string]]) =>
      key === target || field.ref === ref || (field.label === label && label === target);
    return Object.entries(this.#entered).find(isIt)?.[0];
  }

  #isGiven(field: FormField): boolean {
    return Object.hasOwn(this.brief.given, this.#enteredAs(field) ?? '');
  }

  #isNeeded({ required, target }: FormField): boolean {
    return required || target === this.marked || this.#notesOn(target).is === 'needed';
  }

  #notesOn(target: string): Notes {
    const notes = this.#notes.get(target) ?? { refused: [] };
    this.#notes.set(target, notes);
    return notes;
  }
}
