// Opening and deleting a check's own row, and nothing else.

import type { z } from 'zod';
import type { Driver } from '../../actions/driver.ts';
import type { Effect } from '../../actions/effect.ts';
import { deathIn, noRequestIn } from '../../actions/effect.ts';
import { errorPageIn } from '../../actions/error-page.ts';
import { wasHeld } from '../../actions/guard.ts';
import { press } from '../../actions/press.ts';
import { nameOf } from '../../actions/target.ts';
import { quote } from '../../actions/wording.ts';
import type { Exchange } from '../../chrome/traffic.ts';
import type { Control, FoundRow } from '../../page/protocol.ts';
import { means } from '../../page/vocabulary/index.ts';
import { buttonFor, noButton } from '../buttons.ts';
import { aboutRecord, hint, onlyButton, type Steps } from '../hints.ts';
import { describeWrite, finished } from '../write.ts';
import { asksAbout, pressAndConfirm } from './confirm.ts';
import type { RecordList } from './list.ts';
import { onlyLooking } from './looking.ts';
import { NotItsOwn, NoWayIn, RecordOpener, refuseForeign } from './open-record.ts';
import type { OwnRecord } from './own-record.ts';
import { RecordControls } from './record-controls.ts';
import { followFromRow } from './row-steps.ts';

export const rowButtons = { editButton: hint, deleteButton: hint, confirm: hint };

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
  /** The error that the page's script ended on. */
  thrown?: string;
  /** It was only put away, as no Delete was on offer. */
  isArchived: boolean;
}

/** The list and the record may each have a menu called "Actions". */
const isMenu = (control: Control) => buttonFor('more', [control]) !== undefined;

export class RowActions {
  readonly opener: RecordOpener;
  readonly #controls: RecordControls;
  #isArchived = false;

  constructor(
    private readonly driver: Driver,
    private readonly list: RecordList,
    private readonly buttons: RowButtons = {},
  ) {
    this.#controls = new RecordControls(driver, list);
    this.opener = new RecordOpener(driver, this.#controls, list.url, buttons.editButton);
  }

  /** Deletes the record through the screen, and then shows the stored list. */
  async remove(row: FoundRow, record: OwnRecord): Promise<Removal> {
    const { driver, list } = this;
    if (record.keys.known.length === 0) await record.learnFromReplies(0);
    // Its other links tell its id, in case Delete has the wrong one.
    for (const { address } of [record.hasOwnText ? row.opener : undefined, buttonFor('edit', row.controls)].flatMap(
      (one) => one ?? [],
    ))
      if (address) record.keys.adopt(address);
    this.#isArchived = false;
    const effects = await this.#pressDelete(row, record);
    const requests = effects.flatMap((effect) => effect.requests).filter(({ isAppRequest }) => isAppRequest);
    const namesIt = (request: Exchange) => record.keys.areNamedBy(request.url, request.sent);
    const writes = requests.filter((request) => request.isWrite && !wasHeld(request));
    // Some apps delete by a link.
    const link = effects.at(-1)?.requests.find(({ isAppRequest }) => isAppRequest);
    const write = await finished(
      driver,
      writes.findLast(namesIt) ?? writes.at(-1) ?? (effects.length > 1 ? link : undefined),
    );
    const request = write ?? link;
    const broken = errorPageIn(effects.at(-1)?.requests ?? []);
    const told = request ? await describeWrite(driver, request, broken) : noRequestIn(effects.at(-1));
    const notice = effects.at(-1)?.notices[0];
    const isPage = write?.type === 'Document' && !write.redirectedTo;
    const mayAskAgain = isPage && (await asksAbout(driver, record));
    if (write && !list.screen.canShowStored) {
      driver.call.notes.add("Deleting was judged by the server's reply and the screen, since a snippet cannot reload.");
      await list.screen.comeBack();
    } else await list.screen.showStored(record.marker, write, true);
    const isComplete =
      write !== undefined && !mayAskAgain && (namesIt(write) || write.method === 'DELETE' || effects.length > 1);
    return {
      told,
      notice,
      write,
      isComplete,
      broken,
      thrown: deathIn(driver, effects.at(-1)),
      isArchived: this.#isArchived,
    };
  }

  async #pressDelete(row: FoundRow, record: OwnRecord): Promise<Effect[]> {
    const { driver } = this;
    const { deleteButton, confirm } = this.buttons;
    const finish = (step: Control | Steps) => {
      if (!Array.isArray(step)) refuseForeign(driver, step, record);
      return pressAndConfirm(driver, step, record, { confirm, row });
    };
    if (deleteButton && !onlyButton(deleteButton)) {
      const follow = () => followFromRow(driver, aboutRecord(deleteButton, record.marker), row, finish);
      return record.guarded(follow, { does: 'delete' });
    }
    const name = onlyButton(deleteButton);
    const control =
      (await this.#controls.inRow(row, record, 'delete', name)) ?? (await this.#elsewhere(row, record, name));
    const effects = await record.guarded(() => finish(control), { does: 'delete' });
    if (name || Array.isArray(control) || !means(control.name, 'archive')) return effects;
    const further = await this.#deleteFromArchive(record);
    this.#isArchived = further.length === 0;
    return this.#isArchived ? effects : further;
  }

  async #deleteFromArchive(record: OwnRecord): Promise<Effect[]> {
    const { driver, list } = this;
    await list.screen.recover();
    const { controls } = await driver.page.snapshot(0);
    const view = controls.find(({ name, inLayout }) => !inLayout && means(name, 'archived') && !means(name, 'archive'));
    if (!view) return [];
    await onlyLooking(driver, quote(nameOf(view)), () => press(driver, view));
    const inArchive = () => list.rows(record.marker, { fit: 'part', accepts: ({ place }) => place === record.place });
    const [row, second] = await inArchive();
    const control = row && !second ? await this.#controls.inRow(row, record, 'delete') : undefined;
    if (!control) return [];
    refuseForeign(driver, control, record);
    const { confirm } = this.buttons;
    const pressing = () => pressAndConfirm(driver, control, record, { confirm, row });
    const effects = await record.guarded(pressing, { does: 'delete' });
    // Only the archive can show that it has gone.
    await list.screen.recover();
    await onlyLooking(driver, quote(nameOf(view)), () => press(driver, nameOf(view)));
    return (await inArchive()).length > 0 ? [] : effects;
  }

  /** In the record's form, on its page, or above the list once its row is ticked. */
  async #elsewhere(row: FoundRow, record: OwnRecord, name?: string): Promise<Control | Steps> {
    const { opener, list } = this;
    const { page } = this.driver;
    // With the record still open in a pane, its own Delete would pass for the list's.
    if (record.isInForm(await page.snapshot(0))) {
      await list.screen.recover();
      Object.assign(row, await list.onlyRowOf(record, 'part'));
    }
    const onList = (await page.snapshot(0)).controls;
    const seen = [...row.controls];
    // A Delete that the list's page has too is the layout's or the parent's. One for ticked rows is disabled there.
    const isLayout = ({ name, address }: Control) =>
      onList.some((other) => other.name === name && other.address === address && !other.disabled);
    let stray: NotItsOwn | undefined;
    const after = async (open: Promise<unknown>) => {
      try {
        await open;
      } catch (error) {
        if (error instanceof NotItsOwn) stray ??= error;
        else if (!(error instanceof NoWayIn)) throw error;
        return undefined;
      }
      const own = (await record.controlsOfPage()).filter((one) => name || !isLayout(one) || isMenu(one));
      seen.push(...own);
      return this.#controls.among(own, record, 'delete', name);
    };
    const backInList = async () => {
      await list.screen.comeBack();
      return Object.assign(row, await list.onlyRowOf(record, 'part'));
    };
    let isForm: boolean | undefined;
    const control =
      (await after(opener.openPage(row, record).then((isEdit) => (isForm = isEdit)))) ??
      (isForm === undefined
        ? undefined
        : await after(isForm ? opener.openByName(await backInList(), record) : opener.goOnToForm(record, row))) ??
      (row.tick && (await this.#controls.afterTicking(await backInList(), record, name)));
    if (control) return control;
    await list.screen.recover();
    // Some apps let a record only be put away, or delete it only then.
    Object.assign(row, await list.onlyRowOf(record, 'part'));
    const archive = name ? undefined : await this.#controls.inRow(row, record, 'archive');
    if (archive) return archive;
    throw stray ?? noButton('delete', '"deleteButton"', seen);
  }
}
