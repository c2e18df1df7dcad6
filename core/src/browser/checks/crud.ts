import { z } from 'zod';
import { count } from '../../api/answers.ts';
import { defineAction } from '../actions/action.ts';
import { formValues, json, words } from '../actions/arguments.ts';
import type { Driver } from '../actions/driver.ts';
import { press } from '../actions/press.ts';
import { describeRequest } from '../actions/report.ts';
import { quote } from '../actions/wording.ts';
import type { Exchange } from '../chrome/traffic.ts';
import { fold } from '../page/wording.ts';
import { type Findings, refuseLoginPage, runCheck } from './findings.ts';
import {
  type Entered,
  fieldNamed,
  fillAll,
  isComparable,
  isSame,
  lostValues,
  type Submission,
  submit,
} from './form.ts';
import { RecordList } from './list.ts';
import { markerIn, testPrefixOf } from './marker.ts';

export const someValues = formValues.refine((values) => Object.keys(values).length > 0, 'expected at least one field');

export const rowButtons = { editButton: words.optional(), deleteButton: words.optional(), confirm: words.optional() };

const plan = z.strictObject({
  open: words,
  fields: someValues,
  edit: someValues,
  identify: words.optional(),
  save: words.optional(),
  ...rowButtons,
});

type Plan = z.output<typeof plan>;

export const crud = defineAction({
  description: 'Create, reopen and compare, edit, check, delete',
  usage: '[{open, fields, edit, identify?, save?, editButton?, deleteButton?, confirm?}]',
  details:
    'Start on the list. One value that the list shows must start with the test prefix; or else identify is text that only the new row will show.',
  writes: true,
  check: true,
  args: z.tuple([json(plan)]),
  run: (driver, [wanted]) => runCheck(driver, 'crud', (findings) => new Cycle(driver, wanted, findings).run()),
});

class Cycle {
  readonly #list: RecordList;
  /** The text that finds the record's row, before and after the edit. */
  readonly #names: [created: string, edited: string];
  #entered: Entered = {};
  #mayExist = false;

  constructor(
    private readonly driver: Driver,
    private readonly plan: Plan,
    private readonly findings: Findings,
  ) {
    this.#list = new RecordList(driver, plan);
    this.#names = plan.identify ? [plan.identify, plan.identify] : markersOf(driver, plan);
  }

  async run(): Promise<void> {
    const { driver, findings } = this;
    await refuseLoginPage(driver);
    for (const name of new Set(this.#names)) {
      // Only the prefix makes a row safe to delete, so without it every page is read.
      if ((await this.#list.rows(name, { roughly: !this.plan.identify })).length === 0) continue;
      throw new Error(
        `Nothing was done: a row already shows ${quote(name)}. Use another value${this.plan.identify ? '' : ', or purge'}.`,
      );
    }
    const phases = { create: this.#create, reopen: this.#reopen, edit: this.#edit };
    for (const [name, phase] of Object.entries(phases)) {
      const isLate = name !== 'create' && findings.isOutOfTime;
      if (isLate) findings.fail(`${name}: not tried, for lack of time. Use fewer fields, or go step by step.`);
      if (isLate || !(await findings.attempt(driver, name, () => phase.call(this)))) break;
    }
    const cleaned = await findings.attempt(driver, 'delete', () => this.#delete());
    if (cleaned) await this.#list.restore();
    else if (this.#mayExist)
      findings.note(`left behind: ${[...new Set(this.#names)].map((name) => quote(name)).join(' or ')}`);
  }

  async #create(): Promise<void> {
    await press(this.driver, this.plan.open);
    this.#entered = await fillAll(this.driver, this.plan.fields);
    this.#mayExist = true;
    const saved = await this.#save(this.#names[0]);
    const id = await idIn(saved.write);
    this.findings.note(`create: ${await this.#requestOf(saved)}${id ? `, id ${id}` : ''}`);
  }

  async #reopen(): Promise<void> {
    const lost = await this.#openAndCompare(this.#names[0]);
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
    const edited = await fillAll(this.driver, this.plan.edit);
    const changesSomething = labels.some((label, index) => {
      const [was, now] = [before[index], edited[label]];
      return now && isComparable(now) && !(was && isSame(was.value, now.value, now.kind === 'number'));
    });
    if (!changesSomething) throw new Error('it changes no value that can be read back, so it would prove nothing');
    const untouched = Object.entries(this.#entered).filter(
      ([label]) => !labels.some((other) => fold(other) === fold(label)),
    );
    this.#entered = { ...Object.fromEntries(untouched), ...edited };
    const told = await this.#requestOf(await this.#save(this.#names[1]));
    const lost = await this.#openAndCompare(this.#names[1]);
    this.findings.judge(lost.length === 0, `edit: ${told}, ${lost.length > 0 ? `but ${lost.join('; ')}` : 'kept'}`);
  }

  async #delete(): Promise<void> {
    if (!this.#mayExist) return this.#list.comeBack();
    await (this.findings.verdict !== 'PASS' ? this.#list.recover() : this.#list.comeBack());
    for (const name of new Set(this.#names.toReversed())) {
      const rows = await this.#list.rows(name);
      const [row] = rows;
      if (!row) continue;
      if (rows.length > 1) throw new Error(`${rows.length} rows show ${quote(name)}, so none was deleted`);
      const { told, failed } = await this.#list.remove(row, name);
      if ((await this.#list.rows(name)).length > 0) throw new Error(`${told}, but the row is still there`);
      this.driver.proved({ action: 'noRow', args: [name] });
      return this.findings.judge(!failed, `delete: ${told}, gone`);
    }
    if (!(this.findings.verdict !== 'PASS')) throw new Error('the row vanished before it was deleted');
  }

  async #save(name: string): Promise<Submission> {
    const saved = await submit(this.driver, this.plan.save, name);
    if (saved.outcome !== 'sent' && saved.outcome !== 'unsent') throw new Error(saved.told);
    await this.#list.showStored(name, saved.write);
    let rows = await this.#list.rows(name);
    if (rows.length === 0 && saved.write) {
      await this.#list.reload();
      rows = await this.#list.rows(name);
    }
    if (rows.length !== 1)
      throw new Error(
        `${saved.told}, but ${rows.length === 0 ? 'no row shows' : `${rows.length} rows show`} ${quote(name)} in the stored list`,
      );
    const errors = saved.effect?.events.filter(
      (event) => event.kind === 'console' && event.level === 'error' && event.source === 'script',
    );
    for (const error of errors ?? [])
      if ('text' in error) this.findings.note(`console error ${quote(error.text, 120)}`);
    return saved;
  }

  async #openAndCompare(name: string): Promise<string[]> {
    await this.#list.open(await this.#list.onlyRow(name), name, Object.keys(this.plan.fields)[0]);
    return lostValues(this.driver, this.#entered);
  }

  async #requestOf({ write }: Submission): Promise<string> {
    return write ? describeRequest(this.driver, write) : 'no HTTP write seen, yet it is there after a reload';
  }
}

function markersOf(driver: Driver, { fields, edit }: Plan): [string, string] {
  const { label, text } = markerIn(driver, fields);
  const renamed = Object.entries(edit).find(([other]) => fold(other) === fold(label));
  const edited = renamed ? String(renamed[1]) : text;
  if (edited.startsWith(testPrefixOf(driver))) return [text, edited];
  throw new Error(`Nothing was done: the edited ${label} must start with ${testPrefixOf(driver)} too.`);
}

/** The id in a JSON reply, at its top or one level down, as in `{"data": {"id": 7}}`. */
export async function idIn(write: Exchange | undefined): Promise<string | undefined> {
  const reply = write?.type === 'Document' ? undefined : await write?.readReply();
  try {
    const top = JSON.parse(reply ?? '');
    const id = [top, ...Object.values(top)].find((part) => part?.id !== undefined)?.id;
    return typeof id === 'string' || Number.isSafeInteger(id) ? String(id) : undefined;
  } catch {
    return undefined;
  }
}
