// A screen in words.
import { count } from '../../api/answers.ts';
import type { Control, Field, Snapshot, Table } from '../page/protocol.ts';
import { clip } from '../page/wording.ts';
import type { Driver } from './driver.ts';
import { addressOf } from './report.ts';
import { labelled, listOf, listOfNames, quote, showValue, tally } from './wording.ts';

const MOST_TABLES = 4;

export async function describeState(driver: Driver, isErrorPage = false): Promise<string> {
  const { page, tabId } = driver;
  const { dialog: native } = page.transport;
  const place = [tabId, addressOf(driver, page.url)].filter(Boolean).join(' ');
  if (native) return `${place}\n${native.type} ${quote(native.message)} is open: press "OK" or "Cancel"`;
  await page.checkAddress(page.url);
  await page.transport.revealClosedRoots?.();
  const whole = await page.snapshot();
  // A debug page's tables and fields hold the server's environment and settings.
  const screen: Snapshot = isErrorPage ? { ...whole, fields: [], controls: [], tables: [] } : whole;
  const { title, dialog, headings, fields, tables, notices, text } = screen;
  const errors = fields.flatMap(({ label, error }) => (error ? `${label}: ${quote(error)}` : []));
  return [
    `${place}${title ? ` ${quote(title, 80)}` : ''}`,
    ...(dialog ? [`dialog ${quote(dialog.title)}`] : []),
    ...labelled(
      'headings',
      headings.filter((heading) => heading !== dialog?.title && heading !== title),
      8,
    ),
    ...labelled(
      'fields',
      fields.map(({ label, value }) => `${label}=${showValue(value, 60)}`),
      40,
    ),
    ...controlLines(screen, 8),
    ...tables
      .slice(0, MOST_TABLES)
      .flatMap((table) => [tableLine(table), ...table.rows.map(({ cells }) => `  ${cellLine(cells)}`)]),
    ...(text && tables.length === 0 && (fields.length === 0 || dialog === undefined)
      ? [`text: ${clip(text, fields.length > 0 ? 120 : 400)}`]
      : []),
    ...labelled(
      'notices',
      notices.map((notice) => quote(notice)),
      5,
    ),
    ...labelled('errors', errors),
  ].join('\n');
}

export function describeInventory(screen: Snapshot): string[] {
  return [
    ...screen.fields.slice(0, 80).map(fieldLine),
    ...controlLines(screen, 30),
    ...screen.tables
      .slice(0, MOST_TABLES)
      .flatMap((table) => [
        tableLine(table),
        ...labelled('row buttons', (table.rows[0]?.controls ?? []).map(controlName)),
      ]),
  ];
}

function fieldLine({ label, kind, required, locked, limits, options }: Field): string {
  const bounds = Object.entries(limits).flatMap(([name, limit]) =>
    limit === undefined || name === 'step' ? [] : `${name} ${limit}`,
  );
  const traits = [kind, required && 'required', locked && 'locked', ...bounds].filter(Boolean).join(' ');
  return `${label}: ${traits}${options?.length ? ` [${listOfNames(options, 8)}]` : ''}`;
}

/** A nameless control goes by its position, and by its icon where that has a name. */
export function controlName({ name, icon, disabled, selected }: Control, index: number): string {
  const state = disabled ? ' (disabled)' : selected ? ' (selected)' : '';
  return `${clip(name, 40) || `#${index + 1}${icon ? ` ${icon}` : ''}`}${state}`;
}

function controlLines({ controls }: Snapshot, mostLinks: number): string[] {
  const named = (...roles: Control['role'][]) =>
    tally(controls.flatMap((control, index) => (roles.includes(control.role) ? controlName(control, index) : [])));
  return [
    ...labelled('tabs', named('tab'), 20),
    ...labelled('buttons', named('button'), 20),
    ...labelled('items', named('item'), 20),
    ...labelled('links', named('link'), mostLinks),
  ];
}

const cellLine = (cells: string[]) =>
  listOf(
    cells.map((cell) => clip(cell, 32)),
    10,
    '|',
  ).replace(/\|+$/, '');

const tableLine = ({ rowCount, columns }: Table) => `table, ${count(rowCount, 'row')}: ${cellLine(columns)}`;
