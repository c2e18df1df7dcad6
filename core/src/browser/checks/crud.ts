import { z } from 'zod';
import { count } from '../../api/answers.ts';
import { defineAction } from '../actions/action.ts';
import { json, someValues, words } from '../actions/arguments.ts';
import type { Driver } from '../actions/driver.ts';
import { crashIn } from '../actions/error-page.ts';
import { describeRequest } from '../actions/report.ts';
import { quote } from '../actions/wording.ts';
import type { Exchange } from '../chrome/traffic.ts';
import type { Field, FoundRow } from '../page/protocol.ts';
import { fold } from '../page/wording.ts';
import { Defect, type Findings, refuseErrorPage, refuseLoginPage, runCheck } from './findings.ts';
import { type Entered, fieldNamed, fillAll } from './form.ts';
import { isComparable, isSame, lostValues } from './kept-values.ts';
import { Ledger, type LedgerEntry } from './ledger.ts';
import { markerIn, testPrefixOf } from './marker.ts';
import { RecordList } from './record/list.ts';
import { openNewForm } from './record/new-form.ts';
import { OwnRecord } from './record/own-record.ts';
import { RowActions, rowButtons } from './record/row-actions.ts';
import { stillThere } from './record/still-there.ts';
import { carriesAny, isSurelyRefused, outcomeOf, type Submission, submit } from './submit.ts';

export const crudPlan = z.strictObject({
  open: words.optional(),
  fields: someValues,
  edit: someValues,
  identify: words.optional(),
  save: words.optional(),
  ...rowButtons,
});

type Plan = z.output<typeof crudPlan>;

export const crud = defineAction({
  description: 'Create, reopen and compare, edit, check, delete',
  usage: '[{open, fields, edit, identify?, save?, editButton?, deleteButton?, confirm?}]',
  details:
    'Start on the list. One value that the list shows must start with the test prefix; or else identify is text that only the new row will show. Leave open out if the form is on the page.',
  writes: true,
  check: true,
  args: z.tuple([json(crudPlan)]),
  run: (driver, [wanted]) => runCheck(driver, 'crud', (findings) => new Cycle(driver, wanted, findings).run()),
});

class Cycle {
  readonly #list: RecordList;
  readonly #rows: RowActions;
  readonly #record: OwnRecord;
  /** The text that finds the record's row, before and after the edit. */
  readonly #names: [created: string, edited: string];
  /** The names under which it may be stored. */
  readonly #entries = new Map<string, LedgerEntry>();
  #entered: Entered = {};
  #wasRefused = false;

  constructor(
    private readonly driver: Driver,
    private readonly plan: Plan,
    private readonly findings: Findings,
  ) {
    this.#list = new RecordList(driver);
    this.#rows = new RowActions(driver, this.#list, plan);
    this.#names = plan.identify ? [plan.identify, plan.identify] : markersOf(driver, plan);
    const isTyped =
      Object.values(plan.fields).includes(this.#names[0]) && this.#names[0].startsWith(testPrefixOf(driver));
    const isItsForm = (fields: Field[]) => holdsMostOf(this.#entered, fields);
    this.#record = new OwnRecord(driver, this.#list.others, this.#names[0], isTyped ? undefined : isItsForm);
  }

  async run(): Promise<void> {
    const { driver, findings, plan } = this;
    await refuseLoginPage(driver);
    // Only the prefix makes a row safe to delete, so without it every page is read.
    await this.#list.survey(
      this.#names,
      [...Object.values(plan.fields), ...Object.values(plan.edit)],
      { roughly: !plan.identify },
      `Use another value${plan.identify ? '' : ', or purge'}.`,
    );
    const phases = { create: this.#create, reopen: this.#reopen, edit: this.#edit };
    for (const [name, phase] of Object.entries(phases)) {
      const begin = () => {
        findings.progress(name);
        return phase.call(this);
      };
      if (!(await findings.attempt(driver, name, begin))) break;
    }
    if (await findings.attempt(driver, 'delete', () => this.#delete())) await this.#list.restore();
  }

  async #create(): Promise<void> {
    const button = await openNewForm(this.driver, this.#list, this.plan);
    this.#entered = await fillAll(this.driver, this.plan.fields);
    const { saved, id } = await this.#save('create', this.#names[0], button ?? this.plan.save);
    this.findings.note(`create: ${await this.#requestOf(saved)}${id ? `, id ${id}` : ''}`);
  }

  async #reopen(): Promise<void> {
    const lost = await this.#openAndCompare();
    const fields = Object.entries(this.#entered);
    const unread = fields.filter(([, field]) => !isComparable(field)).map(([label]) => label);
    const kept = `${count(fields.length - unread.length, 'field')} kept${unread.length > 0 ? `; not compared: ${unread.join(', ')}` : ''}`;
    this.findings.judge(lost.length === 0, `reopen: ${lost.join('; ') || kept}`);
    // The edit is judged on its own, from what the form holds now.
    if (lost.length === 0) return;
    for (const [label, field] of fields)
      if (isComparable(field)) this.#entered[label] = await fieldNamed(this.driver, label);
  }

  async #edit(): Promise<void> {
    const labels = Object.keys(this.plan.edit);
    const before = await Promise.all(labels.map((label) => fieldNamed(this.driver, label, 0).catch(() => undefined)));
    // A form may save each field as it changes.
    const edited = await this.#record.guarded('edit', () => fillAll(this.driver, this.plan.edit), this.#names[1]);
    const changesSomething = labels.some((label, index) => {
      const [was, now] = [before[index], edited[label]];
      return now && isComparable(now) && !(was && isSame(was.value, now.value, now.kind === 'number'));
    });
    if (!changesSomething) throw new Error('it changes no value that can be read back, so it would prove nothing');
    const untouched = Object.entries(this.#entered).filter(
      ([label]) => !labels.some((other) => fold(other) === fold(label)),
    );
    this.#entered = { ...Object.fromEntries(untouched), ...edited };
    const { saved } = await this.#save('edit', this.#names[1], this.plan.save);
    const told = await this.#requestOf(saved);
    const lost = await this.#openAndCompare();
    if (lost.length > 0 && saved.outcome === 'server')
      throw new Error(`${saved.told}. Give values that the form accepts`);
    if (lost.length > 0 && !saved.write) throw new Error(`${saved.told}. If another button saves, name it with "save"`);
    this.findings.judge(lost.length === 0, `edit: ${told}, ${lost.length > 0 ? `but ${lost.join('; ')}` : 'kept'}`);
  }

  async #delete(): Promise<void> {
    const [list, record] = [this.#list, this.#record];
    if (this.#entries.size === 0) return list.comeBack();
    await (this.findings.verdict === 'PASS' ? list.comeBack() : list.recover());
    for (const name of [...this.#entries.keys()].reverse()) {
      record.marker = name;
      const row = await list.rowOf(record);
      if (row) return this.#remove(row);
      if (this.#wasRefused || (await record.storedKeys())?.length === 0) this.#entries.get(name)?.strike();
    }
    if (this.findings.verdict === 'PASS') throw new Error('the row vanished before it was deleted');
  }

  async #remove(row: FoundRow): Promise<void> {
    const record = this.#record;
    this.#keepOnly(record.marker);
    const removal = await this.#rows.remove(row, record);
    const left = await this.#list.rowOf(record);
    if (left) throw stillThere(removal, row, left);
    this.driver.proved({ action: 'noRow', args: [record.marker] });
    const outcome = outcomeOf(removal.write, removal.broken);
    const isStored = Boolean((await record.storedKeys())?.length);
    if (isStored) this.#entries.get(record.marker)?.update({ isListed: false });
    else this.#entries.get(record.marker)?.strike();
    const line = `delete: ${removal.told}, gone${isStored ? ' from the list, but not from the database' : ''}`;
    if (outcome === 'broken') this.findings.fail(line);
    else if (isStored || outcome === 'denied' || outcome === 'server') this.findings.doubt(line);
    else this.findings.note(line);
  }

  /** Saves the open form, and sees the record in the stored list under this name. */
  async #save(does: 'create' | 'edit', name: string, button?: string): Promise<{ saved: Submission; id?: string }> {
    const { driver } = this;
    const [list, record, earlierName] = [this.#list, this.#record, this.#record.marker];
    const entry = this.#entries.get(name) ?? new Ledger(driver).note(name, list.url);
    entry.update({ isListed: false });
    this.#entries.set(name, entry);
    const values = Object.values(this.#entered).map(({ value }) => value);
    const isItsWrite = (write: Exchange) => carriesAny(values, write) || record.keys.areNamedBy(write.url, write.sent);
    const since = performance.now();
    // Until the button is pressed, nothing is stored.
    this.#wasRefused = does === 'create';
    const saved = await record.guarded(does, () => submit(driver, button, isItsWrite), name);
    const { outcome, write, told } = saved;
    const isRefused = isSurelyRefused(saved);
    if (does === 'create') this.#wasRefused = isRefused || (outcome === 'denied' && Number(write?.status) >= 400);
    if (outcome === 'broken') throw new Defect(told);
    if (outcome === 'denied') throw new Error(told);
    if (isRefused) throw new Error(`${told}. Give values that the form accepts`);

    record.marker = name;
    const id = does === 'create' ? await record.learnFrom(write) : undefined;
    await list.showStored(name, write);
    let row = await list.rowOf(record);
    if (!row && write) {
      await list.reload();
      row = await list.rowOf(record);
    }
    if (!row) {
      await refuseErrorPage(driver, crashIn(driver.page.transport.traffic.since(since)), 'the list');
      throw await this.#missing(saved, earlierName);
    }
    this.#wasRefused = false;
    this.#keepOnly(name);
    await record.learnFromReplies(since);
    for (const event of saved.effect?.events ?? [])
      if (event.kind === 'console' && event.level === 'error' && event.source === 'script')
        this.findings.note(`console error ${quote(event.text, 120)}`);
    if (!write && !(await record.storedKeys())?.length)
      this.findings.doubt(
        `no request carried the values of the ${does}, so they may be kept only in the browser. verify can tell`,
      );
    return { saved, id };
  }

  /** A list may leave a stored record out, by a filter or for want of its column, so that alone is no defect. */
  async #missing(saved: Submission, earlierName: string): Promise<Error> {
    const { told, write, outcome } = saved;
    const record = this.#record;
    const text = `${told}, but no row shows ${quote(record.marker)} in the stored list`;
    if (outcome === 'server') return new Error(`${told}. Give values that the form accepts`);
    if (!write)
      return new Error(`${text}. If another button saves, name it with "save"; verify can tell whether it was stored`);
    if (earlierName !== record.marker && (await this.#list.rows(earlierName)).length > 0)
      return new Defect(`${text}: it still shows ${quote(earlierName)}`);
    return new Error(`${text}. A filter may hide it, or the list may not show that field; verify can tell`);
  }

  /** The record is in the list under this name, and so under no other. */
  #keepOnly(name: string): void {
    for (const [other, entry] of this.#entries) {
      if (other === name) entry.update({ isListed: true });
      else if (this.#entries.delete(other)) entry.strike();
    }
  }

  async #openAndCompare(): Promise<string[]> {
    const row = await this.#list.onlyRowOf(this.#record);
    await this.#rows.openForm(row, this.#record, Object.keys(this.plan.fields)[0]);
    return lostValues(this.driver, this.#entered);
  }

  async #requestOf({ write }: Submission): Promise<string> {
    return write ? describeRequest(this.driver, write) : 'no HTTP write seen, yet it is there after a reload';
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

function markersOf(driver: Driver, { fields, edit }: Plan): [string, string] {
  const { label, text } = markerIn(driver, fields);
  const renamed = Object.entries(edit).find(([other]) => fold(other) === fold(label));
  const edited = renamed ? String(renamed[1]) : text;
  if (edited.startsWith(testPrefixOf(driver))) return [text, edited];
  throw new Error(`Nothing was done: the edited ${label} must start with ${testPrefixOf(driver)} too.`);
}
