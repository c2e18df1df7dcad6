import type { Driver } from '../../actions/driver.ts';
import { quote } from '../../actions/wording.ts';
import type { Control, FoundRow, RowFit } from '../../page/protocol.ts';
import { includes } from '../../page/wording.ts';
import { buttonFor } from '../buttons.ts';
import { testPrefixOf } from '../marker.ts';
import { isViewing } from '../walk/harm.ts';
import { speaksOfList } from './create-button.ts';
import { type Looking, RowFinder } from './finder.ts';
import { type Key, segmentsOf } from './keys.ts';
import { ListScreen } from './list-screen.ts';
import { OtherRecords } from './other-records.ts';
import type { OwnRecord } from './own-record.ts';

/** The list that a check starts from: which rows it had before, and which is the test record's. */
export class RecordList {
  readonly screen: ListScreen;
  readonly finder: RowFinder;
  readonly url: string;
  readonly others = new OtherRecords();
  /** The lines that the list had before the check wrote anything, and whether each tells one record from the rest. */
  #earlier?: Map<string, boolean>;
  /** The names of older rows that the new record may have too, as when it is named by the product that it is for. */
  readonly #sharedNames = new Set<string>();
  #firstView?: string[];
  #hadRealRows = false;

  constructor(private readonly driver: Driver) {
    this.url = driver.page.url;
    this.screen = new ListScreen(driver, this.url);
    this.others.noteSetting(this.url);
    this.finder = new RowFinder(driver, () => this.screen.reload());
  }

  /** Reads the list before anything is written. It must not show the marker, so whatever shows it later has appeared. */
  async survey(markers: string[], entered: unknown[], looking: Looking, remedy: string): Promise<void> {
    const earlier = new Map<string, boolean>();
    const onView = async () => {
      for (const { once, repeated, names, addresses } of await this.driver.page.askAll('listing')) {
        this.#firstView ??= [...once, ...repeated];
        for (const line of once) earlier.set(line, earlier.get(line) ?? true);
        for (const line of repeated) earlier.set(line, false);
        for (const name of names) this.others.names.add(name);
        this.#hadRealRows ||= names.some((name) => name && !includes(name, testPrefixOf(this.driver)));
        for (const address of addresses) this.others.noteAddress(address);
      }
    };
    for (const marker of new Set(markers)) {
      if ((await this.rows(marker, { ...looking, onView })).length > 0)
        throw new Error(`Nothing was done: a row already shows ${quote(marker)}. ${remedy}`);
    }
    // What was taken for the pager may have led to another screen, whose buttons are not this list's.
    const { url } = this.driver.page;
    if (url !== this.url && !speaksOfList(url, this.url)) await this.screen.recover();
    this.#earlier = earlier;
    this.expect(entered);
  }

  /** The new record will show these too, so they tell no other from it. */
  expect(values: unknown[]): void {
    for (const value of values.flat().map(String)) {
      const wasTelling = this.#earlier?.get(value);
      this.#earlier?.delete(value);
      if (this.others.names.delete(value) && wasTelling) this.#sharedNames.add(value);
    }
  }

  async rows(text: string, looking?: Looking): Promise<FoundRow[]> {
    const earlier = this.#earlier && [...this.#earlier].flatMap(([line, isTelling]) => (isTelling ? line : []));
    // An older record may mention the new one, as a parent does its latest child.
    const isNew = ({ name }: FoundRow) => !this.#earlier?.get(name);
    const accepts = (row: FoundRow) => isNew(row) && (looking?.accepts?.(row) ?? true);
    const rows = await this.finder.rows(text, { ...looking, earlier, accepts });
    for (const name of rows.flatMap(({ neighbours }) => neighbours))
      if (!includes(name, text) && (this.#earlier?.get(name) ?? !this.#earlier)) this.others.names.add(name);
    return rows;
  }

  /** The record's row, if the list has one. */
  async rowOf(record: OwnRecord, fit?: RowFit): Promise<FoundRow | undefined> {
    const look = () =>
      record.rowKey
        ? this.#rowsLinking(record.rowKey)
        : this.rows(record.marker, { fit, accepts: ({ place }) => place === (record.place ?? place) });
    let rows = await look();
    if (rows.length === 0 && (await this.#isDrawnLate())) rows = await look();
    // A notice about the record does not outlast a reload, nor does its form, which may hide the list.
    const isInDoubt = rows.length > 1 || (rows.length === 0 && record.isInForm(await this.driver.page.snapshot(0)));
    if (isInDoubt && !this.driver.page.transport.lastsOneDocument) {
      await this.screen.reload();
      rows = await look();
    }
    if (rows.length > 1) throw new Error(`${rows.length} rows show ${quote(record.marker)}, so none was touched`);
    if (rows[0] && this.#sharedNames.has(rows[0].name)) {
      await this.#refuseTakenOver(rows[0], record);
      rows = await look();
    }
    record.place ??= rows[0]?.place;
    return rows[0];
  }

  /** An app may store a second price for a product by changing the first. */
  async #refuseTakenOver({ name }: FoundRow, { marker }: OwnRecord): Promise<void> {
    const isOlder = ({ cells }: FoundRow) => !cells.some((cell) => includes(cell, marker));
    if ((await this.finder.rows(name, { accepts: isOlder })).length === 0)
      throw new Error(
        `the one row of ${quote(name)} now shows ${quote(marker)}, so the app may have changed a record that exists`,
      );
    this.#sharedNames.delete(name);
  }

  /** Whether the older rows are missing too. Then the record's absence proves nothing. */
  async hasLostItsRows(): Promise<boolean> {
    return this.#hadRealRows && !this.finder.hasMoved && !(await this.#hasRows());
  }

  async #hasRows(): Promise<boolean> {
    return (await this.driver.page.askAll('listing')).some(({ names }) => names.length > 0);
  }

  async #rowsLinking({ section, value }: Key): Promise<FoundRow[]> {
    const leadsThere = ({ address }: Control) => {
      const key = address ? this.others.keysIn(address).at(-1) : undefined;
      return key?.section === section && key.value === value;
    };
    // `/orders/7` and `/orders/7/change` show the record, where `/orders/7/pay` may act.
    const shows = (link: Control) => {
      const last = segmentsOf(new URL(link.address ?? this.url)).at(-1) ?? '';
      const isButton = buttonFor('edit', [link]) ?? buttonFor('delete', [link]);
      return link.role === 'link' && leadsThere(link) && !isButton && (last === value || isViewing(last));
    };
    const rows = await this.finder.rows(value, { fit: 'link', accepts: ({ controls }) => controls.some(leadsThere) });
    return rows.map((row) => ({ ...row, opener: row.controls.find(shows) }));
  }

  /** Where the controls of all its pages lead. `absent` is a text that no row shows. */
  async addresses(absent: string): Promise<string[]> {
    const found: string[] = [];
    const onView = async () => {
      for (const { addresses } of await this.driver.page.askAll('listing')) found.push(...addresses);
    };
    await this.finder.rows(absent, { fit: 'link', onView });
    return found;
  }

  /** A page that is still blank shows no row, which must not pass for a deleted one. It waits for most of the list. */
  async #isDrawnLate(): Promise<boolean> {
    const { page } = this.driver;
    const lines = this.#firstView ?? [];
    const isDrawn = async () => {
      const shown = new Set((await page.askAll('listing')).flatMap(({ once, repeated }) => [...once, ...repeated]));
      return shown.size >= lines.length / 2 || lines.filter((line) => shown.has(line)).length >= lines.length / 2;
    };
    if (this.finder.hasMoved) return false;
    // The menus around a table may be most of the page, and come before its rows.
    if (await isDrawn()) return (await this.hasLostItsRows()) && Boolean(await page.until(() => this.#hasRows()));
    if (await page.until(isDrawn, page.limits.navigationMs)) return true;
    throw new Error('the list did not show again');
  }

  async onlyRowOf(record: OwnRecord, fit?: RowFit): Promise<FoundRow> {
    const row = await this.rowOf(record, fit);
    if (!row) throw new Error(`no row shows ${quote(record.marker)}`);
    return row;
  }

  /** Leaves the list as the check found it: on its own page, with nothing in its search box. */
  async restore(): Promise<void> {
    if (this.driver.page.url !== this.url) await this.screen.reload();
    await this.finder.clear();
  }
}
