import { z } from 'zod';
import { count } from '../../api/answers.ts';
import { defineAction } from '../actions/action.ts';
import { type FormValues, json, someValues, words } from '../actions/arguments.ts';
import type { Driver } from '../actions/driver.ts';
import { showsText } from '../actions/fill/compare.ts';
import { press } from '../actions/press.ts';
import { quote } from '../actions/wording.ts';
import type { Row, Table } from '../page/protocol.ts';
import { fold } from '../page/wording.ts';
import { buttonFor, noButton } from './buttons.ts';
import { Defect, type Findings, refuseLoginPage, runCheck } from './findings.ts';
import { fieldNamed, fillAll } from './form.ts';
import { pressAndConfirm } from './record/confirm.ts';
import { RecordList } from './record/list.ts';
import { closeDialog } from './record/looking.ts';
import { OwnRecord } from './record/own-record.ts';
import { RowActions } from './record/row-actions.ts';
import { submit } from './submit.ts';
import { carriesAny } from './write.ts';

const plan = z.strictObject({
  tab: words.optional(),
  add: words,
  rows: z.array(someValues).min(1),
  edit: z.record(z.string(), someValues).default({}),
  remove: z.array(words).default([]),
  save: words,
  reopen: words.optional(),
});

type Plan = z.output<typeof plan>;

export const tabpass = defineAction({
  description: 'Enters child rows, changes and drops some, saves, reloads and compares',
  usage: '[{tab?, add, rows, edit?, remove?, save, reopen?}]',
  details:
    'Start on the parent\'s form. A row goes by its first value: rows [{"Item":"A","Qty":1},{"Item":"B","Qty":2}], edit {"A":{"Qty":5}}, remove ["B"]. If the form is a dialog, reopen is the text of its row in the list. The saved rows stay.',
  writes: true,
  check: true,
  args: z.tuple([json(plan)]),
  run: (driver, [wanted]) => runCheck(driver, 'tabpass', (findings) => exercise(driver, wanted, findings)),
});

const recordOf = (driver: Driver, list: RecordList, name: string) =>
  new OwnRecord(driver, list.others, name, (fields) => fields.length > 0);

async function open(driver: Driver, list: RecordList, name: string): Promise<void> {
  const record = recordOf(driver, list, name);
  await new RowActions(driver, list).opener.openPage(await list.onlyRowOf(record), record);
}

const nameOf = (row: FormValues) => String(Object.values(row)[0]);

async function exercise(
  driver: Driver,
  { tab, add, rows, edit, remove, save, reopen }: Plan,
  findings: Findings,
): Promise<void> {
  const names = rows.map(nameOf);
  const stranger = [...Object.keys(edit), ...remove].find((name) => !names.includes(name));
  if (stranger)
    throw new Error(
      `Nothing was done: edit and remove name rows by their first value (${names.join(', ')}), not ${quote(stranger)}.`,
    );
  const kept = rows.filter((row) => !remove.includes(nameOf(row))).map((row) => ({ ...row, ...edit[nameOf(row)] }));
  if (kept.length === 0) throw new Error('Nothing was done: keep at least one row, or the save would prove nothing.');
  await refuseLoginPage(driver);
  const list = new RecordList(driver);
  if (tab) await press(driver, tab);
  const entered = [...rows, ...kept].flatMap((row) => Object.values(row));
  await list.survey([...names, ...kept.map(nameOf)], entered, {}, 'Use other values.');
  const rowsBefore = await rowCount(driver);
  findings.note(
    `rows that stay once they are saved: ${kept
      .map(nameOf)
      .map((name) => quote(name))
      .join(', ')}`,
  );

  for (const [index, row] of rows.entries()) {
    findings.progress(`row ${index + 1} of ${rows.length}`);
    await addRow(driver, add, row);
  }
  for (const name of remove) {
    const { controls } = await list.onlyRowOf(recordOf(driver, list, name));
    const button = buttonFor('drop', controls);
    if (!button) throw noButton('remove', 'row, as a step of its own', controls);
    const record = recordOf(driver, list, name);
    await record.guarded(() => pressAndConfirm(driver, button, record));
  }
  for (const [name, values] of Object.entries(edit))
    await editRow(driver, await list.onlyRowOf(recordOf(driver, list, name)), values);
  findings.note(`entered ${rows.length}, changed ${Object.keys(edit).length}, dropped ${remove.length}`);

  const saved = await submit(driver, save ? [save] : undefined, (write) => carriesAny(kept.map(nameOf), write));
  if (saved.outcome !== 'sent' && saved.outcome !== 'unsent')
    throw new (saved.outcome === 'broken' ? Defect : Error)(`save: ${saved.told}`);
  findings.note(`save: ${saved.told}`);
  await list.screen.reload();
  if (reopen) await open(driver, new RecordList(driver), reopen);
  if (tab) await press(driver, tab);

  const faults: string[] = [];
  for (const row of kept) faults.push(...(await differences(driver, list, row)));
  for (const name of remove)
    if ((await list.rows(name)).length > 0) faults.push(`${quote(name)} was dropped, but came back`);
  const gained = (await rowCount(driver)) - rowsBefore;
  if (faults.length === 0 && gained !== kept.length)
    faults.push(`the table gained ${count(gained, 'row')}, not ${kept.length}`);
  findings.judge(faults.length === 0, `after a reload: ${faults.join('; ') || `${count(kept.length, 'row')} kept`}`);
}

const rowCount = async ({ page }: Driver) =>
  (await page.snapshot(0)).tables.reduce((sum, table) => sum + table.rowCount, 0);

async function addRow(driver: Driver, add: string, values: FormValues): Promise<void> {
  const known = new Set((await driver.page.snapshot(0)).fields.map(({ ref }) => ref));
  const { effect } = await press(driver, add);
  if (effect.opened.length > 0) return fillDialog(driver, values);
  await fillAll(driver, await byPosition(driver, values, (ref) => !known.has(ref)));
}

async function editRow(driver: Driver, row: Row, values: FormValues): Promise<void> {
  const button = buttonFor('edit', row.controls);
  if (button && (await press(driver, button)).effect.opened.length > 0) return fillDialog(driver, values);
  const own = await fieldsIn(driver, row);
  await fillAll(driver, await byPosition(driver, values, (ref) => own.includes(ref)));
}

async function fillDialog(driver: Driver, values: FormValues): Promise<void> {
  await fillAll(driver, values);
  const { effect, told } = await submit(driver);
  if (!effect?.closed.length) throw new Error(`the row's dialog stayed open: ${told}`);
}

const fieldsIn = async ({ page }: Driver, row: Row, target = '') =>
  (await page.find({ target, among: 'fields', within: row.ref })).matches.map(({ ref }) => ref);

/** Every row has a field of each label, so one row's are named by position: `Quantity#3`. */
async function byPosition({ page }: Driver, values: FormValues, isOwn: (ref: string) => boolean): Promise<FormValues> {
  const named = Object.entries(values).map(async ([label, value]) => {
    const index = (await page.find({ target: label, among: 'fields' })).matches.findIndex(({ ref }) => isOwn(ref));
    if (index < 0) throw new Error(`the row has no field ${quote(label)}`);
    return [`${label}#${index + 1}`, value];
  });
  return Object.fromEntries(await Promise.all(named));
}

async function differences(driver: Driver, list: RecordList, expected: FormValues): Promise<string[]> {
  const name = nameOf(expected);
  const [row] = await list.rows(name);
  if (!row) return [`${quote(name)} is missing`];
  const { tables } = await driver.page.snapshot(0);
  const faults: string[] = [];
  for (const [label, wanted] of Object.entries(expected)) {
    const shown = await valueIn(driver, list, { name, label, tables });
    if (!showsText(shown, String(wanted ?? '')))
      faults.push(`${label} of ${quote(name)} is ${quote(shown)}, not ${quote(String(wanted))}`);
  }
  return faults;
}

/** From the row's own field, its cell under that heading, or else its dialog. */
async function valueIn(
  driver: Driver,
  list: RecordList,
  { name, label, tables }: { name: string; label: string; tables: Table[] },
): Promise<string> {
  const row = await list.onlyRowOf(recordOf(driver, list, name));
  const [field] = await fieldsIn(driver, row, label);
  if (field) return String((await driver.page.on('field', field)).value);
  const columns = tables.find((table) => table.columns.length === row.cells.length)?.columns ?? [];
  const cell = row.cells[columns.findIndex((column) => fold(column) === fold(label))];
  if (cell !== undefined) return cell;
  await open(driver, list, name);
  const { value } = await fieldNamed(driver, label);
  await closeDialog(driver);
  return String(value);
}
