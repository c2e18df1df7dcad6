// The owner's edit and delete, taken on the screen but held in the browser. So each is still valid when another
// caller sends it: its lock counter is current, its values are new, and its signed state is whole.

import type { FormValues } from '../../actions/arguments.ts';
import type { Driver } from '../../actions/driver.ts';
import type { Effect } from '../../actions/effect.ts';
import { Guard, type Leaving } from '../../actions/guard.ts';
import { addressOf } from '../../actions/report.ts';
import { quote } from '../../actions/wording.ts';
import { leavesOf } from '../../chrome/bodies.ts';
import type { Exchange } from '../../chrome/traffic.ts';
import type { Loan } from '../crud/cycle.ts';
import { refuseUnmarked } from '../crud/editing.ts';
import { type Entered, fieldNamed } from '../form.ts';
import { aboutRecord } from '../hints.ts';
import { Draft } from '../invent/draft.ts';
import { editsOf } from '../invent/edits.ts';
import { formFields } from '../invent/form-fields.ts';
import { TOKEN } from '../invent/token.ts';
import { isComparable, isSame } from '../kept-values.ts';
import type { Plan } from '../plan.ts';
import { segmentsOf, shapeOf } from '../record/keys.ts';
import type { OwnRecord } from '../record/own-record.ts';
import { submit } from '../submit.ts';
import { type Captured, capture } from './credentials.ts';
import { holdingsOf } from './send.ts';

const NOT_HTTP = 'it goes by no HTTP request, so it cannot be sent as another';

export interface HeldWrite {
  request: Captured;
  /** Looks as the owner. */
  hasLanded(): Promise<boolean>;
}

/** State that the server has signed for one page. Only those who can open that page are given it. */
export const hasSignedState = ({ url, body = '' }: Captured): boolean =>
  /checksum\\?"|__VIEWSTATE/.test(body) || /[?&]signature=/.test(url);

/** The edit of one field, again and again. */
export class Edits {
  /** Which of the possible edits it makes. An app may refuse to change one field and not the next. */
  choice = 0;
  /** The values that the caller's own edit replaced, to which the next one goes back. */
  #original?: FormValues;
  #savesByItself = false;

  constructor(
    private readonly driver: Driver,
    private readonly loan: Loan,
    private readonly plan: Plan,
  ) {}

  async hold(): Promise<HeldWrite> {
    const { driver, loan, plan } = this;
    const { record, stored } = loan;
    await loan.open(true);
    const anchor = record.fieldIn(await driver.page.snapshot(0))?.ref;
    const { draft, before, name } = await (plan.edit ? this.#asGiven(plan.edit) : this.#invented(anchor));
    const oldName = record.marker;
    let edited: Entered = {};
    const fill = async () => {
      const fillIn = () => record.guarded(() => draft.fillIn({ anchor }), { does: 'edit', marker: name });
      edited = await stored.filling(name, fillIn);
    };
    const pressSave = () => submit(driver, plan.save && aboutRecord(plan.save, name));
    const save = () => record.guarded(pressSave, { does: 'edit', marker: name });
    if (!this.#savesByItself) await fill();
    const request = await holding(
      driver,
      loan,
      ({ isWrite }) => isWrite,
      async () => {
        if (this.#savesByItself) await fill();
        await save();
      },
      (held) => held.findLast(({ sent }) => Object.values(edited).some(({ value }) => carries(sent, value))) ?? held[0],
    );
    const hasLanded = async () => {
      // A record that has left its owner's list was changed, as by an edit that gives it to whoever saves it.
      if (!(await stored.find())) return true;
      if (record.marker !== oldName) return true;
      await loan.open();
      const now = await this.#fieldsNamed(Object.keys(before));
      Object.assign(loan.entered, now);
      return Object.entries(now).some(([label, { value }]) => !isSame(value, before[label]?.value ?? '', false));
    };
    if (!(await hasLanded())) return { request, hasLanded };
    if (this.#savesByItself) throw new Error('the form shows the new value though its request was held');
    this.#savesByItself = true;
    return this.hold();
  }

  async #invented(anchor?: string) {
    const { driver, loan } = this;
    const { record, entered } = loan;
    const fields = await formFields(driver, [], anchor);
    const edit = editsOf(fields, entered, record.marker, record.hasOwnText)[this.choice];
    if (!edit) throw new Error('no field of the form could be changed by a guess. Give "edit"');
    const { target, value, marker } = edit;
    const draft = new Draft(driver, { given: value === undefined ? {} : { [target]: value }, fills: 'none' });
    if (value === undefined) draft.change(target);
    return { draft, before: await this.#fieldsNamed([target]), name: marker };
  }

  async #asGiven(edit: FormValues) {
    const { driver } = this;
    const { record } = this.loan;
    const before = await this.#fieldsNamed(Object.keys(edit));
    const now = Object.fromEntries(Object.entries(before).map(([label, { value }]) => [label, value]));
    this.#original ??= now;
    const given = JSON.stringify(now) === JSON.stringify(this.#original) ? edit : this.#original;
    const named = Object.keys(now).find((label) => record.hasOwnText && record.isMarker(now[label]));
    if (named) refuseUnmarked(driver, named, given[named]);
    const name = named ? String(given[named]) : record.marker;
    return { draft: new Draft(driver, { given, fills: 'none' }), before, name };
  }

  async #fieldsNamed(labels: string[]): Promise<Entered> {
    const fields: Entered = {};
    for (const label of labels) {
      const field = await fieldNamed(this.driver, label);
      if (isComparable(field)) fields[label] = field;
    }
    return fields;
  }
}

const carries = (sent: unknown, value: unknown) => JSON.stringify(sent ?? '').includes(String(value));

/** Which request of a delete does it. Those before it may only open the question. */
export interface Decisive {
  kind: string;
  /** How many of its kind come first. */
  after: number;
}

const isKey = (segment: string) => shapeOf(segment.replace(/\.\w+$/, '')) >= 0 || TOKEN.test(segment);
const kindOf = (method: string, url: string, name?: string) =>
  [method, name, ...segmentsOf(new URL(url)).map((segment) => (isKey(segment) ? '' : segment))].join('/');
const kindOfExchange = (one: Exchange) => kindOf(one.method, one.unmasked().url, one.operation?.name);

/** Deletes the record as its owner, and learns which request did it. */
export async function learnDelete(driver: Driver, { list, rows, record, stored }: Loan): Promise<Decisive> {
  await list.screen.reload();
  const row = await list.onlyRowOf(record);
  const steps: Exchange[][] = [];
  const onEffect = ({ requests }: Effect) => {
    if (driver.wrappings.some(({ intent }) => intent?.does === 'delete')) steps.push(requests);
  };
  const { write, told } = await driver.wrapped({ onEffect }, () => rows.remove(row, record));
  if (!(await stored.isGone())) throw new Error(`${told}, but the row is still there, so the owner cannot delete it`);
  if (!write || write.isMessage) throw new Error(NOT_HTTP);
  // Where all actions share an address, the one that names the record may only open the question.
  const isAlike = ({ endpoint }: Exchange) => endpoint === write.endpoint;
  const decisive = steps.findLast((requests) => requests.some(isAlike))?.find(isAlike) ?? write;
  const kind = kindOfExchange(decisive);
  const earlier = steps.flat().filter(({ startedAt }) => startedAt < decisive.startedAt);
  return { kind, after: earlier.filter((one) => kindOfExchange(one) === kind).length };
}

export async function holdDelete(driver: Driver, loan: Loan, { kind, after }: Decisive): Promise<HeldWrite> {
  const { list, rows, record, stored } = loan;
  await list.screen.reload();
  const row = await list.onlyRowOf(record);
  let seen = 0;
  const isIt = ({ method, url, name }: Leaving) => kindOf(method, url, name) === kind && ++seen > after;
  const request = await holding(driver, loan, isIt, () => rows.remove(row, record));
  if (await stored.isGone()) throw new Error(`the record went though ${request.told} was held`);
  return { request, hasLanded: () => stored.isGone() };
}

/** The record's own guard is asked first, so what is captured here names no other record. */
async function holding(
  driver: Driver,
  { record }: Loan,
  isWanted: (request: Leaving) => boolean,
  work: () => Promise<unknown>,
  choose = (held: Leaving[]) => held[0],
): Promise<Captured> {
  const { page, tabs } = driver;
  const held: Leaving[] = [];
  let [referrer, holdings] = [page.url, await holdingsOf(driver)];
  const guard = new Guard(driver, (request) => isWanted(request) && held.push(request) > 0);
  // The question may be a page of its own.
  const beforePress = async () => {
    if (held.length === 0 && !page.transport.dialog) [referrer, holdings] = [page.url, await holdingsOf(driver)];
  };
  await guard.during(() => driver.wrapped({ beforePress }, work));
  const chosen = choose(held);
  if (!chosen) throw new Error('no request was sent. If another button does it, name that with a hint');
  const { method, url, headers, body, sent, name } = chosen;
  const told = [method, addressOf(driver, url), name].filter(Boolean).join(' ');
  if (!/^http/.test(url)) throw new Error(NOT_HTTP);
  if (!tabs.scope.includesOriginOf(url)) throw new Error(tabs.scope.refusal(url));
  const request = capture({ method, url, headers, body: body || undefined, referrer }, told, holdings);
  const namesIt = record.others.keysIn(url, sent).length > 0 || hasSignedState(request) || isNamedIn(url, sent, record);
  if (namesIt) return request;
  throw new Error(
    `${told} does not name ${quote(record.marker)}, so from another caller it could change another record`,
  );
}

/** `itemId`, `_selected_action`, or an argument by position. A quantity may equal the id by chance. */
const KEY_FIELD = /ids?(\[\d*\])?$|pk|key|select|record|^$/i;

/** A form's own name field says nothing of which record is meant. */
function isNamedIn(url: string, sent: unknown, { keys, marker }: OwnRecord): boolean {
  const plain = (text: string) => text.replace(/%[\da-f]{2}|[^a-z\d]/gi, '').toLowerCase();
  const fields = [...new URL(url).searchParams, ...leavesOf(sent)];
  const values = fields.flatMap(([path, value]) => (KEY_FIELD.test(path) ? String(value) : []));
  return plain(url).includes(plain(marker)) || keys.known.some((key) => values.includes(key));
}
