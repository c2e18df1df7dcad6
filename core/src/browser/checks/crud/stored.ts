// Saving a check's record and deleting it, with the ledger kept true at each turn.
import type { Driver } from '../../actions/driver.ts';
import { deathIn } from '../../actions/effect.ts';
import { crashIn } from '../../actions/error-page.ts';
import { describeRequest, succeeded } from '../../actions/report.ts';
import { rowsInView } from '../../actions/rows.ts';
import { quote } from '../../actions/wording.ts';
import type { Exchange } from '../../chrome/traffic.ts';
import type { FieldValue, FoundRow } from '../../page/protocol.ts';
import { Defect, type Findings, isUnderVerify, refuseErrorPage } from '../findings.ts';
import { aboutRecord, type Steps } from '../hints.ts';
import { NotAccepted } from '../invent/mending.ts';
import { Ledger, type LedgerEntry } from '../ledger.ts';
import type { RecordList } from '../record/list.ts';
import type { OwnRecord } from '../record/own-record.ts';
import type { Removal, RowActions } from '../record/row-actions.ts';
import { stillThere } from '../record/still-there.ts';
import { adoptUnmarkedRow } from '../record/unmarked-row.ts';
import { type Submission, submit } from '../submit.ts';
import { carriesAny, outcomeOf } from '../write.ts';

export interface Save {
  does: 'create' | 'edit';
  /** The text that finds the record's row afterwards. */
  name: string;
  /** Other texts of the record that no other has, in case the list shows one of those instead. */
  aliases?: string[];
  values: FieldValue[];
  button?: Steps;
  /** The labels of the optional fields that were filled unasked. */
  guessed?: string[];
}

export const describeSave = async (driver: Driver, { write }: Submission): Promise<string> =>
  write ? describeRequest(driver, write) : 'no HTTP write seen, yet it is there after a reload';

export class StoredRecord {
  /** The names under which it may be stored. */
  readonly #entries = new Map<string, LedgerEntry>();
  /** When the present try began, and the names from before it. */
  #filledSince = 0;
  #earlierNames: string[] = [];

  constructor(
    private readonly driver: Driver,
    private readonly list: RecordList,
    private readonly rows: RowActions,
    private readonly record: OwnRecord,
    private readonly findings: Findings,
  ) {}

  /** Fills a form, which may save by itself meanwhile. */
  async filling<Value>(name: string, fill: () => Promise<Value>): Promise<Value> {
    this.#filledSince = performance.now();
    this.#earlierNames = [...this.#entries.keys()];
    if (!this.#entries.has(name)) this.#note(name);
    try {
      return await fill();
    } catch (error) {
      this.#forgetUnwritten();
      throw error;
    }
  }

  /** Saves the open form, and sees the record in the stored list. */
  async save({ does, name, aliases = [], values, button, guessed }: Save): Promise<{ saved: Submission; id?: string }> {
    const { driver, list, record } = this;
    const { page } = driver;
    if (does === 'create') record.marker = name;
    const earlierName = record.marker;
    this.#note(name);
    this.#noteSpelling(name);
    const isItsWrite = (write: Exchange) => carriesAny(values, write) || record.keys.areNamedBy(write.url, write.sent);
    const since = performance.now();
    const pressing = () => submit(driver, button && aboutRecord(button, name), isItsWrite);
    const pressed = await record.guarded(pressing, { does, marker: name, guessed }).catch((error) => {
      this.#forgetUnwritten();
      throw error;
    });
    // A form that has saved by itself leaves its button nothing to send.
    const sentEarlier =
      pressed.outcome === 'unsent' && this.#writesOfThisTry.findLast((one) => carriesAny(values, one));
    const saved = sentEarlier ? { ...pressed, write: sentEarlier } : pressed;
    const { outcome, refusal, write, told, effect } = saved;
    // A new record that the server has answered well may be stored, whatever the form says. The list decides.
    const wasTaken = (one: Exchange) => succeeded(one) && (one === write || carriesAny([name], one));
    const isRefused = refusal === 'sure' && !(does === 'create' && this.#writesOfThisTry.some(wasTaken));
    if (isRefused || (outcome === 'denied' && Number(write?.status) >= 400)) this.#forgetThisTry();
    if (outcome === 'broken') throw new Defect(told);
    if (outcome === 'denied') throw new Error(told);
    if (isRefused) throw new NotAccepted(saved);

    record.marker = name;
    const cameBack = refusal && !effect?.url && !page.transport.dialog && record.isInForm(await page.snapshot(0));
    const id = does === 'create' ? await record.learnFrom(write) : undefined;
    await list.screen.showStored(name, write);
    let row = await list.rowOf(record);
    if (!row && refusal && write?.status !== 201 && !(await record.storedKeys())?.length) {
      // After a mere notice, such as "Could not send the mail", the record may be stored: its name stays in the ledger.
      if (refusal === 'sure' || (cameBack && effect?.loaded) || this.#writesOfThisTry.length === 0)
        this.#forgetThisTry();
      record.marker = earlierName;
      throw new NotAccepted(saved);
    }
    if (!row && write) {
      await list.screen.reload();
      row = await list.rowOf(record);
    }
    row ??= write && (await this.#rowByAlias(aliases));
    if (!row && write && does === 'create' && record.hasOwnText)
      row = await adoptUnmarkedRow(list, this.rows.opener, record);
    if (!row) {
      await refuseErrorPage(driver, crashIn(page.transport.traffic.since(since)), 'the list');
      throw await this.#missing(saved, earlierName);
    }
    // An edit may save a copy. The first row then stays in the ledger, which names it as left behind.
    if (does === 'edit' && (await this.#standsBeside(row, earlierName))) this.#entries.delete(earlierName);
    this.#keepOnly(record.marker);
    await record.learnFromReplies(since);
    for (const event of effect?.events ?? [])
      if (event.kind === 'console' && event.level === 'error' && event.source === 'script')
        this.findings.note(`console error ${quote(event.text, 120)}`);
    if (!write && !(await record.storedKeys())?.length)
      this.findings.doubt(
        `no request carried the values of the ${does}, so they may be kept only in the browser. verify can tell`,
      );
    return { saved, id };
  }

  /** Deletes it under whichever name the list shows it by. */
  async delete(): Promise<void> {
    const { list, record } = this;
    if (this.#entries.size === 0) return list.screen.comeBack();
    await (this.findings.verdict === 'PASS' ? list.screen.comeBack() : list.screen.recover());
    for (const name of [...this.#entries.keys()].reverse()) {
      record.marker = name;
      const row = await list.rowOf(record);
      if (row) return this.#remove(row);
      await this.#strikeIfUnstored();
    }
    if (this.findings.verdict === 'PASS') throw new Error('the row vanished before it was deleted');
  }

  /** Looks in the stored list under each of its names, since someone else may have changed it. */
  async find(): Promise<FoundRow | undefined> {
    const { list, record } = this;
    await list.screen.reload();
    if (await list.hasLostItsRows()) await list.screen.recover();
    for (const name of [...this.#entries.keys()].reverse()) {
      record.marker = name;
      const row = await list.rowOf(record);
      if (row) return row;
    }
    if (await list.hasLostItsRows()) throw new Error('the list shows none of its rows, so the record cannot be seen');
    return undefined;
  }

  /** After a delete that `delete` did not make. */
  async isGone(): Promise<boolean> {
    if (await this.find()) return false;
    for (const name of this.#entries.keys()) this.#strike(name);
    return true;
  }

  async #remove(row: FoundRow): Promise<void> {
    const { rows, record, findings } = this;
    this.#keepOnly(record.marker);
    const removal = await rows.remove(row, record).catch(async (error) => {
      // The delete may have gone through before the page turned strange.
      await this.#strikeIfUnstored();
      throw error;
    });
    const left = (await this.list.rowOf(record)) ?? (await this.#lookAgainIfEmpty(removal));
    if (left) throw stillThere(removal, row, left);
    if (!record.rowKey) this.driver.proved({ action: 'noRow', args: [record.marker] });
    const outcome = outcomeOf(removal.write, removal.broken);
    const isStored = removal.isArchived || Boolean((await record.storedKeys())?.length);
    if (isStored) this.#entries.get(record.marker)?.update({ isListed: false });
    else this.#strike(record.marker);
    const stays = removal.isArchived ? 'only archived, as no Delete was found' : 'not from the database';
    const line = `delete: ${removal.told}, gone${isStored ? ` from the list, but ${stays}` : ''}`;
    if (outcome === 'broken') findings.fail(line);
    else if (isStored || outcome === 'denied' || outcome === 'server') findings.doubt(line);
    else findings.note(line);
  }

  async #lookAgainIfEmpty({ told }: Removal): Promise<FoundRow | undefined> {
    const { driver, list, record } = this;
    if (!(await list.hasLostItsRows())) return undefined;
    const since = performance.now();
    await list.screen.recover();
    const row = await list.rowOf(record);
    if (row || !(await list.hasLostItsRows())) return row;
    await this.#strikeIfUnstored();
    await refuseErrorPage(driver, crashIn(driver.page.transport.traffic.since(since)), 'the list');
    throw new Error(`${told}, and now the list shows none of its other rows either`);
  }

  async #standsBeside({ ref, place, cells }: FoundRow, earlierName: string): Promise<boolean> {
    if (earlierName === this.record.marker) return false;
    const { rows } = await rowsInView(this.driver.page, earlierName, 'cell');
    return rows.some((other) => other.ref !== ref && other.place === place && other.cells.length === cells.length);
  }

  async #rowByAlias(aliases: string[]): Promise<FoundRow | undefined> {
    const { record, list } = this;
    const name = record.marker;
    for (const alias of aliases) {
      record.marker = alias;
      const row = await list.rowOf(record);
      if (!row) continue;
      this.#note(alias);
      record.storedAs = name;
      return row;
    }
    record.marker = name;
    return undefined;
  }

  /** A list may leave a stored record out, by a filter or for want of its column, so that alone is no defect. */
  async #missing(saved: Submission, earlierName: string): Promise<Error> {
    const { told, write, outcome } = saved;
    const { marker } = this.record;
    const text = `${told}, but no row shows ${quote(marker)} in the stored list`;
    if (outcome === 'server') return new Error(`${told}. Give values that the form accepts`);
    const thrown = !write && deathIn(this.driver, saved.effect);
    if (thrown) return new Defect(`${text}: ${quote(thrown, 120)}`);
    const remedy = isUnderVerify(this.driver) ? '' : '; verify can tell whether it was stored';
    if (!write) return new Error(`${text}. If another button saves, name it with "save"${remedy}`);
    const mayHaveObjected = !saved.effect?.url && Boolean(saved.effect?.notices.length);
    if (earlierName !== marker && !mayHaveObjected && (await this.list.rows(earlierName)).length > 0)
      return new Defect(`${text}: it still shows ${quote(earlierName)}`);
    return new Error(`${text}. A filter may hide it, or the list may not show that field${remedy}`);
  }

  get #writesOfThisTry(): Exchange[] {
    const requests = this.driver.page.transport.traffic.since(this.#filledSince);
    return requests.filter(({ isWrite, isAppRequest, simulated }) => isWrite && isAppRequest && !simulated);
  }

  #forgetUnwritten(): void {
    const names = [...this.#entries.keys()];
    if (!this.#writesOfThisTry.some((write) => carriesAny(names, write))) this.#forgetThisTry();
  }

  #forgetThisTry(): void {
    for (const name of this.#entries.keys()) if (!this.#earlierNames.includes(name)) this.#strike(name);
  }

  #note(name: string): void {
    const entry = this.#entries.get(name) ?? new Ledger(this.driver).note(name, this.list.url);
    entry.update({ isListed: false, enteredAs: undefined });
    this.#entries.set(name, entry);
  }

  /** The name that was noted before the form was filled stays, since the list may show the record by that. */
  #noteSpelling(enteredAs: string): void {
    for (const [name, entry] of this.#entries) {
      const isSent = this.#writesOfThisTry.some((write) => carriesAny([name], write));
      if (name !== enteredAs && !this.#earlierNames.includes(name) && !isSent) entry.update({ enteredAs });
    }
  }

  /** Where the database is watched, and has no row under the present marker. */
  async #strikeIfUnstored(): Promise<void> {
    if ((await this.record.storedKeys())?.length === 0) this.#strike(this.record.marker);
  }

  #strike(name: string): void {
    this.#entries.get(name)?.strike();
    this.#entries.delete(name);
  }

  /** The record is in the list under this name, and so under no other. */
  #keepOnly(name: string): void {
    for (const [other, entry] of this.#entries) {
      if (other === name) entry.update({ isListed: !this.record.rowKey });
      else this.#strike(other);
    }
  }
}
