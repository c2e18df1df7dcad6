// What a request's address says of its record. It is a second witness: the entered values come first.
import type { Route, SeenRequest } from 'webscope/plugin';
import type { LiveTable } from '../catalog/catalog.ts';
import { rowsHolding } from '../changes/lookup.ts';
import type { TableRow } from '../changes/watch.ts';
import { namesTable } from '../names.ts';
import type { App } from './app.ts';
import { isCache } from './roles.ts';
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
/** An address may go by a number that counts within a parent, or by a slug. */
const OTHER_KEYS = ['number', 'index', 'iid', 'slug', 'uuid', 'code'];

const tableNamed = ({ watch: { tables } }: App, word: string) =>
  tables.find(({ appName }) => namesTable(word, appName) || word === `${appName}s`) ??
  tables.find((table) => !isCache(table) && namesTable(word, table.appName.replace(/^[^_]*_/, '')));

export const isAccepted = ({ request: { status, errors } }: Write): boolean =>
  Number(status) > 0 && Number(status) < 400 && errors.length === 0;

/** Reads `/orders`, `/orders/17`, `/orders/17/edit` and `/orders/edit?id=17`. */
export async function readAddress(app: App, { request, sent }: Write, changed: TableRow[]): Promise<Address> {
  const segments = new URL(request.url).pathname.split('/').filter(Boolean);
  const verb = `${request.meantMethod} ${segments.slice(-2).filter((segment) => VERBS.test(segment))}`;
  const does = /delete|destroy/i.test(verb) ? 'delete' : /PUT|PATCH|edit|update|change/.test(verb) ? 'edit' : undefined;
  const [last = '', previous = ''] = segments.filter((segment) => !VERBS.test(segment)).reverse();
  const table = tableNamed(app, last) ?? tableNamed(app, previous);
  const inBody = does && sent.find(({ path }) => path.join() === 'id')?.value;
  const key = tableNamed(app, last) ? String(inBody ?? '') : last;
  return { does, table, row: table && key ? await rowWithKey(app, table, key, changed) : undefined };
}

async function rowWithKey(app: App, table: LiveTable, key: string, changed: TableRow[]): Promise<TableRow | undefined> {
  const [column, ...otherKeys] = table.key;
  if (!column || otherKeys.length > 0) return undefined;
  const inTable = changed.filter((row) => row.table === table);
  const names = [column.name, ...OTHER_KEYS];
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

/**
 * For a write with no values to follow, such as `POST /orders/5/ship`: the changed rows that it names, and those that
 * point at what it names.
 */
export function rowsAskedFor(app: App, writes: Write[], changed: TableRow[]): { named: TableRow[]; tied: TableRow[] } {
  const mentions = writes.flatMap(({ request, sent }) => {
    const { pathname, searchParams } = new URL(request.url);
    const segments = pathname.split('/').filter((segment) => segment && !VERBS.test(segment));
    const fields = [...searchParams, ...sent.map(({ path, value }) => [path.at(-1) ?? '', String(value)] as const)];
    const ids = fields.flatMap(([name, value]) => (/^(ids?|pk)$/.test(name) ? value.split(',') : []));
    return [
      ...segments.map((word, index) => ({ word, keys: [...segments.slice(index + 1, index + 2), ...ids] })),
      ...fields.flatMap(([name, value]) => (/.(_id|Id)$/.test(name) ? { word: name.slice(0, -2), keys: [value] } : [])),
    ].flatMap(({ word, keys }) => {
      const table = tableNamed(app, word);
      return table ? { table, keys } : [];
    });
  });
  const holdsKey = ({ before, after }: TableRow, name: string, keys: string[]) =>
    keys.some((key) => (before ?? after)?.get(name) === key);
  const isMentioned = (row: TableRow) =>
    mentions.some(
      ({ table, keys }) =>
        table === row.table &&
        // With no key, as in `POST /carts` or `POST /orders/archive-all`, it is about the table.
        (!keys.some((key) => /\d/.test(key)) ||
          [...table.key.map(({ name }) => name), ...OTHER_KEYS].some((name) => holdsKey(row, name, keys))),
    );
  const isTied = (row: TableRow) =>
    app.links.some(
      ({ child, column, parent }) =>
        child === row.table && mentions.some(({ table, keys }) => table === parent && holdsKey(row, column.name, keys)),
    );
  return {
    named: changed.filter((row) => (mentions.length > 0 ? isMentioned(row) : isNamedBy(writes, row))),
    tied: changed.filter(isTied),
  };
}
