// Which fields of a form get a value, and which value each gets next. Nothing here touches the page.
import type { FormValues, Wanted } from '../../actions/arguments.ts';
import type { Driver } from '../../actions/driver.ts';
import { quote } from '../../actions/wording.ts';
import { mentions } from '../../page/vocabulary/index.ts';
import { type Entered, isEmpty } from '../form.ts';
import { testPrefixOf } from '../marker.ts';
import { type FormField, isInChildRow, namingFields } from './form-fields.ts';
import { TOKEN } from './token.ts';
import { type Demands, isChoice, isSoleFlag, isToggle, isUnderstood, markersFor, valuesFor } from './values.ts';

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

export class Choices {
  /** The form, as it was when last filled. */
  fields: FormField[] = [];
  /** The field that has the invented marker. */
  marked?: string;
  readonly #notes = new Map<string, Notes>();
  /** The labels of the fields in the form's other tabs and folded sections. */
  readonly folded = new Set<string>();
  /** The fields that have turned the marker down for good. */
  readonly #unmarkable = new Set<string>();
  entered: Entered = {};

  constructor(
    private readonly driver: Driver,
    readonly brief: Brief,
  ) {}

  /** An optional value is dropped. If the form then complains of the field again, it is needed after all. */
  refuse(field: FormField): void {
    const notes = this.notesOn(field.target);
    const hadValue = notes.value !== undefined && notes.is !== 'left alone';
    if (notes.value !== undefined) notes.refused.push(withoutToken(notes.value));
    notes.is = hadValue && !this.isNeeded(field) ? 'left alone' : 'needed';
    notes.value = undefined;
  }

  moveMarker(from: FormField): void {
    this.#unmarkable.add(from.target);
    const other = this.#markableField();
    if (!other || this.isGiven(other)) return;
    this.marked = other.target;
    this.#notes.set(other.target, { refused: [] });
  }

  hasStandIn({ target }: FormField): boolean {
    const { complaint } = this.notesOn(target);
    return [...this.#notes].some(
      ([other, notes]) => other !== target && complaint && notes.complaint === complaint && notes.is === 'needed',
    );
  }

  wants(field: FormField, fills: Brief['fills']): boolean {
    const { is } = this.notesOn(field.target);
    if (is || field.target === this.marked) return is !== 'left alone';
    if (fills === 'none') return false;
    if (isSoleFlag(field)) return !isEmpty(field);
    if (!isEmpty(field)) return false;
    const original = this.originalOf(field);
    if (original) return this.enteredAs(original) !== undefined || this.wants(original, fills);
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

  entryFor(field: FormField): [[string, Wanted]] | undefined {
    const original = this.originalOf(field);
    const notes = this.notesOn(field.target);
    const given = original && this.brief.given[this.enteredAs(original) ?? ''];
    if (original) notes.value = given ?? this.notesOn(original.target).value;
    else notes.value ??= this.next(field);
    return notes.value === undefined ? undefined : [[field.target, notes.value]];
  }

  next(field: FormField): Wanted | undefined {
    const notes = this.notesOn(field.target);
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

  fieldToMark(): string {
    const best = this.#markableField();
    if (best && !this.isGiven(best)) return best.target;
    const remedy = best
      ? `start a value that the list shows with ${testPrefixOf(this.driver)}, or leave ${quote(best.label)} out`
      : 'the form has no free text to know the record by. Give "fields" and "edit", and as "identify" text that only its row will show';
    throw new Error(`Nothing was done: ${remedy}, so that only test rows get deleted.`);
  }

  /** The field that a "Confirm password" repeats. */
  originalOf(field: FormField): FormField | undefined {
    const earlier = this.fields.slice(0, this.fields.indexOf(field));
    const repeats = field.purpose === 'confirmation' || field.kind === 'password';
    return repeats && !isToggle(field) ? earlier.findLast(({ kind }) => kind === field.kind) : undefined;
  }

  enteredAs({ ref, label, target }: FormField): string | undefined {
    const isIt = ([key, field]: [string, Entered[string]]) =>
      key === target || field.ref === ref || (field.label === label && label === target);
    return Object.entries(this.entered).find(isIt)?.[0];
  }

  isGiven(field: FormField): boolean {
    return Object.hasOwn(this.brief.given, this.enteredAs(field) ?? '');
  }

  isNeeded({ required, target }: FormField): boolean {
    return required || target === this.marked || this.notesOn(target).is === 'needed';
  }

  /** A refusal has asked for it, and it is not filled yet. */
  isAsked(label: string): boolean {
    return this.#notes.get(label)?.is === 'needed' && !this.entered[label];
  }

  notesOn(target: string): Notes {
    const notes = this.#notes.get(target) ?? { refused: [] };
    this.#notes.set(target, notes);
    return notes;
  }
}
