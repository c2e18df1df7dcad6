// Fills one form, through its tabs and steps, with the caller's values and invented ones.
import type { FormValues, Wanted } from '../../actions/arguments.ts';
import type { Driver } from '../../actions/driver.ts';
import { fill } from '../../actions/fill/fill.ts';
import { press } from '../../actions/press.ts';
import { quote } from '../../actions/wording.ts';
import { MASK, type Ref } from '../../page/protocol.ts';
import { nextStepIn } from '../buttons.ts';
import { type Entered, fillAll, isEmpty, NotFilled } from '../form.ts';
import { testPrefixOf } from '../marker.ts';
import { type Brief, Choices } from './choices.ts';
import { type FormField, formIn, sightOf } from './form-fields.ts';
import { TOKEN } from './token.ts';
import { isChoice } from './values.ts';
import { toNextStep } from './wizard.ts';

/** A field may show only once another is filled, and may refuse a value as it is typed. */
const MOST_ROUNDS = 5;
const MOST_SECTIONS = 6;
const MOST_STEPS = 6;

export class Draft {
  readonly choices: Choices;

  constructor(
    readonly driver: Driver,
    private readonly brief: Brief,
  ) {
    this.choices = new Choices(driver, brief);
  }

  /** All that was last entered, with each invented choice as the form shows it. */
  get values(): FormValues {
    const own = Object.entries(this.choices.entered).map(([target, field]) => [
      target,
      isChoice(field) ? field.value : this.choices.notesOn(target).value,
    ]);
    return { ...Object.fromEntries(own), ...this.brief.given };
  }

  /** What it has made up, to be shown. */
  get invented(): FormValues {
    const own = Object.entries(this.values).filter(([target]) => !Object.hasOwn(this.brief.given, target));
    return Object.fromEntries(
      own.map(([target, value]) => [target, this.choices.entered[target]?.kind === 'password' ? MASK : value]),
    );
  }

  /** The fields that it filled unasked. An app may have a use for such a value other than keeping it. */
  get extras(): string[] {
    return this.choices.fields
      .filter((field) => !this.choices.isGiven(field) && !this.choices.isNeeded(field))
      .map(({ target }) => target);
  }

  /** The choices that it left empty, since one may act on other records. */
  get unfilled(): string[] {
    const { choices } = this;
    return choices.fields
      .filter((field) => isChoice(field) && isEmpty(field) && !choices.enteredAs(field) && !choices.isGiven(field))
      .map(({ target }) => target);
  }

  /** The invented marker, as it is spelt now. */
  get marker(): string | undefined {
    return this.choices.marked && String(this.choices.entered[this.choices.marked]?.value);
  }

  /** The other invented texts that no other record has. */
  get uniqueTexts(): string[] {
    const others = Object.entries(this.invented).filter(([target]) => target !== this.choices.marked);
    return others.map(([, value]) => String(value)).filter((text) => TOKEN.test(text));
  }

  /** Gives this field a new value at the next filling, whatever it holds. */
  change(target: string, value?: Wanted): void {
    Object.assign(this.choices.notesOn(target), { is: 'needed', value });
  }

  /** Fills the open form. `anchor` is one of its fields, and `standing` are fields that are not. */
  async fillIn({ standing = [], anchor }: { standing?: Ref[]; anchor?: Ref } = {}): Promise<Entered> {
    const { driver, choices } = this;
    const { given } = this.brief;
    choices.entered = Object.keys(given).length > 0 ? await fillAll(driver, given) : {};
    choices.fields = [];
    let mayGoOn = await this.#fillShown(standing, anchor);
    // A form's other tabs and folded sections may have required fields too.
    const opened = new Set<string>();
    while (this.brief.fills !== 'none' && opened.size < MOST_SECTIONS) {
      const absent = (await driver.page.askAll('absentFields')).flat();
      for (const { label, toggle } of absent) if (toggle) choices.folded.add(label);
      const { toggle } =
        absent.find(
          ({ label, isWanting, toggle }) => (isWanting || choices.isAsked(label)) && toggle && !opened.has(toggle.ref),
        ) ?? {};
      if (!toggle) break;
      opened.add(toggle.ref);
      await press(driver, { ...toggle, role: 'tab' });
      mayGoOn = await this.#fillShown(standing, anchor, 'required');
    }
    for (let steps = 1; steps < MOST_STEPS && mayGoOn && !this.brief.isGuided && (await toNextStep(driver)); steps++)
      mayGoOn = await this.#fillShown(standing, undefined, this.brief.fills === 'none' ? 'none' : 'required');
    if (choices.marked && !choices.entered[choices.marked])
      throw new NotFilled(`${quote(choices.marked)} does not keep a text with ${testPrefixOf(driver)}. Give "fields"`);
    return choices.entered;
  }

  /** False when the filled form was seen to have no button for a next step. */
  async #fillShown(standing: Ref[], anchor?: Ref, fills = this.brief.fills): Promise<boolean> {
    const { driver, choices } = this;
    const { marking } = this.brief;
    const elsewhere = choices.fields;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const sight = await sightOf(driver);
      const shown = formIn(sight, standing, Object.values(choices.entered)[0]?.ref ?? anchor);
      choices.fields = [...elsewhere.filter(({ ref }) => !shown.some((one) => one.ref === ref)), ...shown];
      this.#noteRewritten(shown);
      if (marking) choices.marked ??= choices.fieldToMark();
      const open = shown.filter((field) => !choices.enteredAs(field) && choices.wants(field, fills));
      // A name may fill in other fields, such as its slug.
      const name = open.filter(({ target }) => target === choices.marked);
      const values = (name.length > 0 ? name : open).flatMap((field) => choices.entryFor(field) ?? []);
      if (values.length === 0) return nextStepIn(sight.controls) !== undefined;
      for (const { label, field, problem } of (await fill(driver, Object.fromEntries(values))).fields) {
        if (field && !problem) choices.entered[label] = field;
        else await this.#takeBack(label, problem);
      }
    }
    return true;
  }

  /** Filling one field may rewrite another, as a name does its slug. Only the marker is then entered again. */
  #noteRewritten(shown: FormField[]): void {
    const { choices } = this;
    for (const field of shown.filter((one) => one.entry === 'typed' && !isEmpty(one) && !choices.isGiven(one))) {
      const { target, value } = field;
      if (!choices.entered[target] || field.kind === 'password' || choices.entered[target].value === value) continue;
      if (target === choices.marked) delete choices.entered[target];
      else [choices.entered[target], choices.notesOn(target).value] = [field, value];
    }
  }

  async #takeBack(target: string, problem?: string): Promise<void> {
    const { choices } = this;
    const field = choices.fields.find((one) => one.target === target);
    if (!field) return;
    choices.refuse(field);
    choices.notesOn(target).dropsWords = true;
    if (!choices.isNeeded(field)) await fill(this.driver, { [target]: '' });
    else if (choices.next(field) !== undefined) return;
    // "Give a phone or an email" is about two fields, and one will do.
    else if (choices.hasStandIn(field) || choices.notesOn(target).isHunch) choices.notesOn(target).is = 'left alone';
    else throw new NotFilled(`${target}: ${problem}. Give its value in "fields"`);
  }
}
