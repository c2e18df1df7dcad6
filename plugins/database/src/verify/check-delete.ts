import { count } from 'webscope/plugin';
import { rowsHolding } from '../changes/lookup.ts';
import type { TableRow } from '../changes/watch.ts';
import { namesTable } from '../names.ts';
import { type Address, isAccepted, isNamedBy, type Write } from './address.ts';
import type { App } from './app.ts';
import { defect, doubt, nameRow } from './finding.ts';
import { findOrphans } from './orphans.ts';
import { describeOverreach, findHarm } from './overreach.ts';
import { companionsAmong, holdsMarker, type OwnRecord, rowNow } from './records.ts';
import { isPutAway, isRemoved } from './removal.ts';
import { changedData, isTrail } from './roles.ts';
import type { Round } from './round.ts';

/** Checks that the record's row went or was marked, and no other with it. Gives the record as it is now, if it is known. */
export async function checkDelete(
  app: App,
  round: Round,
  address: Address,
  record?: OwnRecord,
): Promise<OwnRecord | undefined> {
  const { rows, writes, step, findings } = round;
  const marker = step.intent?.marker;
  const addressed = address.row && (!marker || holdsMarker(address.row, marker)) ? address.row : undefined;
  const known = (record && rowNow(record, rows)) ?? addressed;
  const gone = rows.filter((row) => isRemoved(app, row) && (!isTrail(row.table) || row.table === address.table));
  const own = known ? [known] : likeliest(app, round, gone);
  const [first] = own;
  round.aims = [`delete ${marker ?? writes[0]?.request.url}`];
  findings.push(...(await findOrphans(app, rows)));
  if (!first) return record;

  const named = rows.filter((row) => row.table === first.table && !marker && isNamedBy(writes, row));
  const parts = (record?.parts ?? []).flatMap((row) => rowNow({ row, columns: new Map() }, rows) ?? []);
  const keptParts = parts.filter((row) => !first.after && !isPutAway(app, row));
  // `terms #3` gave the record its key, and `/terms/3/delete` asked for it: it is the record, as much as its texts were.
  const head = keptParts.find((row) => row.table.key[0]?.default === 'auto' && isNamedBy(writes, row));
  for (const part of keptParts.filter((row) => row !== head))
    findings.push(doubt(nameRow(part), `kept ${nameRow(part)}, which was added with the record and has its key`));
  const harmed = findHarm(app, rows, { own: [...own, ...named, ...parts], meant: companionsAmong(rows, record) });
  findings.push(...describeOverreach(harmed));
  if (!known && !marker && own.length > 1 && named.length === 0) {
    const text = `${count(own.length, 'row')} of ${first.table.name} went, and the request does not say which were meant`;
    findings.push(doubt(`several ${first.table.name}`, text));
  }
  const copy = marker
    ? (rows.find((row) => row.table === first.table && !row.before && holdsMarker(row, marker)) ??
      head ??
      (await keptPart(app, first, marker, rows)))
    : undefined;
  // A delete of `/tags/9/posts/1` rightly takes only the link between the two.
  const isUnlinked =
    !marker &&
    harmed.length === 0 &&
    gone.length > 0 &&
    /\/\d+\/.*\/\d+/.test(new URL(writes[0]?.request.url ?? 'x:').pathname);
  round.hasEvidence = (isPutAway(app, first) && !copy) || isUnlinked;
  if (round.hasEvidence) return { columns: new Map() };

  if (writes.some(isAccepted)) {
    const row = nameRow(copy ?? first);
    const changes = changedData(first).map(({ name }) => name);
    const isOpen =
      step.asks ||
      step.complaints.length > 0 ||
      writes.every(({ request }) => request.isPage && request.status === 200);
    // An app may mark a part as deleted in a way of its own.
    const mayBeGone = (one: TableRow) => isRemoved(app, one) || (one.before && changedData(one).length > 0);
    const part = isAddressed(writes, first)
      ? undefined
      : rows.find((one) => mayBeGone(one) && isAddressed(writes, one));
    if (part) round.miss = doubt(row, `the delete was one of ${nameRow(part)}, so ${row} is still there`);
    else if (changes.length > 0)
      round.miss = doubt(row, `the delete left ${row}, and changed its ${changes.join(', ')}`);
    else if (isOpen)
      round.miss = doubt(row, `${row} is still there${step.complaints.length > 0 ? `: ${step.complaints[0]}` : ''}`);
    else round.miss = defect(row, `kept ${row}: the delete was accepted, and the row is still there`);
  }
  return record && { ...record, row: copy ?? first };
}

/** `DELETE /versions/7` asks for a version, whichever record's page has the button. */
const isAddressed = (writes: Write[], { table }: TableRow): boolean =>
  writes.some(({ request }) => new URL(request.url).pathname.split('/').some((word) => namesTable(word, table.name)));

/** With inheritance a record has a second row, under the same key, and that must go too. */
async function keptPart(app: App, own: TableRow, marker: string, changed: TableRow[]): Promise<TableRow | undefined> {
  const [key, ...more] = own.table.key;
  const value = key && own.before?.get(key.name);
  if (!value || own.after || more.length > 0) return undefined;
  for (const { parent, parentColumn } of app.links.filter(
    ({ child, column }) => child === own.table && column === key,
  )) {
    const [cells] = (await rowsHolding(app.database, parent, parentColumn, [value])).rows;
    const row = cells && rowNow({ row: { table: parent, after: cells }, columns: new Map() }, changed);
    if (row && holdsMarker(row, marker) && !isPutAway(app, row)) return row;
  }
  return undefined;
}

/** The rows that went from the table whose loss explains the others', narrowed to those that were asked for. */
function likeliest(app: App, { step, writes }: Round, gone: TableRow[]): TableRow[] {
  const marked = gone.filter((row) => step.intent && holdsMarker(row, step.intent.marker));
  const named = gone.filter((row) => isNamedBy(writes, row));
  const candidates = [marked, named, gone].find((rows) => rows.length > 0) ?? [];
  const isChild = ({ table }: TableRow) =>
    app.links.some(
      ({ child, parent }) => child === table && parent !== table && candidates.some((row) => row.table === parent),
    );
  const table = (candidates.find((row) => !isChild(row)) ?? candidates[0])?.table;
  return candidates.filter((row) => row.table === table);
}
