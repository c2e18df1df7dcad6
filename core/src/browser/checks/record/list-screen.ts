import type { Driver } from '../../actions/driver.ts';
import { errorPageIn } from '../../actions/error-page.ts';
import { goto } from '../../actions/navigate.ts';
import { press } from '../../actions/press.ts';
import type { Exchange } from '../../chrome/traffic.ts';
import { refuseErrorPage, refuseLoginPage } from '../findings.ts';
import { closeDialog } from './looking.ts';

/** Gets back to a list after each step, and loads it again where what it shows may not be what is stored. */
export class ListScreen {
  /** The request that is known to fetch this list. */
  #source?: string;

  constructor(
    private readonly driver: Driver,
    private readonly url: string,
  ) {}

  async reload(): Promise<void> {
    const { driver } = this;
    if (driver.page.transport.dialog) await press(driver, 'Cancel');
    // A plain reload could post a form again, so it is kept for an address with a #, which going to does not load.
    const first = await goto(driver, this.url);
    const { requests } = first.loaded ? first : await goto(driver);
    await refuseErrorPage(driver, errorPageIn(requests), 'the list');
    await refuseLoginPage(driver);
  }

  /** Gets back to the list after a failure, so that cleaning up can go on even where no page can be loaded. */
  recover(): Promise<void> {
    return this.driver.page.transport.lastsOneDocument ? this.comeBack() : this.reload();
  }

  async comeBack(): Promise<void> {
    const { page } = this.driver;
    // A refused form may come back at the list's own address.
    const showsReply = page.transport.traffic.since(0).findLast(({ type }) => type === 'Document')?.isWrite;
    if (page.url !== this.url || page.transport.dialog || showsReply) return this.reload();
    // A dialog that is already on its way out, or that will not close, is no fault of the record.
    await closeDialog(this.driver).catch(() => undefined);
    if (page.transport.dialog || (await page.glance()).dialogs.length > 0) await this.reload();
  }

  /**
   * Shows the list as the server has it. A page may draw its own copy of a record that was never stored, so it is
   * loaded again unless it has fetched the list since the write.
   */
  async showStored(text: string, write: Exchange | undefined, isRemoval = false): Promise<void> {
    if (write && (await this.#wasFetchedAfter(write, text, isRemoval))) await this.comeBack();
    else await this.reload();
  }

  /** A snippet cannot reload, and the request that fetches the list may have been made before it came. */
  get canShowStored(): boolean {
    return !this.driver.page.transport.lastsOneDocument || this.#source !== undefined;
  }

  async #wasFetchedAfter(write: Exchange, text: string, isRemoval: boolean): Promise<boolean> {
    const reads = this.driver.page.transport.traffic
      .since(write.respondedAt ?? Number.POSITIVE_INFINITY)
      .filter((request) => request.isAppRequest && !request.isWrite && request.status === 200);
    for (const read of reads) {
      // An app that fetches its pages by script is redirected to the list's own address.
      const isThisPage = read === write.redirectedTo && read.url === this.url && this.driver.page.url === this.url;
      if (read.type === 'Document' || isThisPage) return true;
      const isSource = read.endpoint === this.#source;
      if (isSource && !isRemoval && read.endedAt !== undefined) return true;
      const hasText = (await read.readReply())?.includes(text);
      // What still tells of a deleted record may be a feed of changes, while the page has dropped the row itself.
      if (hasText && isRemoval && !this.driver.page.transport.lastsOneDocument) return false;
      if (isSource) return true;
      if (!hasText) continue;
      this.#source = read.endpoint;
      return true;
    }
    return false;
  }
}
