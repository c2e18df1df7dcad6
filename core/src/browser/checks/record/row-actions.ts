// Opening and deleting a check's own row, and nothing else.

import type { z } from 'zod';
import { words } from '../../actions/arguments.ts';
import type { Driver } from '../../actions/driver.ts';
import type { Effect } from '../../actions/effect.ts';
import { crashIn, errorPageIn } from '../../actions/error-page.ts';
import { press } from '../../actions/press.ts';
import { addressOf } from '../../actions/report.ts';
import { nameOf } from '../../actions/target.ts';
import { quote } from '../../actions/wording.ts';
import type { Exchange } from '../../chrome/traffic.ts';
import type { Control, FoundRow, Snapshot } from '../../page/protocol.ts';
import { mentions } from '../../page/vocabulary/index.ts';
import { fold } from '../../page/wording.ts';
import { buttonFor, buttonNamed, noButton } from '../buttons.ts';
import { Defect, refuseErrorPage } from '../findings.ts';
import { describeWrite, finished } from '../submit.ts';
import { controlsAround, pressAndConfirm } from './confirm.ts';
import type { RecordList } from './list.ts';
import type { OwnRecord } from './own-record.ts';

export const rowButtons = { editButton: words.optional(), deleteButton: words.optional(), confirm: words.optional() };

export type RowButtons = z.output<z.ZodObject<typeof rowButtons>>;

export interface Removal {
  /** What the page did, in words. */
  told: string;
  notice?: string;
  write?: Exchange;
  /** Nothing more can have been needed: the write names the record, or a question was answered. */
  isComplete: boolean;
  /** The error page that it ended on. */
  broken?: Exchange;
}

/** What opened is not the record's. */
export class NotItsOwn extends Error {}

export class RowActions {
  constructor(
    private readonly driver: Driver,
    private readonly list: RecordList,
    private readonly buttons: RowButtons = {},
  ) {}

  /** Opens the record's form, and throws unless that shows the record. `label` is a field of the form. */
  async openForm(row: FoundRow, record: OwnRecord, label?: string): Promise<void> {
    const { page } = this.driver;
    const isEdit = await this.openPage(row, record);
    // The name may lead to a page that only shows the record.
    if (isEdit || !label || (await page.find({ target: label, among: 'fields' })).total > 0) return;
    const { controls } = await page.snapshot(0);
    const edit = this.#pick('edit', this.#ownAmong(controls, record), this.buttons.editButton);
    if (!edit) throw noButton('edit', '"editButton"', [...row.controls, ...controls]);
    await this.#enter(edit, record, true);
  }

  /** Opens the record by its edit button, which gives true, or by its own name. */
  async openPage(row: FoundRow, record: OwnRecord): Promise<boolean> {
    const edit = await this.#rowControl(row, record, 'edit', this.buttons.editButton);
    const { opener } = row;
    // Text that merely tells the row, such as its customer's name, may link to that customer.
    const isOwnName =
      opener?.role === 'text' || record.hasOwnText || (opener?.address && record.keys.areNamedBy(opener.address));
    const control = edit ?? (isOwnName ? opener : undefined);
    if (!control) throw new NoWayIn(noButton('edit', '"editButton"', row.controls).message);
    await this.#enter(control, record, edit !== undefined, row);
    return edit !== undefined;
  }

  /** Deletes the record through the screen, and then shows the stored list. */
  async remove(row: FoundRow, record: OwnRecord): Promise<Removal> {
    const { driver, list, buttons } = this;
    if (record.keys.known.length === 0) await record.learnFromReplies(0);
    // Its other links tell its id, in case Delete has the wrong one.
    for (const { address } of [record.hasOwnText ? row.opener : undefined, buttonFor('edit', row.controls)].flatMap(
      (one) => one ?? [],
    ))
      if (address) record.keys.adopt(address);
    const control =
      (await this.#rowControl(row, record, 'delete', buttons.deleteButton)) ??
      (await this.#deleteOnItsPage(row, record));
    this.#refuseForeign(control, record);
    const effects = await record.guarded('delete', () =>
      pressAndConfirm(driver, control, record, { confirm: buttons.confirm, row }),
    );
    const requests = effects.flatMap((effect) => effect.requests).filter(({ isAppRequest }) => isAppRequest);
    const namesIt = (request: Exchange) => record.keys.areNamedBy(request.url, request.sent);
    const wasHeld = ({ simulated, failure }: Exchange) => simulated && failure === 'cancelled';
    const writes = requests.filter((request) => request.isWrite && !wasHeld(request));
    // Some apps delete by a link.
    const link = effects.at(-1)?.requests.find(({ isAppRequest }) => isAppRequest);
    const write = await finished(
      driver,
      writes.findLast(namesIt) ?? writes.at(-1) ?? (effects.length > 1 ? link : undefined),
    );
    const request = write ?? link;
    const broken = errorPageIn(effects.at(-1)?.requests ?? []);
    const told = request ? await describeWrite(driver, request, broken) : 'no request sent';
    const notice = effects.at(-1)?.notices[0];
    if (write && !list.canShowStored) {
      driver.call.notes.add("Deleting was judged by the server's reply and the screen, since a snippet cannot reload.");
      await list.comeBack();
    } else await list.showStored(record.marker, write);
    const isComplete = write !== undefined && (namesIt(write) || write.method === 'DELETE' || effects.length > 1);
    return { told, notice, write, isComplete, broken };
  }

  async #enter(control: Control, record: OwnRecord, isEdit: boolean, row?: FoundRow): Promise<void> {
    const { driver } = this;
    const { page } = driver;
    this.#refuseForeign(control, record);
    const [from, since] = [page.url, performance.now()];
    const mayBeMenu = row && isEdit && !control.address && !buttonFor('edit', [control]);
    const before = mayBeMenu ? await controlsAround(page, row) : [];
    const { effect } = await record.guarded('open', () => press(driver, control));
    // The caller may have named the button of the row's menu.
    const item = mayBeMenu && effect.popup.length > 0 && buttonFor('edit', await controlsAround(page, row, before));
    if (item) return this.#enter(item, record, true);
    await refuseErrorPage(driver, errorPageIn(effect.requests), 'the record');
    const patienceMs = isEdit || leadsSomewhere(effect) ? undefined : 300;
    const isShown = async () => record.isShownBy(await page.snapshot(0));
    if (await page.until(isShown, patienceMs)) {
      if (page.url !== from) record.keys.proveIn(page.url, record.marker);
      return record.learnFromReplies(since);
    }
    await refuseErrorPage(driver, crashIn(page.transport.traffic.since(since)), 'the record');
    if (!isEdit && !leadsSomewhere(effect))
      throw new NoWayIn(noButton('edit', '"editButton"', row?.controls ?? []).message);
    throw this.#strangerIn(await page.snapshot(0), control, record, isEdit);
  }

  #strangerIn(screen: Snapshot, control: Control, record: OwnRecord, isEdit: boolean): Error {
    const another = record.anotherIn(screen);
    const pressed = `${quote(nameOf(control))} in the row of ${quote(record.marker)}`;
    if (another && isEdit && record.hasOwnText) return new Defect(`${pressed} opens the form of ${quote(another)}`);
    const place = screen.dialog
      ? `the dialog ${quote(screen.dialog.title)}`
      : addressOf(this.driver, this.driver.page.url);
    return new NotItsOwn(
      `${pressed} leads to ${place}, which does not show that record. Name its button with "editButton"`,
    );
  }

  #refuseForeign(control: Control, record: OwnRecord): void {
    if (!control.address || record.keys.adopt(control.address)) return;
    const address = addressOf(this.driver, control.address);
    throw new NotItsOwn(
      `${quote(nameOf(control))} in the row of ${quote(record.marker)} leads to ${address}, which names another record, so it was not pressed`,
    );
  }

  async #deleteOnItsPage(row: FoundRow, record: OwnRecord): Promise<Control> {
    const { page } = this.driver;
    const { deleteButton } = this.buttons;
    const onList = (await page.snapshot(0)).controls;
    const missing = (controls: Control[]) => noButton('delete', '"deleteButton"', controls);
    await this.openPage(row, record).catch((error) =>
      Promise.reject(error instanceof NoWayIn ? missing(row.controls) : error),
    );
    const { controls } = await page.snapshot(0);
    // "Delete account" in the layout is not this record's.
    const isLayout = ({ name }: Control) => /\s/.test(name) && onList.some((other) => other.name === name);
    const own = this.#ownAmong(controls, record).filter((one) => deleteButton || !isLayout(one));
    const control = await this.#orInMenu('delete', own, deleteButton, record);
    if (control) return control;
    await this.list.comeBack();
    throw missing([...row.controls, ...own]);
  }

  #ownAmong(controls: Control[], { keys }: OwnRecord): Control[] {
    return controls.filter(({ address }) => !address || !keys.namesAnother(address));
  }

  #rowControl(row: FoundRow, record: OwnRecord, purpose: 'edit' | 'delete', name?: string) {
    // A link that repeats a cell is the record's own text, even if that starts with "Delete".
    const isCellText = (control: Control) =>
      /\s/.test(control.name) &&
      row.cells.some((cell) => fold(cell) === fold(control.name)) &&
      control.role === 'link' &&
      !control.name.includes(` ${record.marker}`);
    const actions = name ? row.controls : row.controls.filter((one) => one.ref !== row.opener?.ref && !isCellText(one));
    return this.#orInMenu(purpose, actions, name, record, row);
  }

  async #orInMenu(
    purpose: 'edit' | 'delete',
    controls: Control[],
    name: string | undefined,
    record: OwnRecord,
    row?: FoundRow,
  ) {
    const { page } = this.driver;
    const direct = this.#pick(purpose, controls, name, row);
    const menu = direct ? undefined : buttonFor('more', controls);
    if (!menu || menu.address) return direct;
    const before = await controlsAround(page, row);
    await record.guarded('open', () => press(this.driver, menu));
    const item = this.#pick(purpose, await controlsAround(page, row, before), name);
    if (!item) await page.keys('Escape');
    return item;
  }

  #pick(purpose: 'edit' | 'delete', controls: Control[], name?: string, row?: FoundRow): Control | undefined {
    const control = name
      ? buttonNamed(name, controls)
      : buttonFor(
          purpose,
          controls.filter((one) => !mentions(one.name, 'bulk')),
        );
    const isTwin = (other: Control) =>
      other !== control &&
      nameOf(other) === nameOf(control ?? other) &&
      (!other.address || other.address !== control?.address);
    if (control && row && !name?.startsWith('#') && controls.some(isTwin))
      throw new Error(
        `the row of ${quote(row.name)} has several ${quote(nameOf(control))}, so it may hold other records. Give "${purpose}Button" as "#N"`,
      );
    return control;
  }
}

/** Nothing in the row opens the record. */
export class NoWayIn extends Error {}

const leadsSomewhere = ({ url, loaded, opened }: Effect) => url !== undefined || loaded || opened.length > 0;
