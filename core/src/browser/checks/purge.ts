import { z } from 'zod';
import { count } from '../../api/answers.ts';
import { defineAction } from '../actions/action.ts';
import { json, words } from '../actions/arguments.ts';
import type { Driver } from '../actions/driver.ts';
import { crashIn, errorPageIn } from '../actions/error-page.ts';
import { describeRequest } from '../actions/report.ts';
import { ListTooLong } from '../actions/rows.ts';
import { labelled, quote } from '../actions/wording.ts';
import type { FoundRow, RowsInView } from '../page/protocol.ts';
import { means } from '../page/vocabulary/index.ts';
import { includes } from '../page/wording.ts';
import { type Findings, refuseErrorPage, refuseLoginPage, runCheck } from './findings.ts';
import { TOKEN } from './invent/token.ts';
import { Ledger, type LedgerEntry } from './ledger.ts';
import { testPrefixOf } from './marker.ts';
import { screenPlan } from './plan.ts';
import { RecordList } from './record/list.ts';
import { NotItsOwn, NoWayIn } from './record/open-record.ts';
import { OwnRecord } from './record/own-record.ts';
import { RowActions, type RowButtons } from './record/row-actions.ts';
import { stillThere } from './record/still-there.ts';
import { screensIn } from './screens.ts';

/** A whole plan of `crud` will do. */
const hints = screenPlan.extend({ prefix: words.optional() });

export const purge = defineAction({
  description: "Deletes the list's test rows",
  usage: '[url or {url?, as?, prefix?, …}, …]',
  details:
    'It takes addresses and hints as crud does. A prefix narrows the rows, and must itself start with the test prefix.',
  // Other text is a prefix.
  screensIn: (args) => screensIn(args, (text) => /^([/?#]|https?:)/.test(text)),
  writes: true,
  check: true,
  args: z.tuple([json(z.union([words, hints])).nullish(), json(hints).optional()]),
  run(driver, [first, second]) {
    const { prefix = testPrefixOf(driver), ...buttons } = {
      ...(typeof first === 'string' ? { prefix: first } : first),
      ...second,
    };
    return runCheck(driver, 'purge', (findings) => new Purge(driver, prefix, buttons, findings).run());
  },
});

class Purge {
  readonly #list: RecordList;
  readonly #rows: RowActions;
  /** What the ledger has for this list. */
  readonly #entries: LedgerEntry[];
  readonly #removed: string[] = [];
  /** The names of the rows that would not go. */
  readonly #stuck = new Set<string>();
  /** Those that have the prefix in some other record's name. */
  readonly #spared = new Set<string>();
  #unknownButton?: string;
  #hasSeenList = false;

  constructor(
    private readonly driver: Driver,
    private readonly prefix: string,
    buttons: RowButtons,
    private readonly findings: Findings,
  ) {
    this.#list = new RecordList(driver);
    this.#rows = new RowActions(driver, this.#list, buttons);
    // A form may have refused the prefix's spelling, and taken an invented marker in another.
    const isSought = (marker: string) =>
      marker.startsWith(prefix) || (prefix === testPrefixOf(driver) && TOKEN.test(marker));
    const withoutQuery = (url: string) => url.replace(/\?[^#]*/g, '');
    this.#entries = new Ledger(driver)
      .entries()
      .filter(({ noted }) => withoutQuery(noted.place) === withoutQuery(this.#list.url) && isSought(noted.marker));
  }

  async run(): Promise<void> {
    const { driver, prefix, findings } = this;
    if (!prefix.startsWith(testPrefixOf(driver)))
      throw new Error(
        `Nothing was done: the prefix must start with ${testPrefixOf(driver)}, so that only test rows get deleted.`,
      );
    await refuseLoginPage(driver);
    const loaded = driver.page.transport.traffic.since(0);
    const sinceLoad = loaded.slice(
      Math.max(
        0,
        loaded.findLastIndex(({ type }) => type === 'Document'),
      ),
    );
    await refuseErrorPage(driver, errorPageIn(sinceLoad), 'the list');
    let isWhole = false;
    await findings.attempt(driver, '', async () => {
      isWhole = await this.#removeEverywhere();
      await this.#list.restore();
    });
    if (isWhole && this.#unknownButton)
      findings.doubt(
        `${quote(this.#unknownButton)} under the list was not pressed. If it loads more rows, press it and purge again.`,
      );
    const crash = this.#hasSeenList ? undefined : crashIn(sinceLoad);
    if (crash) findings.doubt(`No list was seen, and ${await describeRequest(driver, crash)} may be why.`);
    const isClean = isWhole && findings.verdict === 'PASS';
    findings.summary = `removed ${count(this.#removed.length, 'row')} with ${prefix}${isClean ? ', none left' : ''}`;
    const named = (names: Iterable<string>) => [...names].map((name) => quote(name, 60));
    for (const line of [
      ...labelled('removed', named(this.#removed), Number.POSITIVE_INFINITY),
      ...labelled('kept, since the prefix is not in their own name', named(this.#spared)),
    ])
      findings.note(line);
    if (isClean && this.#hasSeenList && this.#spared.size === 0)
      for (const entry of this.#entries)
        if (entry.noted.isListed && entry.noted.place === this.#list.url) entry.strike();
  }

  /** The search box may not cover every column, so what it finds goes first, and then every page is read. */
  async #removeEverywhere(): Promise<boolean> {
    await this.#removeAll();
    if (!(await this.#list.finder.stopSearching())) return true;
    try {
      await this.#removeAll();
      return true;
    } catch (error) {
      if (!(error instanceof ListTooLong)) throw error;
      this.findings.doubt('The list is too long to read, so only what its search box finds was removed.');
      return false;
    }
  }

  async #removeAll(): Promise<void> {
    const { driver, findings } = this;
    for (let [row, ...rest] = await this.#next(); row; [row, ...rest] = await this.#next()) {
      findings.progress(`${this.#removed.length} removed`);
      const [found, name] = [row, this.#nameOf(row) ?? ''];
      const isAlone = rest.every((other) => this.#nameOf(other) !== name);
      if (
        await findings.attempt(driver, `could not remove ${quote(name, 60)}`, () => this.#remove(found, name, isAlone))
      )
        continue;
      this.#stuck.add(name);
      await this.#list.screen.recover();
    }
  }

  async #next(): Promise<FoundRow[]> {
    const accepts = (row: FoundRow) => {
      const name = this.#nameOf(row);
      if (!name && row.cells.some((cell) => cell.startsWith(this.prefix))) this.#spared.add(row.name);
      return name !== undefined && !this.#stuck.has(name) && !this.#spared.has(name);
    };
    const onView = ({ unknown, list, rows }: RowsInView) => {
      this.#hasSeenList ||= Boolean(list) || rows.length > 0;
      if (unknown && !means(unknown.name, 'create', 'transfer', 'back')) this.#unknownButton = unknown.name;
    };
    const respelt = this.#entries.filter(({ isOpen, noted }) => isOpen && !includes(noted.marker, this.prefix));
    for (const text of [this.prefix, ...respelt.map(({ noted }) => noted.marker)]) {
      const rows = await this.#list.rows(text, { fit: 'part', accepts, onView, roughly: true });
      if (rows.length > 0) return rows;
    }
    return [];
  }

  /** The row's own name if it has the prefix, or a marker that a check left in this list. */
  #nameOf({ name, cells }: FoundRow): string | undefined {
    if (name.startsWith(this.prefix)) return name;
    return this.#entries
      .map(({ noted }) => noted.marker)
      .find((marker) => cells.some((cell) => includes(cell, marker)));
  }

  async #remove(found: FoundRow, name: string, isAlone: boolean): Promise<void> {
    const record = new OwnRecord(this.driver, this.#list.others, name);
    const namesakes = () =>
      this.#list.rows(includes(name, this.prefix) ? this.prefix : name, {
        fit: 'part',
        roughly: true,
        accepts: (row) => row.place === found.place && this.#nameOf(row) === name,
      });
    if (!(await this.#isItsOwnName(found, record, isAlone))) {
      this.#spared.add(name);
      return;
    }
    const before = await namesakes();
    // Only the row that was opened is proved, and its namesake may be a real record that points at it.
    const row =
      before.find(({ cells }) => cells.join() === found.cells.join()) ??
      (isAlone && before.length === 1 ? before[0] : undefined);
    if (!row) throw new Error('the row that was opened cannot be told in the list any more');
    const removal = await this.#rows.remove(row, record);
    const after = await namesakes();
    const same = after.find(({ cells }) => cells.join() === row.cells.join());
    if (same && after.length >= before.length) throw stillThere(removal, row, same);
    if (removal.isArchived) this.findings.doubt(`${quote(name, 60)} was only archived, as no Delete was found`);
    this.#removed.push(name);
    for (const entry of this.#entries)
      if (after.length === 0 && includes(name, entry.noted.marker) && entry.noted.marker.length >= name.length)
        entry.strike();
  }

  /** A list of orders may lead with the customer's name. The record's form tells, where the row has one. */
  async #isItsOwnName(row: FoundRow, record: OwnRecord, isAlone: boolean): Promise<boolean> {
    const failure = await this.#rows.opener.openPage(row, record).then(
      () => undefined,
      (error) => (error instanceof NoWayIn || error instanceof NotItsOwn ? error : Promise.reject(error)),
    );
    const screen = await this.driver.page.snapshot(0);
    if (failure instanceof NoWayIn) {
      await this.#list.screen.comeBack();
      const isNoted = isAlone && this.#entries.some(({ noted }) => noted.marker === record.marker);
      const isTheSubject = (heading: string) => screen.headings.some((title) => includes(title, heading));
      if (isNoted || (row.name === record.marker && (!row.otherHeading || isTheSubject(row.otherHeading)))) return true;
      throw new Error(
        `that is its ${row.otherHeading ?? 'detail'}, which may be another record, and the row has no form to tell by. If it is a test row, delete it with row`,
      );
    }
    // The buttons of what may be a real record's dialog are best left alone.
    await this.#list.screen.recover();
    if (!failure && record.isInForm(screen)) return true;
    if (screen.fields.some(({ entry, value }) => entry !== 'typed' && includes(String(value), record.marker)))
      return false;
    // "Order of ZZ_E2E Ann" is not Ann's page.
    if (!failure && [screen.dialog?.title, ...screen.headings].some((title) => title?.startsWith(record.marker)))
      return true;
    throw (
      failure ?? new Error('its page only mentions that name. Name the button that opens its form with "editButton"')
    );
  }
}
