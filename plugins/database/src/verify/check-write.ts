// Decides what a write that is no delete was about, and whether the app took it.
import { changedColumns } from '../changes/rows.ts';
import type { TableRow } from '../changes/watch.ts';
import { type Address, isNamedBy, rowsAskedFor } from './address.ts';
import type { App } from './app.ts';
import { type Claim, mustBeStored } from './claims.ts';
import { defect, doubt, nameRow } from './finding.ts';
import { findOrphans } from './orphans.ts';
import { describeOverreach, findHarm } from './overreach.ts';
import { fitsTable, rankRows } from './own-row.ts';
import { isTurnedDown, leadsOn, refusal, wasTaken } from './reception.ts';
import { addedBy, companionsAmong, holdsMarker, type OwnRecord, partsAmong, rowNow } from './records.ts';
import { pointsAt } from './related.ts';
import { isRemoved } from './removal.ts';
import { isStamp, isSubstantial, isTrail } from './roles.ts';
import type { Round } from './round.ts';
import { checkSave } from './save.ts';
import { isEmpty } from './sent.ts';
import { holds, slotsOf } from './slots.ts';
import { isTelling, textOf } from './values.ts';

export interface Subject {
  claims: Claim[];
  address: Address;
  /** The record that a check saved earlier, when this is an edit of it. */
  record?: OwnRecord;
  /** Whether an earlier step of this action added the row, as an automatic save of a draft does. */
  wasAdded(row: TableRow): boolean;
}

export const ELSEWHERE = 'For another database, start with {"connection": NAME} or {"tenant": NAME}';

/** The record's own row. It is `certain` when something other than its values says which row was meant. */
export function findOwnRow(app: App, round: Round, { claims, address, record }: Subject) {
  const { rows, step } = round;
  const known = record && rowNow(record, rows);
  if (known?.after) return { own: known, isCertain: true };
  // The signed-in user's row notes each visit, also one that creates a user and is refused.
  const isBystander = (row: TableRow) =>
    step.intent?.does === 'create' && row.before && !isSubstantial(row) && !holdsMarker(row, step.intent.marker);
  const live = rows.filter((row) => !isRemoved(app, row) && !isBystander(row));
  const isRefused = isTurnedDown(round) || (refusal(round) !== undefined && !leadsOn(round));
  const ranked = rankRows(live, { claims, marker: step.intent?.marker, table: address.table, isRefused });
  const [best, second] =
    step.intent?.does === 'create' ? ranked.filter(({ row }) => !row.before).concat(ranked) : ranked;
  const named =
    !step.intent && address.row?.after && (address.does === 'edit' || address.row === best?.row)
      ? address.row
      : undefined;
  if (named && (named.table === best?.row.table || fitsTable(claims, named.table) || (!best && rows.includes(named))))
    return { own: named, isCertain: true };
  return (
    best && { own: best.row, isCertain: step.intent !== undefined || !best.row.before || second?.score !== best.score }
  );
}

/** Gives the record as it is now, if that is known. */
export async function checkWrite(app: App, round: Round, subject: Subject): Promise<OwnRecord | undefined> {
  const { rows, writes, step, findings } = round;
  const { claims, record } = subject;
  const wanted = claims.filter((claim) => mustBeStored(claim) && !isEmpty(claim.value));
  if (wanted.length > 0) round.aims = wanted.map(({ label }) => label);
  const found = findOwnRow(app, round, subject);
  if (!found) return withoutRow(app, round, subject, wanted);

  const { own, isCertain } = found;
  const columns = new Map(record?.columns);
  const isNeighbour = (row: TableRow) => row.table === own.table && row !== own;
  const isOnlyOne = step.intent !== undefined || own === subject.address.row;
  const companions = companionsAmong(rows, record);
  const beside = rows.filter((row) => !(isOnlyOne && isNeighbour(row)) || companions.includes(row));
  const checked = await checkSave(app, { own, claims, writes, beside, columns });
  const placed = [...checked.placed].filter(([claim]) => mustBeStored(claim));
  const hasStored = !own.before || placed.some(([, { slot }]) => slot.isNew);
  const isSignIn =
    !hasStored &&
    !step.intent &&
    !subject.address.does &&
    wanted.some(({ kind }) => kind === 'secret') &&
    wanted.length > 1;
  if (isSignIn) return undefined;
  if (!hasStored && (step.intent?.does === 'trial' || !wasTaken(round))) {
    round.miss = refusal(round) ?? doubt('no row', `${nameRow(own)} took none of the values`);
    return record;
  }

  const replaces = placed.some(
    ([, { slot, fit }]) =>
      slot.row === own && fit === 'holds' && slot.isNew && isTelling(own.before?.get(slot.column.name)),
  );
  const isAnothers = step.intent?.does === 'create' && replaces && !subject.wasAdded(own);
  if (isAnothers)
    findings.push({
      ...defect('overwrote', `overreach: the create added no row, and overwrote ${nameRow(own)}`),
      kind: 'overreach',
    });
  round.isProvisional = !hasStored;
  const filled = placed.filter(([, { slot }]) => slot.isNew).map(([, { slot }]) => slot.row);
  const sharesParent = (row: TableRow) =>
    app.links.some(
      ({ child, column: { name } }) =>
        child === own.table && own.after?.get(name) && own.after.get(name) === row.before?.get(name),
    );
  // One form may save several rows of a table, or replace a parent's lines.
  const isMeant = (row: TableRow) =>
    isNeighbour(row) && (filled.includes(row) || isNamedBy(writes, row) || (!row.after && sharesParent(row)));
  const edited = slotsOf(own).filter((slot) => own.before && slot.isNew && wanted.some((claim) => holds(claim, slot)));
  // An edit of a key that is typed in shows as one row gone and one added.
  const former = record && rowNow(record, rows);
  const isRekeyed =
    former &&
    !former.after &&
    former.table === own.table &&
    !own.before &&
    own.table.key.every((key) => key.default !== 'auto');
  const harms = findHarm(app, rows, {
    own: isRekeyed ? [own, former] : [own],
    meant: isOnlyOne ? companions : rows.filter(isMeant),
    entered: [...placed.map(([, { slot }]) => slot), ...edited].map(({ column }) => column),
  });
  const copies = rows.filter((row) => isNeighbour(row) && isCopy(row, own, wanted) && !filled.includes(row));
  // A refused save promised nothing, whatever draft or attempt it kept.
  const unpromised = isTurnedDown(round) ? checked.findings.filter(({ kind }) => kind === 'absent') : [];
  if (unpromised.length > 0) round.miss = refusal(round);
  findings.push(
    ...checked.findings.filter((finding) => !unpromised.includes(finding)),
    ...describeOverreach(harms, isCertain),
    ...copies.map((row) =>
      defect(`copy ${own.table.name}`, `duplicated: it also added ${nameRow(row)} with the same values`),
    ),
    ...(await findOrphans(app, rows)),
  );
  round.valuesCompared = [...checked.placed].filter(
    ([claim, { fit }]) => mustBeStored(claim) || (fit === 'holds' && !isEmpty(claim.value)),
  ).length;
  const isOfRecord = (row: TableRow) => row === own || pointsAt(app, row, own);
  round.hasEvidence = round.valuesCompared > 0 || (wanted.length === 0 && rows.filter(isOfRecord).some(isSubstantial));
  // A check must not take a real record's key for its own.
  return isAnothers ? undefined : { row: own, columns, parts: partsAmong(rows, own), added: addedBy(rows, record) };
}

/** A create that ran twice, or an edit that inserted. */
function isCopy(row: TableRow, own: TableRow, wanted: Claim[]): boolean {
  if (row.before || !row.after) return false;
  if (own.before) {
    const texts = wanted.filter(({ value }) => isTelling(value)).map(({ value }) => textOf(value));
    return (
      texts.length > 0 &&
      texts.every((text) => holdsMarker(row, text) && !holdsMarker({ ...own, before: own.after }, text))
    );
  }
  const differing = changedColumns({ before: own.after, after: row.after });
  return differing.every(
    (name) =>
      isStamp(name) ||
      /uuid/i.test(name) ||
      own.table.key.some((key) => key.name === name && own.table.key.length === 1),
  );
}

function withoutRow(
  app: App,
  round: Round,
  { claims, address, record }: Subject,
  wanted: Claim[],
): OwnRecord | undefined {
  const { rows, step, writes } = round;
  const table = [address.table ?? [], app.watch.tables]
    .flat()
    .find((one) => fitsTable(claims, one) && (one === address.table || !isTrail(one)));
  const isMeant = step.intent !== undefined || table !== undefined || wanted.some(({ source }) => source !== 'sent');
  if (!isMeant) {
    const { named, tied } = rowsAskedFor(app, writes, rows);
    round.hasEvidence = [...named, ...tied].some(isSubstantial);
    // An order such as "merge" or "make this the active one" may well be about other rows too.
    round.findings.push(...describeOverreach(findHarm(app, rows, { own: named }), false));
    return record;
  }
  const refused = refusal(round);
  if (refused) {
    round.miss = refused;
    return record ?? (step.intent && { columns: new Map() });
  }
  if (!step.intent && wanted.some(({ kind }) => kind === 'secret') && leadsOn(round)) return record;
  const texts = wanted.filter(({ value }) => isTelling(value)).map(({ value }) => textOf(value));
  const trail = rows.find(
    (row) =>
      !row.before && /log|audit|revision|histor/i.test(row.table.name) && texts.some((text) => holdsMarker(row, text)),
  );
  const saysSaved =
    trail || writes.some(({ request }) => request.status === 201) || (step.intent?.does === 'create' && leadsOn(round));
  round.miss =
    saysSaved && table && app.watch.lost.size === 0
      ? defect(
          'no row',
          `dropped the whole record: the app took it, and ${trail ? `only ${trail.table.name}` : 'no row'} holds its values`,
        )
      : doubt(
          'no row',
          `no row holds the values. ${app.watch.lost.size > 0 ? 'Some tables were not compared' : ELSEWHERE}`,
        );
  return record;
}
