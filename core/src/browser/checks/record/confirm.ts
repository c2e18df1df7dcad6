import type { Driver } from '../../actions/driver.ts';
import type { Effect } from '../../actions/effect.ts';
import { press } from '../../actions/press.ts';
import { succeeded } from '../../actions/report.ts';
import { quote } from '../../actions/wording.ts';
import type { Page } from '../../chrome/page.ts';
import { unlessStale } from '../../chrome/transport.ts';
import type { Control, Dialog, Row } from '../../page/protocol.ts';
import { means, mentions } from '../../page/vocabulary/index.ts';
import { WAITS } from '../../page/waits.ts';
import { fold, hasWords, includes } from '../../page/wording.ts';
import { buttonFor, buttonNamed, noButton } from '../buttons.ts';
import { aboutRecord, onlyButton, type Steps, take } from '../hints.ts';
import { TOKEN } from '../invent/token.ts';
import type { OwnRecord } from './own-record.ts';
import { meetDemands } from './typed-confirmation.ts';

const MOST_QUESTIONS = 4;
const QUESTION_MARK = /[?？]/;

const asksToDelete = (line: string) => QUESTION_MARK.test(line) && mentions(line, 'delete');

/** Presses a control that removes the record, and says yes as often as the page asks about it. Gives every step's effect. */
export async function pressAndConfirm(
  driver: Driver,
  first: Control | Steps,
  record: OwnRecord,
  { confirm: steps, row }: { confirm?: Steps; row?: Row } = {},
): Promise<Effect[]> {
  const { page } = driver;
  const { marker } = record;
  const effects: Effect[] = [];
  const confirm = onlyButton(steps);
  const [startUrl, atStart] = [page.url, page.transport.dialog ? [] : await controlsAround(page, row)];
  const seen = new Set(atStart.map(({ ref }) => ref));
  const { fields = [], dialog: dialogBefore } = page.transport.dialog ? {} : await page.snapshot(0);
  const standing = fields.map(({ ref }) => ref);
  let guide = steps && !confirm ? aboutRecord(steps, marker) : undefined;
  let next: Control | Steps | undefined = first;
  for (let questions = 0; next && questions <= MOST_QUESTIONS; questions++) {
    effects.push(...(await take(driver, next)));
    let effect = effects.at(-1);
    if (!effect) break;
    if (!guide && (await isAfterword(effect))) {
      if (effect.native) await press(driver, 'Cancel');
      break;
    }
    next = guide ?? (effect.native ? ['OK'] : await answerTo(effect));
    const late = !next && effects.length === 1 && (await withLateQuestion(page, effect, dialogBefore, row));
    if (late && !(await isAfterword(late))) [effect, next] = [late, await answerTo(late)];
    if (next) await refuseAnother(effect);
    if (next && !Array.isArray(next)) next = await meetDemands(driver, next, marker, standing);
    guide = undefined;
  }
  return effects;

  /** The record is deleted, and the page offers more, as in "Empty the trash too?". */
  async function isAfterword({ requests, native, opened, popup, came }: Effect): Promise<boolean> {
    const writes = requests.filter((request) => request.isWrite && request.isAppRequest && succeeded(request));
    if (writes.length === 0 || !(native || opened.length + popup.length > 0)) return false;
    const question = native?.message ?? [...opened, ...came].join(' ');
    const namesIt = writes.some(({ url, sent }) => record.keys.areNamedBy(url, sent));
    const isAboutMore =
      QUESTION_MARK.test(question) && mentions(question, 'bulk', 'bin') && !includes(question, marker);
    return writes.some(({ method }) => method === 'DELETE') || ((namesIt || effects.length > 1) && isAboutMore);
  }

  async function refuseAnother({ native, popup, loaded, url }: Effect): Promise<void> {
    const { dialog } = native ? { dialog: undefined } : await page.snapshot(0);
    // A whole page has its menus too, so there only the lines about this record are the question.
    const onPage = async () => (await page.ask('lines', null)).filter((line) => includes(line, marker));
    const lines = native
      ? [native.message]
      : dialog
        ? await page.on('lines', dialog.ref)
        : loaded || url
          ? await onPage()
          : popup;
    const question = lines.join(' ').replaceAll(marker, ' ');
    const another = [...record.others.names].find(
      (name) => name.length > 2 && question.includes(name) && hasWords(question, name),
    );
    if (!another) return;
    if (native) await press(driver, 'Cancel');
    throw new Error(
      `the question names ${quote(another)}, another record, so it was not confirmed: ${quote(lines.join(' '), 120)}`,
    );
  }

  async function answerTo({ opened, popup, loaded, url, requests }: Effect): Promise<Control | undefined> {
    const asksInPlace = opened.length + popup.length > 0;
    const write = requests.findLast(({ isWrite, type }) => isWrite && type !== 'Beacon');
    // A posted form may be answered with the page that asks.
    if (!asksInPlace && write && (write.type !== 'Document' || write.redirectedTo)) return undefined;
    // A page is a question only while it names the record: a list's own Delete button may mean other rows.
    if (!asksInPlace && !(await (loaded || url ? asksAbout(driver, record) : stillShows(driver, marker))))
      return undefined;
    const controls = await controlsAround(page, asksInPlace ? row : undefined);
    const mayBeReport = write !== undefined && !(await page.ask('lines', null)).some(asksToDelete);
    // A list that is drawn anew has new elements, and they delete other records.
    const mayBeRedrawn = (one: Control) =>
      controls.some((other) => other !== one && looksAlike(one, other)) ||
      (page.url === startUrl && atStart.some((other) => looksAlike(one, other))) ||
      // A post may be answered with the list, a notice such as "Saw deleted", and the Delete of the one record left.
      (mayBeReport &&
        (one.address ?? (one.submits && page.url)) !== write.unmasked().url &&
        !(one.address && record.keys.areNamedBy(one.address)));
    const fresh = controls.filter(
      (one) =>
        !seen.has(one.ref) &&
        !isOfAnotherRow(one, marker) &&
        !(one.address && record.keys.namesAnother(one.address)) &&
        (asksInPlace || !mayBeRedrawn(one)),
    );
    for (const { ref } of controls) seen.add(ref);
    const buttons = fresh.filter(({ role }) => role === 'button');
    const answer =
      (confirm && buttonNamed(confirm, fresh)) ||
      buttonFor(
        'confirm',
        buttons.filter(({ name }) => !mentions(name, 'bulk')),
      ) ||
      buttonFor('confirm', buttons) ||
      (asksInPlace ? buttonFor('confirm', fresh) : undefined) ||
      (opened.length > 0 ? await otherThanNo(page, fresh) : undefined) ||
      // What Delete has led to may call it "Deactivate" or "Revoke".
      buttons.find(
        ({ name, submits }) => (submits || opened.length > 0) && means(name, 'destroy') && !means(name, 'discard'),
      );
    // After the write, a box with no answer only reports on it.
    if (!answer && opened.length > 0 && !(write && fresh.every(({ wordless }) => wordless)))
      throw noButton('confirming', '"confirm"', fresh);
    return answer;
  }
}

/** Where a question has two answers and one says no, the other says yes, in whatever words. */
async function otherThanNo(page: Page, controls: Control[]): Promise<Control | undefined> {
  const answers = controls.filter(({ wordless }) => !wordless);
  const others = answers.filter(({ name }) => !means(name, 'decline', 'cancel', 'close', 'back'));
  if (answers.length !== 2 || others.length !== 1 || others[0]?.role !== 'button') return undefined;
  const { dialog, text } = await page.snapshot(0);
  const question = `${dialog?.title} ${text}`;
  // "It is in use. Merge it instead?" asks for something else.
  return asksToDelete(question) && !mentions(question, 'refused') ? others[0] : undefined;
}

/**
 * A dialog may open only once its backdrop has faded in, when the page has long seemed still. A request may have done
 * no more than fetch it, so after one it is waited for while the record's row stands.
 */
async function withLateQuestion(page: Page, effect: Effect, before?: Dialog, row?: Row): Promise<Effect | undefined> {
  if (effect.url || effect.loaded) return undefined;
  const hasSent = effect.requests.some(({ isAppRequest }) => isAppRequest);
  const stands = async () =>
    row && (await page.on('row', row.ref).catch(unlessStale))?.cells.join() === row.cells.join();
  const look = async () => {
    if (page.transport.dialog) return false;
    if (hasSent && !(await stands())) return 'gone';
    return (await page.glance()).dialogs.find(({ ref }) => ref !== before?.ref);
  };
  const dialog = await page.until(look, WAITS.lateWrite);
  if (!dialog || dialog === 'gone') return undefined;
  await page.settle(performance.now());
  return { ...effect, opened: [dialog.title] };
}

/** A row's menu or question may be drawn inside the row, or anywhere else. */
export async function controlsAround(page: Page, row?: Row, except: Control[] = []): Promise<Control[]> {
  const { controls, dialog } = await page.snapshot(0);
  const inRow = row && !dialog ? await page.on('row', row.ref).catch(unlessStale) : undefined;
  const byRef = new Map([...controls, ...(inRow?.controls ?? [])].map((control) => [control.ref, control]));
  for (const { ref } of except) byRef.delete(ref);
  return [...byRef.values()];
}

const looksAlike = (one: Control, other: Control) =>
  one.name === other.name && one.icon === other.icon && one.role === other.role;

/** A menu's item is a row of its own. */
const isOfAnotherRow = ({ row, name }: Control, subject: string) =>
  row !== undefined && fold(row) !== fold(name) && !includes(row, subject);

/** In its text, or as the value of a field. */
async function stillShows({ page }: Driver, subject: string): Promise<boolean> {
  const { fields } = await page.snapshot(0);
  return includes(`${fields.map(({ value }) => value).join(' ')} ${await page.text()}`, subject);
}

export async function asksAbout({ page }: Driver, { marker: subject, rowKey, keys }: OwnRecord): Promise<boolean> {
  // At its own address, the question may name it by another of its invented texts, or by none if the list does not.
  const isAtItsDelete = keys.areNamedBy(page.url) && mentions(page.url, 'destroy');
  const text = await page.text();
  if (isAtItsDelete && (rowKey || (!includes(text, subject) && TOKEN.test(text)))) return true;
  const { rows } = await page.ask('rows', subject, 'words', null);
  const { tables } = await page.snapshot(1);
  const hasTable = tables.some(({ columns }) => columns.length > 1);
  const rowsDelete = tables.some((table) => table.rows.some(({ controls }) => buttonFor('delete', controls)));
  // Or it has only its number there: "Delete Result object (7)?"
  const asksByKey = (line: string) => asksToDelete(line) && keys.known.some((key) => hasWords(line, key));
  if (isAtItsDelete && !rowsDelete && (await page.ask('lines', null)).some(asksByKey)) return true;
  return !(rows.length > 0 && hasTable) && includes(text, subject);
}
