import type { FormValues } from '../../actions/arguments.ts';
import type { Driver } from '../../actions/driver.ts';
import { crashIn, errorPageIn } from '../../actions/error-page.ts';
import { pressToOpen } from '../../actions/open-form.ts';
import { NotFound } from '../../actions/target.ts';
import { quote } from '../../actions/wording.ts';
import { refuseErrorPage } from '../findings.ts';
import { fieldNamed } from '../form.ts';
import type { RecordList } from './list.ts';

/**
 * Brings up the form for a new record. With no `open`, or one that sends the form, it is on the list's page already.
 * Gives the button that saves it, if that has shown.
 */
export async function openNewForm(
  driver: Driver,
  list: RecordList,
  { open, fields }: { open?: string; fields: FormValues },
): Promise<string | undefined> {
  const since = performance.now();
  const opening = open ? await pressToOpen(driver, open) : undefined;
  if (opening?.effect) await refuseErrorPage(driver, errorPageIn(opening.effect.requests), 'the form');
  const [label = ''] = Object.keys(fields);
  const { value, entry } = await fieldNamed(driver, label).catch(async (error) => {
    await refuseErrorPage(driver, crashIn(driver.page.transport.traffic.since(since)), 'the form');
    if (!(error instanceof NotFound)) throw error;
    if (opening?.sends)
      throw new Error(
        `${quote(opening.name)} sends a write, which was held back. Give as "open" a button that only opens the form`,
      );
    throw opening ? error : new Error(`${error.message}. Name the button that opens the form with "open"`);
  });
  if (entry === 'typed' && value !== '' && list.others.names.has(String(value)))
    throw new Error(
      `the form shows ${quote(String(value))}, a record that exists. Give as "open" the button for a new one`,
    );
  return opening?.sends ? open : undefined;
}
