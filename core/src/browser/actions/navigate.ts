import type { Exchange } from '../chrome/traffic.ts';
import type { Snapshot } from '../page/protocol.ts';
import { means, mentions } from '../page/vocabulary/index.ts';
import type { Driver, Stepper } from './driver.ts';
import { type Effect, step } from './effect.ts';

/** Loads an address of the app; with none, loads the present one again. */
export async function goto(driver: Driver, address?: string): Promise<Effect> {
  const { page, tabs } = driver;
  const url = address === undefined ? undefined : tabs.scope.resolve(address, page.url);
  await driver.checkAddress(url ?? page.url);
  const what = { action: 'goto', args: [address ?? tabs.scope.shorten(page.url)] };
  return step(driver, what, () => page.transport.navigate(url), { navigates: true });
}

export class NoEarlierPage extends Error {
  constructor() {
    super('There is no page before this one.');
  }
}

/** One step back in the tab's history, unless `admit` throws for the address there. */
export function goBack(driver: Stepper, admit = driver.page.checkAddress): Promise<Effect> {
  const { page } = driver;
  const { transport, url: from } = page;
  const move = async () => {
    const { position } = transport.journal;
    if (!(await transport.back?.(admit))) throw new NoEarlierPage();
    // Chrome answers before it has begun to go there.
    await page.until(async () => transport.loading || page.url !== from || transport.journal.position > position);
  };
  return step(driver, { action: 'back', args: [] }, move, { navigates: true });
}

/** The request that gave the page, after any redirects. */
export const pageReplyIn = ({ requests }: Effect): Exchange | undefined =>
  requests.find(({ type, status = 0 }) => type === 'Document' && (status < 300 || status >= 400));

/** A page that asks for one password and little else. */
export function isLoginPage({ fields, tables, dialog, controls }: Snapshot): boolean {
  const asksOnce = fields.filter(({ kind }) => kind === 'password').length === 1;
  const saves = controls.some(({ name }) => means(name, 'save', 'make', 'add', 'update') && !mentions(name, 'account'));
  return (
    asksOnce &&
    !saves &&
    fields.length <= 6 &&
    (dialog !== undefined || tables.every(({ rowCount, columns }) => rowCount === 0 || columns.length === 0))
  );
}
