// What a request's address says of its record. It is a second witness: the entered values come first.
import type { Route, SeenRequest } from 'webscope/plugin';
import type { LiveTable } from '../catalog/catalog.ts';
import { rowsHolding } from '../changes/lookup.ts';
import type { TableRow } from '../changes/watch.ts';
import { namesTable } from '../names.ts';
import type { App } from './app.ts';
import type { SentValue } from './sent.ts';

export interface Write {
  request: SeenRequest;
  sent: SentValue[];
  route?: Route;
}

export interface Address {
  does?: 'edit' | 'delete';
  table?: LiveTable;
  /** The row that it names, as it was and as it is. */
  row?: TableRow;
}

const VERBS = /^(create|add|new|store|edit|update|change|delete|destroy)$/;

export const isAccepted = ({ request: { status } }: Write): boolean => Number(status) > 0 && Number(status) < 400;

/** Reads `/orders`, `/orders/17`, `/orders/17/edit` and `/orders/edit?id=17`. */
export async function readAddress(app: App, { request, sent }: Write, changed: TableRow[]): Promise<Address> {
  const segments = new URL(request.url).pathname.split('/').filter(Boolean);
  const verb = `${request.meantMethod} ${segments.slice(-2).filter((segment) => VERBS.test(segment))}`;
  const does = /delete|destroy/i.test(verb) ? 'delete' : /PUT|PATCH|edit|update|change/.test(verb) ? 'edit' : undefined;
  const [last = '', previous = ''] = segments.filter((segment) => !VERBS.test(segment)).reverse();
  const tableNamed = (word: string) =>
    app.watch.tables.find(({ appName }) => namesTable(word, appName) || word === `${appName}s`) ??
    app.watch.tables.find(({ appName }) => namesTable(word, appName.replace(/^[^_]*_/, '')));
  const table = tableNamed(last) ?? tableNamed(previous);
  const inBody = does && sent.find(({ path }) => path.join() === 'id')?.value;
  const key = tableNamed(last) ? String(inBody ?? '') : last;
  return { does, table, row: table && key ? await rowWithKey(app, table, key, changed) : undefined };
}

async function rowWithKey(app: App, table: LiveTable, key: string, changed: TableRow[]): Promise<TableRow | undefined> {
  const [column, ...otherKeys] = table.key;
  if (!column || otherKeys.length > 0) return undefined;
  const inTable = changed.filter((row) => row.table === table);
  // An address may go by a number that counts within a parent, or by a slug.
  const names = [column.name, 'number', 'index', 'iid', 'slug', 'uuid', 'code'];
  const [named] = names.flatMap((name) => inTable.filter((row) => (row.before ?? row.after)?.get(name) === key));
  if (named) return named;
  const pattern = column.kind === 'number' ? /^\d{1,18}$/ : column.type === 'uuid' ? /^[\da-f-]{36}$/i : /./;
  const [row] = pattern.test(key) ? (await rowsHolding(app.database, table, column, [key])).rows : [];
  return row && { table, before: row, after: row };
}

/** A request may name several rows, as a bulk action does. */
export function isNamedBy(writes: Write[], { table, before }: TableRow): boolean {
  const key = table.key.length === 1 ? before?.get(table.key[0]?.name ?? '') : undefined;
  const isAboutRows = ({ path, value }: SentValue) =>
    Array.isArray(value) || /^(ids?|pks?|rowid|.*selected.*)$/i.test(path.at(-1) ?? '');
  const keys = writes.flatMap(({ request, sent }) => [
    new URL(request.url).pathname.split('/').findLast((segment) => segment && !VERBS.test(segment)),
    ...sent.filter(isAboutRows).flatMap(({ value }) => String(value).split(',')),
  ]);
  return typeof key === 'string' && keys.includes(key);
}
