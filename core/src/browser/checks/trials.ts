import type { FormValues, Wanted } from '../actions/arguments.ts';
import type { Driver } from '../actions/driver.ts';
import { fill } from '../actions/fill/fill.ts';
import { press } from '../actions/press.ts';
import { quote } from '../actions/wording.ts';
import type { Exchange } from '../chrome/traffic.ts';
import type { Field } from '../page/protocol.ts';
import { type Entered, fieldNamed, fillAll, isEmpty, lostValues, NotFilled, submit } from './form.ts';
import type { RecordList } from './list.ts';
import { removeRows } from './purge.ts';
import { resendWith } from './resend.ts';

export interface Trial {
  /** `form` and `server` say who refused it; `changed` is saved with another value; `lost` is neither refused nor stored. */
  result: 'saved' | 'changed' | 'form' | 'server' | 'lost' | 'error';
  told: string;
  write?: Exchange;
  entered?: Entered;
  /** The labels of the fields that a refusal marked. */
  marked?: string[];
}

interface Form {
  open: string;
  save?: string;
  marker: { label: string; text: string };
}

/** Saves records through one form, and takes them away again. */
export class Trials {
  /** What could not be removed, in words. */
  readonly leftBehind: string[] = [];
  /** Rows that clean-up found beyond the records that were accepted. */
  strays = 0;
  /** The rows with the marker that were saved since the last clean-up. */
  #stored = 0;

  constructor(
    private readonly driver: Driver,
    private readonly list: RecordList,
    private readonly form: Form,
  ) {}

  /** Tries to save these values. `probed` is the field under test, and `compare` reopens the record to read it. */
  async save(values: FormValues, probed?: string, compare = false): Promise<Trial> {
    const { driver, list, form } = this;
    const name = this.#rowTextOf(values);
    const rowsBefore = await this.#countBefore(name);
    await press(driver, form.open);
    const entered = await this.#enter(values, probed);
    const saved = typeof entered === 'string' ? undefined : await submit(driver, form.save, name);
    if (typeof entered === 'string' || !saved || saved.outcome === 'form' || saved.outcome === 'server') {
      await list.comeBack();
      return {
        result: saved?.outcome === 'server' ? 'server' : 'form',
        told: saved?.told ?? String(entered),
        marked: saved?.fieldErrors.map(({ label }) => label),
      };
    }
    const { write, told } = saved;
    const staysOpen = (await driver.page.snapshot(0)).fields.some(
      ({ value }) => name && String(value).startsWith(name),
    );
    await list.showStored(name || form.marker.text, write);
    const isStored = await this.#wasStored(name, rowsBefore);
    if (saved.outcome === 'broken') return { result: 'error', told };
    if (!isStored) {
      // A refusal that marks no field still leaves the form in front.
      const wasRefused = staysOpen && Boolean(saved.effect?.notices.length);
      return { result: wasRefused ? (write ? 'server' : 'form') : 'lost', told };
    }
    if (!compare || !name) return { result: 'saved', told, write, entered };
    await list.open(await list.onlyRow(name, 'part'), name, form.marker.label);
    const lost = await lostValues(driver, probed && entered[probed] ? { [probed]: entered[probed] } : entered);
    await list.comeBack();
    return { result: lost.length > 0 ? 'changed' : 'saved', told: lost.join('; ') || told, write, entered };
  }

  /** As `save`, but a field that will not take its value gives no trial instead of ending the check. */
  async saveIfFillable(values: FormValues, compare: boolean): Promise<Trial | undefined> {
    try {
      return await this.save(values, undefined, compare);
    } catch (error) {
      if (!(error instanceof NotFilled)) throw error;
      await this.list.comeBack();
      return undefined;
    }
  }

  /** What the server says to a value that the form would not send; nothing when that cannot be asked. */
  async bypassForm(valid: Exchange, label: string, field: Field, value: Wanted): Promise<Trial | undefined> {
    const { marker } = this.form;
    const name = this.#rowTextOf({ [marker.label]: marker.text, [label]: value });
    const rowsBefore = await this.#countBefore(name);
    const status = await resendWith(this.driver, valid, field, value);
    if (status === undefined) return undefined;
    const told = `${valid.method} ${status}`;
    if (status === 0 || status >= 500) return { result: 'error', told };
    if (status >= 400) return [400, 409, 422].includes(status) ? { result: 'server', told } : undefined;
    await this.list.reload();
    const isStored = await this.#wasStored(name, rowsBefore);
    return { result: isStored ? 'saved' : 'server', told };
  }

  async cleanUp(): Promise<void> {
    const { removed, left } = await removeRows(this.list, this.form.marker.text);
    this.leftBehind.push(...left);
    if (left.length > 0) throw new Error('a saved row could not be deleted, so the other cases were not tried');
    this.strays += Math.max(0, removed - this.#stored);
    this.#stored = 0;
  }

  /** Gives the fields as entered, or why the probed one would not take its value. */
  async #enter(values: FormValues, probed?: string): Promise<Entered | string> {
    const entries = Object.entries(values).filter(([label, value]) => label === probed || value !== '');
    const at = entries.findIndex(([label]) => label === probed);
    const fillSome = async (some: typeof entries) =>
      some.length > 0 ? fillAll(this.driver, Object.fromEntries(some)) : {};
    if (!probed || at < 0) return fillSome(entries);
    const before = await fillSome(entries.slice(0, at));
    const value = values[probed] ?? '';
    if (value === '' && isEmpty(await fieldNamed(this.driver, probed)))
      return { ...before, ...(await fillSome(entries.slice(at + 1))) };
    const [filled] = (await fill(this.driver, { [probed]: value })).fields;
    if (!filled?.field) throw new Error(`${quote(probed)}: ${filled?.problem}`);
    return filled.problem ?? { ...before, [probed]: filled.field, ...(await fillSome(entries.slice(at + 1))) };
  }

  /** A list may cut a long value short, so a stretched name is looked for by its start. */
  #rowTextOf(values: FormValues): string {
    const { label, text } = this.form.marker;
    const value = String(values[label]);
    return value.startsWith(text) ? text : value;
  }

  async #wasStored(name: string, rowsBefore: number): Promise<boolean> {
    if ((await this.#count(name)) <= rowsBefore) return false;
    const { label, text } = this.form.marker;
    if (name === text) this.#stored++;
    else this.leftBehind.push(name ? `a row with ${label} ${quote(name)}` : `a row with no ${label}`);
    return true;
  }

  async #countBefore(name: string): Promise<number> {
    return this.#stored === 0 && name === this.form.marker.text ? 0 : this.#count(name);
  }

  async #count(name: string): Promise<number> {
    if (name) return (await this.list.rows(name, { fit: 'part' })).length;
    await this.list.finder.clear();
    return (await this.driver.page.snapshot(0)).tables.reduce((sum, { rowCount }) => sum + rowCount, 0);
  }
}
