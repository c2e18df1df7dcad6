import type { Route, SeenRequest } from 'webscope/plugin';
import type { LiveTable } from '../catalog/catalog.ts';
import { childrenOf, identityOf, rowsHolding } from '../changes/lookup.ts';
import { toRow } from '../changes/rows.ts';
import { fold, namesTable } from '../names.ts';
import type { App } from './app.ts';
import { isTree } from './sent.ts';
import type { TableRow } from './watch.ts';

export interface Write {
  request: SeenRequest;
  /** The method that the app takes it for: a form sends POST, and names another in a field. */
  method: string;
  route?: Route;
  /** A form that came back by a redirect, with nothing stored. */
  isSentBack?: boolean;
}

export const isAccepted = ({ request: { status } }: Write): boolean => Number(status) > 0 && Number(status) < 400;

const FORM_VERBS = /^(create|add|new|store|edit|update|change|delete|destroy)$/;

/** The table that a URL is about, and the key in it if it names one: `/orders`, `/orders/17`, `/orders/17/edit`. */
export function readAddress({ watch }: App, { request, route }: Write): { table: LiveTable; key?: string } | undefined {
  const segments = new URL(request.url).pathname.split('/').filter(Boolean);
  if (FORM_VERBS.test(segments.at(-1) ?? '')) segments.pop();
  const [last = '', previous = ''] = segments.reverse();
  const tableNamed = (word = '') =>
    watch.tables.find(({ appName }) => namesTable(word, appName)) ??
    watch.tables.find(({ appName }) => namesTable(word, appName.replace(/^[^_]*_/, '')));
  const collection = tableNamed(last);
  if (collection) return { table: collection };
  const table = tableNamed(previous) ?? tableNamed(/(\w+)\W*$/.exec(route?.path ?? '')?.[1]?.replace(/_?id$/i, ''));
  return table && { table, key: last };
}

/**
 * The row that a write names, when it is not among the changed ones: because the write left it as it was,
 * or because it lies outside the watched part of a large table.
 */
export async function namedRow(app: App, write: Write, changed: TableRow[]): Promise<TableRow | undefined> {
  const address = readAddress(app, write);
  const [column, ...otherKeys] = address?.table.key ?? [];
  if (!address || !column || otherKeys.length > 0) return undefined;
  const { table } = address;
  const isPartial = app.watch.isPartial(table);
  const key = address.key ?? (isPartial ? await keyInReply(write.request, column.name) : undefined);
  if (key === undefined || !isPossibleKey(key, column.kind === 'number' ? 'number' : column.type)) return undefined;
  if (changed.some((row) => row.table === table && (row.after ?? row.before)?.get(column.name) === key))
    return undefined;

  const [row] = (await rowsHolding(app.database, table, column, [key])).rows;
  if (row) return asFound(app, table, row);
  const wasDeleted = isPartial && (write.method === 'DELETE' || /\/(delete|destroy)\/?$/.test(write.request.url));
  return wasDeleted ? { table, before: toRow([column.name], [key]), isUnwatched: true } : undefined;
}

function isPossibleKey(key: string, type: string): boolean {
  if (type === 'number') return /^\d{1,18}$/.test(key);
  return type !== 'uuid' || /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(key);
}

async function keyInReply(request: SeenRequest, name: string): Promise<string | undefined> {
  try {
    const reply: unknown = JSON.parse((await request.readReply()) ?? '');
    const record = [reply, ...(isTree(reply) ? Object.values(reply) : [])].filter(isTree).find((tree) => name in tree);
    return record && String(record[name]);
  } catch {
    return undefined;
  }
}

function asFound({ watch }: App, table: LiveTable, row: NonNullable<TableRow['after']>): TableRow {
  return watch.holds(table, row) ? { table, before: row, after: row } : { table, after: row, isUnwatched: true };
}

/** The children of these rows that are not among them, in the tables that have a column with one of `names`. */
export async function otherChildren(app: App, rows: TableRow[], names: Set<string>): Promise<TableRow[]> {
  const known = new Set(rows.flatMap(({ table, after }) => (after ? identityOf(table, after) : [])));
  const children: TableRow[] = [];
  for (const link of app.links) {
    const { child, parent } = link;
    if (!child.columns.some((column) => names.has(fold(column.name)) && !child.key.includes(column))) continue;
    // The children of a new row are new too, and so were seen if their table is watched whole.
    const parents = rows.flatMap(({ table, before, after, isUnwatched }) =>
      table === parent && after && (before || isUnwatched || app.watch.isPartial(child)) ? [after] : [],
    );
    const found = (await childrenOf(app.database, link, parents)).rows;
    children.push(...found.filter((row) => !known.has(identityOf(child, row))).map((row) => asFound(app, child, row)));
  }
  return children;
}
