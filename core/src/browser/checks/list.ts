import type { Driver } from '../actions/driver.ts';
import type { Effect } from '../actions/effect.ts';
import { goto } from '../actions/navigate.ts';
import { press } from '../actions/press.ts';
import { succeeded } from '../actions/report.ts';
import { quote } from '../actions/wording.ts';
import type { Exchange } from '../chrome/traffic.ts';
import type { Control, Row, RowFit } from '../page/protocol.ts';
import { hasWords, includes } from '../page/wording.ts';
import { buttonFor, buttonNamed, noButton } from './buttons.ts';
import { pressAndConfirm, stillShows } from './confirm.ts';
import { type Looking, RowFinder } from './finder.ts';
import { refuseLoginPage } from './findings.ts';
import { closeDialog, deadEndOf, describeWrite, finishedWrite } from './form.ts';

const EVERYTHING = /\b(all|everything|tod[oa]s?)\b/i;

export interface RowButtons {
  editButton?: string;
  deleteButton?: string;
  confirm?: string;
}

/** The list of records that a check starts from, and returns to after each step. */
export class RecordList {
  readonly finder: RowFinder;
  readonly #url: string;
  /** The request that is known to fetch this list. */
  #source?: string;

  constructor(
    private readonly driver: Driver,
    private readonly buttons: RowButtons = {},
  ) {
    this.#url = driver.page.url;
    this.finder = new RowFinder(driver, () => this.reload());
  }

  rows(text: string, looking?: Looking): Promise<Row[]> {
    return this.finder.rows(text, looking);
  }

  async onlyRow(text: string, fit?: RowFit): Promise<Row> {
    const rows = await this.rows(text, { fit });
    if (rows[0] && rows.length === 1) return rows[0];
    throw new Error(rows.length === 0 ? `no row shows ${quote(text)}` : `${rows.length} rows show ${quote(text)}`);
  }

  async reload(): Promise<void> {
    const { driver } = this;
    if (driver.page.transport.dialog) await press(driver, 'Cancel');
    // A plain reload could post a form again, so it is kept for an address with a #, which going to does not load.
    const { loaded } = await goto(driver, this.#url);
    if (!loaded) await goto(driver);
    await refuseLoginPage(driver);
  }

  /** Gets back to the list after a failure, so that cleaning up can go on even where no page can be loaded. */
  recover(): Promise<void> {
    return this.driver.page.transport.lastsOneDocument ? this.comeBack() : this.reload();
  }

  /** Leaves the list as the check found it: on its own page, with nothing in its search box. */
  async restore(): Promise<void> {
    if (this.driver.page.url !== this.#url) await this.reload();
    await this.finder.clear();
  }

  async comeBack(): Promise<void> {
    const { page } = this.driver;
    // A refused form may come back at the list's own address.
    const showsReply = page.transport.traffic.since(0).findLast(({ type }) => type === 'Document')?.isWrite;
    if (page.url !== this.#url || page.transport.dialog || showsReply) return this.reload();
    // A dialog that is already on its way out, or that will not close, is no fault of the record.
    await closeDialog(this.driver).catch(() => undefined);
    if (page.transport.dialog || (await page.glance()).dialogs.length > 0) await this.reload();
  }

  /**
   * Shows the list as the server has it. A page may draw its own copy of a record that was never stored, so it is
   * loaded again unless it has fetched the list since the write.
   */
  async showStored(text: string, write: Exchange | undefined): Promise<void> {
    if (write && (await this.#wasFetchedAfter(write, text))) await this.comeBack();
    else await this.reload();
  }

  async #wasFetchedAfter(write: Exchange, text: string): Promise<boolean> {
    const reads = this.driver.page.transport.traffic
      .since(write.respondedAt ?? Number.POSITIVE_INFINITY)
      .filter((request) => request.isAppRequest && !request.isWrite && request.status === 200);
    for (const read of reads) {
      // An app that fetches its pages by script is redirected to the list's own address.
      const isThisPage = read === write.redirectedTo && read.url === this.#url && this.driver.page.url === this.#url;
      if (read.endpoint === this.#source || read.type === 'Document' || isThisPage) return true;
      if (!(await read.readReply())?.includes(text)) continue;
      this.#source = read.endpoint;
      return true;
    }
    return false;
  }

  /** Opens a row's form: by its edit button, its menu, its name, or the row itself. `label` is a field of that form. */
  async open(row: Row, text: string, label?: string): Promise<void> {
    const { driver } = this;
    const control = await this.#rowControl(row, 'edit', this.buttons.editButton);
    if (!control && this.buttons.editButton)
      throw noButton(quote(this.buttons.editButton), '"editButton"', row.controls);
    const byName = row.controls.find(({ name }) => hasWords(name, text));
    const { effect } = await press(driver, control ?? byName ?? { ref: row.ref, name: text, role: 'text' });
    if (control) return;
    if (!leadsSomewhere(effect)) throw noButton('edit', '"editButton"', row.controls);
    // The name may lead to a page that only shows the record.
    const isForm = !label || (await driver.page.find({ target: label, among: 'fields' })).total > 0;
    const edit = isForm ? undefined : buttonFor('edit', (await driver.page.snapshot(0)).controls);
    if (edit) await press(driver, edit);
  }

  /** Deletes a row through the screen, and then shows the stored list. Gives what the page did, in words. */
  async remove(row: Row, text: string): Promise<{ told: string; failed: boolean }> {
    const { driver } = this;
    const control =
      (await this.#rowControl(row, 'delete', this.buttons.deleteButton)) ?? (await this.#deleteOnItsPage(row, text));
    const effects = await pressAndConfirm(driver, control, text, this.buttons.confirm);
    const writing = effects.findLast(({ requests }) => requests.some(({ isWrite }) => isWrite));
    const write = writing && (await finishedWrite(driver, writing));
    const request = write ?? effects.flatMap(({ requests }) => requests).find(({ isAppRequest }) => isAppRequest);
    const told = request ? await describeWrite(driver, request) : 'no request sent';
    // The request that fetches the list was made before the snippet came, and no reload can show it.
    if (write && driver.page.transport.lastsOneDocument && this.#source === undefined) {
      driver.call.notes.add("Deleting was judged by the server's reply and the screen, since a snippet cannot reload.");
      await this.comeBack();
    } else await this.showStored(text, write);
    return { told, failed: write !== undefined && (!succeeded(write) || deadEndOf(write) !== undefined) };
  }

  async #deleteOnItsPage(row: Row, text: string): Promise<Control> {
    const { deleteButton } = this.buttons;
    const { page } = this.driver;
    const onList = new Set((await page.snapshot(0)).controls.map(({ name }) => name));
    await this.open(row, text);
    const { controls } = await page.snapshot(0);
    // "Delete account" in the layout, or "Delete all", is not this record's.
    const own = controls.filter(({ name }) => !/\s/.test(name) || !(onList.has(name) || EVERYTHING.test(name)));
    const control = deleteButton ? buttonNamed(deleteButton, controls) : buttonFor('delete', own);
    if (control && (await stillShows(this.driver, text))) return control;
    await this.comeBack();
    throw noButton('delete', '"deleteButton"', row.controls);
  }

  async #rowControl(row: Row, purpose: 'edit' | 'delete', name?: string): Promise<Control | undefined> {
    const { driver } = this;
    const pick = (controls: Control[]) => (name ? buttonNamed(name, controls) : buttonFor(purpose, controls));
    // A link that repeats a cell is the record's own text, even if that starts with "Delete".
    const actions = name
      ? row.controls
      : row.controls.filter((control) => !includes(control.name, driver.call.contextFor().testPrefix));
    const direct = pick(actions);
    const menu = direct ? undefined : buttonFor('more', actions);
    if (!menu) return direct;
    const before = new Set((await driver.page.snapshot(0)).controls.map(({ ref }) => ref));
    await press(driver, menu);
    const item = pick((await driver.page.snapshot(0)).controls.filter(({ ref }) => !before.has(ref)));
    if (!item) await driver.page.keys('Escape');
    return item;
  }
}

const leadsSomewhere = ({ url, loaded, opened }: Effect) => url !== undefined || loaded || opened.length > 0;
