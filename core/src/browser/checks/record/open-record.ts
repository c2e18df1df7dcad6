// Opening a check's own record, and no other.
import type { Driver } from '../../actions/driver.ts';
import type { Effect } from '../../actions/effect.ts';
import { crashIn, errorPageIn } from '../../actions/error-page.ts';
import { press } from '../../actions/press.ts';
import { addressOf } from '../../actions/report.ts';
import { rowsInView } from '../../actions/rows.ts';
import { nameOf } from '../../actions/target.ts';
import { quote } from '../../actions/wording.ts';
import type { Control, FoundRow, Snapshot } from '../../page/protocol.ts';
import { means, mentions } from '../../page/vocabulary/index.ts';
import { WAITS } from '../../page/waits.ts';
import { includes } from '../../page/wording.ts';
import { buttonFor, noButton } from '../buttons.ts';
import { Defect, refuseErrorPage } from '../findings.ts';
import { aboutRecord, onlyButton, type Steps } from '../hints.ts';
import { TOKEN } from '../invent/token.ts';
import { controlsAround } from './confirm.ts';
import { speaksOfList } from './create-button.ts';
import { namedKeysIn } from './keys.ts';
import type { OwnRecord } from './own-record.ts';
import type { RecordControls } from './record-controls.ts';
import { followFromRow } from './row-steps.ts';

/** What opened is not the record's. */
export class NotItsOwn extends Error {}

/** Nothing in the row opens the record. */
export class NoWayIn extends Error {
  constructor(
    onOffer: Control[],
    /** Nothing that was seen could be a way to edit it under another name. */
    readonly isFinal = false,
  ) {
    super(noButton('edit', '"editButton"', onOffer).message);
  }
}

export class RecordOpener {
  constructor(
    private readonly driver: Driver,
    private readonly controls: RecordControls,
    private readonly listUrl: string,
    private readonly editButton?: Steps,
  ) {}

  /** Opens the record's form, and throws unless that shows the record. */
  async openForm(row: FoundRow, record: OwnRecord): Promise<void> {
    // The name may lead to a page that only shows the record.
    if (!(await this.openPage(row, record))) await this.goOnToForm(record, row);
  }

  /** From the record's page. */
  async goOnToForm(record: OwnRecord, row: FoundRow): Promise<void> {
    const { page } = this.driver;
    const look = async () => {
      const screen = await page.snapshot(0);
      if (record.isInForm(screen)) return 'open';
      const own = await record.controlsOfPage();
      return this.controls.among(own, record, 'edit', onlyButton(this.editButton));
    };
    // A page may draw its heading before its form.
    const edit = (await look()) ?? (await page.until(async () => record.isInForm(await page.snapshot(0)) && 'open'));
    if (edit === 'open') return;
    const controls = await record.controlsOfPage();
    const about = controls.filter((one) => isAbout(one, record, page.url));
    const way = edit || buttonFor('configure', about);
    if (way) return this.#enter(way, record, true);
    throw new NoWayIn([...row.controls, ...controls], !mayEdit(row, about, record));
  }

  /** Opens the record by its edit button, which gives true, or by its own name. */
  async openPage(row: FoundRow, record: OwnRecord): Promise<boolean> {
    const { driver, editButton } = this;
    if (editButton && !onlyButton(editButton)) {
      const steps = aboutRecord(editButton, record.marker);
      await this.#arrive('the steps', record, true, async () => (await followFromRow(driver, steps, row)).at(-1));
      return true;
    }
    const found = await this.controls.inRow(row, record, 'edit', onlyButton(editButton));
    // An Edit whose address names no record, where the name's link does, edits something else.
    const [editKeys, nameKeys] = [found, row.opener].map(
      (one) => one?.address && record.others.keysIn(one.address).length + namedKeysIn(one.address).length,
    );
    const edit = !editButton && editKeys === 0 && nameKeys ? undefined : found;
    await (edit ? this.#enter(edit, record, true, row) : this.openByName(row, record));
    return edit !== undefined;
  }

  async openByName(row: FoundRow, record: OwnRecord): Promise<void> {
    // The marker may stand in a plain cell, and another of the record's invented texts be its link.
    const ownLink = row.controls.find(({ role, name }) => role === 'link' && TOKEN.test(name) && !name.includes('@'));
    const opener = (row.opener?.role !== 'link' && ownLink) || row.opener;
    // Text that merely tells the row, such as its customer's name, may link to that customer.
    const isOwnName =
      opener?.role === 'text' || record.hasOwnText || (opener?.address && record.keys.areNamedBy(opener.address));
    const isWeb = !opener?.address || /^https?:/.test(opener.address);
    const view =
      buttonFor('view', row.controls) ?? buttonFor('configure', row.controls) ?? codeLinkIn(row, record, this.listUrl);
    const control = opener && isOwnName && isWeb && !(view && opener.role === 'text') ? opener : view;
    if (!control) throw new NoWayIn(row.controls);
    await this.#enter(control, record, false, row).catch((error) =>
      // In a grid one click only selects the row.
      error instanceof NoWayIn && control.role === 'text'
        ? this.#arrive(quote(nameOf(control)), record, false, () => this.#doubleClick(record), row)
        : Promise.reject(error),
    );
  }

  async #doubleClick({ marker }: OwnRecord): Promise<Effect | undefined> {
    const [row, second] = (await rowsInView(this.driver.page, marker, 'part')).rows;
    return row?.opener && !second ? (await press(this.driver, row.opener, { click: 'double' })).effect : undefined;
  }

  async #enter(control: Control, record: OwnRecord, isEdit: boolean, row?: FoundRow): Promise<void> {
    const { driver } = this;
    refuseForeign(driver, control, record);
    const mayBeMenu = row && isEdit && !control.address && !buttonFor('edit', [control]);
    const before = mayBeMenu ? await controlsAround(driver.page, row) : [];
    const open = async () => {
      const { effect } = await press(driver, control);
      // The caller may have named the button of the row's menu.
      const item =
        mayBeMenu && effect.popup.length > 0 && buttonFor('edit', await controlsAround(driver.page, row, before));
      if (item) refuseForeign(driver, item, record);
      return item ? (await press(driver, item)).effect : effect;
    };
    await this.#arrive(quote(nameOf(control)), record, isEdit, open, row);
  }

  async #arrive(
    way: string,
    record: OwnRecord,
    isEdit: boolean,
    open: () => Promise<Effect | undefined>,
    row?: FoundRow,
  ) {
    const { driver } = this;
    const { page } = driver;
    const [from, since] = [page.url, performance.now()];
    const effect = await record.guarded(open);
    await refuseErrorPage(driver, errorPageIn(effect?.requests ?? []), 'the record');
    const hasMoved = isEdit || page.url !== from || Boolean(effect?.loaded || effect?.opened.length);
    const isShown = async () => {
      const screen = await page.snapshot(0);
      if (record.isShownBy(screen)) return true;
      // A page with no heading, or a form that only prints the name, is known by its address.
      const isNamed =
        includes(page.url, record.marker.split('@')[0] ?? '') || (!isEdit && record.keys.areNamedBy(page.url));
      const isAtItsAddress = page.url !== from && record.hasOwnText && isNamed;
      return isAtItsAddress && !record.anotherIn(screen) && includes(await page.text(), record.marker);
    };
    if (await page.until(isShown, hasMoved ? undefined : WAITS.recordInPlace)) {
      if (page.url !== from) record.keys.proveIn(page.url, record.marker);
      return record.learnFromReplies(since);
    }
    await refuseErrorPage(driver, crashIn(page.transport.traffic.since(since)), 'the record');
    const screen = await page.snapshot(0);
    if (hasMoved) throw this.#strangerIn(screen, way, record, isEdit);
    // A toolbar's Edit is for the row that is selected.
    const isFinal = row && !effect?.changed && !buttonFor('edit', screen.controls) && !mayEdit(row, [], record);
    throw new NoWayIn(row?.controls ?? [], isFinal);
  }

  #strangerIn(screen: Snapshot, way: string, record: OwnRecord, isEdit: boolean): Error {
    const another = record.anotherIn(screen);
    const pressed = `${way} in the row of ${quote(record.marker)}`;
    const isGuided = this.editButton && !onlyButton(this.editButton);
    if (another && isEdit && record.hasOwnText && !isGuided)
      return new Defect(`${pressed} opens the form of ${quote(another)}`);
    const place = screen.dialog
      ? `the dialog ${quote(screen.dialog.title)}`
      : addressOf(this.driver, this.driver.page.url);
    return new NotItsOwn(
      `${pressed} leads to ${place}, which does not show that record. Name its button with "editButton"`,
    );
  }
}

/** A row may lead with a number or a code that links to its record: a key that is new, at an address like the list's. */
function codeLinkIn({ controls }: FoundRow, { others }: OwnRecord, listUrl: string): Control | undefined {
  const link = controls.find(({ role, wordless }) => role === 'link' && !wordless);
  if (!link?.address || !/\d/.test(link.name) || mentions(link.address, 'destroy')) return undefined;
  const key = others.keysIn(link.address).at(-1);
  const isNew = key ? !others.has(key) : namedKeysIn(link.address).some((named) => !others.hasNamed(...named));
  return isNew && speaksOfList(link.address, listUrl) ? link : undefined;
}

/** A control on the record's page, at `url`, that does not lead away from the record. */
function isAbout({ address, inLayout }: Control, record: OwnRecord, url: string): boolean {
  if (!address) return !inLayout;
  return address !== url && (address.startsWith(`${url.replace(/\/$/, '')}/`) || record.keys.areNamedBy(address));
}

/** Some control of its row or its page says neither that it deletes, nor that it only shows or leaves. */
function mayEdit(row: FoundRow, onPage: Control[], { marker }: OwnRecord): boolean {
  const isKnown = (one: Control) =>
    one.ref === row.opener?.ref ||
    one.name === marker ||
    buttonFor('delete', [one]) ||
    means(one.name, 'view', 'back', 'close', 'cancel', 'transfer');
  return ![...row.controls, ...onPage].every(isKnown);
}

export function refuseForeign(driver: Driver, control: Control, record: OwnRecord): void {
  if (!control.address || record.keys.adopt(control.address)) return;
  const address = addressOf(driver, control.address);
  throw new NotItsOwn(
    `${quote(nameOf(control))} in the row of ${quote(record.marker)} leads to ${address}, which names another record, so it was not pressed`,
  );
}
