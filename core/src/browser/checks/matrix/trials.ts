import type { FormValues, Wanted } from '../../actions/arguments.ts';
import type { Driver } from '../../actions/driver.ts';
import { crashIn } from '../../actions/error-page.ts';
import { fill } from '../../actions/fill/fill.ts';
import { rowsInView } from '../../actions/rows.ts';
import { quote } from '../../actions/wording.ts';
import type { Exchange } from '../../chrome/traffic.ts';
import type { Field } from '../../page/protocol.ts';
import { type Entered, fieldNamed, fillAll, isEmpty, NotFilled } from '../form.ts';
import { aboutRecord, type Steps } from '../hints.ts';
import { compareWithForm } from '../kept-values.ts';
import { Ledger, type LedgerEntry } from '../ledger.ts';
import type { RecordList } from '../record/list.ts';
import { openNewForm } from '../record/new-form.ts';
import { OwnRecord } from '../record/own-record.ts';
import { RowActions, type RowButtons } from '../record/row-actions.ts';
import { stillThere } from '../record/still-there.ts';
import { submit } from '../submit.ts';
import { carriesAny } from '../write.ts';
import { resendWith } from './resend.ts';

export interface Trial {
  /** `form` and `server` say who refused it; `changed` is saved with another value; `lost` is neither refused nor stored. */
  result: 'saved' | 'changed' | 'form' | 'server' | 'lost' | 'denied' | 'error';
  told: string;
  /** The error was a status of 500 or more. */
  isCrash?: boolean;
  write?: Exchange;
  entered?: Entered;
  /** The labels of the fields that a refusal marked. */
  marked?: string[];
}

interface Form extends RowButtons {
  open?: Steps;
  fields: FormValues;
  save?: Steps;
  marker: { label: string; text: string };
}

const MOST_ROWS = 50;

/** Saves records through one form, and takes them away again. */
export class Trials {
  /** A saved row would not go, so nothing more is saved. */
  isStuck = false;
  /** Rows that clean-up found beyond the records that were accepted. */
  strays = 0;
  /** The rows with the marker that were saved since the last clean-up. */
  #stored = 0;
  /** Open from a save until its rows are seen to be gone. */
  #entry?: LedgerEntry;
  /** A save was accepted and is not in the list, so a clean list no longer shows that all is gone. */
  #hasUnlisted = false;
  /** Where the list's rows stand, as opposed to a notice that names one. */
  #place?: string;
  /** The keys of all that it has saved. */
  readonly #keys: string[] = [];
  readonly #rows: RowActions;

  constructor(
    private readonly driver: Driver,
    private readonly list: RecordList,
    private readonly form: Form,
  ) {
    this.#rows = new RowActions(driver, list, form);
  }

  /** Tries to save these values. `probed` is the field under test, and `compare` reopens the record to read it. */
  async save(values: FormValues, probed?: string, compare = false): Promise<Trial> {
    const { driver, list, form } = this;
    const name = this.#rowTextOf(values);
    const rowsBefore = await this.#countBefore(name);
    const button = (await openNewForm(driver, list, form.open, form.marker.label)).save ?? form.save;
    const entered = await this.#enter(values, probed);
    if (typeof entered === 'string') {
      await list.screen.comeBack();
      return { result: 'form', told: entered };
    }
    const record = this.#recordNamed(name || form.marker.text);
    const entry = this.#note(name);
    const sent = Object.values(entered).map(({ value }) => value);
    const isItsWrite = (write: Exchange) => sent.every((value) => value === '') || carriesAny(sent, write);
    const pressing = () => submit(driver, button && aboutRecord(button, record.marker), isItsWrite);
    const saved = await record.guarded(pressing, { does: 'trial' });
    const { outcome, refusal, write, told, fieldErrors } = saved;
    if (refusal === 'sure') {
      entry?.strike();
      await list.screen.comeBack();
      return { result: write ? 'server' : 'form', told, marked: fieldErrors.map(({ label }) => label) };
    }
    const isCrash = crashIn(driver.page.transport.traffic.since(write?.startedAt ?? performance.now())) !== undefined;
    await record.learnFrom(write);
    this.#keys.push(...record.keys.known);
    await list.screen.showStored(record.marker, write);
    const isStored = await this.#wasStored(name, rowsBefore, entry);
    const wasRefused = outcome === 'server' || refusal !== undefined;
    if (!isStored && outcome !== 'denied' && outcome !== 'broken' && !wasRefused) this.#hasUnlisted ||= !entry;
    else if (!isStored) entry?.strike();
    if (outcome === 'broken') return { result: 'error', told, isCrash };
    if (outcome === 'denied') return { result: outcome, told };
    const marked = fieldErrors.map(({ label }) => label);
    if (!isStored) return { result: wasRefused ? (write ? 'server' : 'form') : 'lost', told, marked };
    if (!compare || !name) return { result: 'saved', told, write, entered };
    await this.#rows.opener.openForm(await list.onlyRowOf(record, 'part'), record);
    const { lost } = await compareWithForm(driver, probed && entered[probed] ? { [probed]: entered[probed] } : entered);
    await list.screen.comeBack();
    return { result: lost.length > 0 ? 'changed' : 'saved', told: lost.join('; ') || told, write, entered };
  }

  /** As `save`, but a field that will not take its value gives no trial instead of ending the check. */
  async saveIfFillable(values: FormValues, compare: boolean): Promise<Trial | undefined> {
    try {
      return await this.save(values, undefined, compare);
    } catch (error) {
      if (!(error instanceof NotFilled)) throw error;
      await this.list.screen.comeBack();
      return undefined;
    }
  }

  /** What the server says to a value that the form would not send; nothing when that cannot be asked. */
  async bypassForm(valid: Exchange, label: string, field: Field, value: Wanted): Promise<Trial | undefined> {
    const { marker } = this.form;
    const name = this.#rowTextOf({ [marker.label]: marker.text, [label]: value });
    const rowsBefore = await this.#countBefore(name);
    const entry = this.#note(name);
    const record = this.#recordNamed(name || marker.text);
    const since = performance.now();
    const status = await record.guarded(() => resendWith(this.driver, valid, field, value), { does: 'trial' });
    if (status === undefined || (status >= 400 && status < 500)) entry?.strike();
    if (status === undefined) return undefined;
    const told = `${valid.method} ${status}`;
    if (status === 0) return undefined;
    if (status >= 400 && status < 500) return [400, 409, 422].includes(status) ? { result: 'server', told } : undefined;
    const write = this.driver.page.transport.traffic.since(since).find(({ isWrite }) => isWrite);
    const id = await record.learnFrom(write);
    this.#keys.push(...record.keys.known);
    await this.list.screen.reload();
    const isStored = await this.#wasStored(name, rowsBefore, entry);
    // A full page of the list cannot show one more row with no name, so there a redirect may mean either.
    const isAccepted =
      status === 201 || id !== undefined || (name === '' && write?.redirectedTo && (await this.#hasPages()));
    if (isStored || status >= 500) return { result: status >= 500 ? 'error' : 'saved', told, isCrash: status >= 500 };
    if (isAccepted) this.#hasUnlisted ||= !entry;
    else entry?.strike();
    return { result: isAccepted ? 'lost' : 'server', told };
  }

  async #hasPages(): Promise<boolean> {
    const { list, next, previous, numbers } = await rowsInView(this.driver.page, this.form.marker.text, 'part');
    return !list || Boolean(next ?? previous) || numbers.length > 0;
  }

  /** Deletes the rows with the marker. The list had none before, so each is one that this check made. */
  async cleanUp(): Promise<void> {
    const { text } = this.form.marker;
    const look = () =>
      this.list.rows(text, { fit: 'part', roughly: true, accepts: ({ place }) => place === (this.#place ?? place) });
    let removed = 0;
    this.isStuck = true;
    for (let rows = await look(), [row] = rows; row; [row] = rows) {
      this.#entry?.update({ isListed: true });
      const removal = await this.#rows.remove(row, this.#recordNamed(text));
      this.#hasUnlisted ||= removal.isArchived;
      const [before, cells] = [rows.length, row.cells.join()];
      rows = await look();
      const same = rows.find((other) => other.cells.join() === cells);
      if (same && rows.length >= before) throw stillThere(removal, row, same);
      if (++removed > MOST_ROWS) throw new Error(`rows with ${quote(text)} keep coming`);
    }
    this.isStuck = false;
    this.strays += Math.max(0, removed - this.#stored);
    this.#stored = 0;
    if (this.#hasUnlisted) return this.#entry?.update({ isListed: false });
    this.#entry?.strike();
    this.#entry = undefined;
  }

  #recordNamed(marker: string): OwnRecord {
    const record = new OwnRecord(this.driver, this.list.others, marker);
    record.keys.allow(this.#keys);
    return record;
  }

  /** A record saved with its Name empty has no marker for clean-up to find, so it gets an entry of its own. */
  #note(name: string): LedgerEntry | undefined {
    const { label, text } = this.form.marker;
    const ledger = new Ledger(this.driver);
    if (name !== text) return ledger.note(name || `a row with no ${label}`, this.list.url);
    this.#entry ??= ledger.note(text, this.list.url);
    return undefined;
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

  async #wasStored(name: string, rowsBefore: number, entry: LedgerEntry | undefined): Promise<boolean> {
    if ((await this.#count(name)) <= rowsBefore) return false;
    if (entry) entry.update({ isListed: true });
    else this.#stored++;
    return true;
  }

  async #countBefore(name: string): Promise<number> {
    return this.#stored === 0 && name === this.form.marker.text ? 0 : this.#count(name);
  }

  async #count(name: string): Promise<number> {
    if (name) {
      const rows = await this.list.rows(name, {
        fit: 'part',
        accepts: ({ place }) => place === (this.#place ?? place),
      });
      if (rows.length === 1) this.#place ??= rows[0]?.place;
      return rows.length;
    }
    await this.list.finder.clear();
    return (await this.driver.page.snapshot(0)).tables.reduce((sum, { rowCount }) => sum + rowCount, 0);
  }
}
