import type { LiveTable } from '../catalog/catalog.ts';
import type { TableRow } from '../changes/watch.ts';
import { type Claim, isInLine, mustBeStored } from './claims.ts';
import { keepsWhole } from './documents.ts';
import { holdsMarker } from './records.ts';
import { isCache, isTrail } from './roles.ts';
import { isEmpty } from './sent.ts';
import { hasLabel, hasName, holds, holdsStart, type Slot, slotsOf } from './slots.ts';
import { isTelling, readable, textOf, tidying } from './values.ts';

export interface Clues {
  claims: Claim[];
  /** Text that only the record holds. */
  marker?: string;
  /** The table that the address names. */
  table?: LiveTable;
  /** The app turned the save down, so a new row is the record's only if it holds something that was entered. */
  isRefused?: boolean;
}

/** At least half of the values have a column of their name there. */
export function fitsTable(claims: Claim[], table: LiveTable): boolean {
  const wanted = claims.filter((claim) => mustBeStored(claim) && !isEmpty(claim.value) && !isInLine(claim));
  const hasColumn = (claim: Claim) =>
    table.columns.some((column) => [hasName, hasLabel].some((test) => test(claim, { row: { table }, column })));
  return wanted.length > 0 && wanted.filter(hasColumn).length * 2 >= wanted.length;
}

/** The changed rows that could be the record's own, the likeliest first. */
export function rankRows(rows: TableRow[], clues: Clues): { row: TableRow; score: number }[] {
  return rows
    .map((row) => ({ row, score: scoreOf(row, clues) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}

function scoreOf(row: TableRow, { claims, marker, table, isRefused }: Clues): number {
  const slots = slotsOf(row);
  let score = 0;
  let hasValue = false;
  let hasNamedValue = false;
  for (const claim of claims.filter(({ value }) => !isEmpty(value))) {
    const shows = (slot: Slot) =>
      holds(claim, slot) ||
      holdsStart(claim, slot) ||
      (slot.cell && tidying(textOf(claim.value), slot.cell, slot.column));
    const named = slots.filter((slot) => hasName(claim, slot) || hasLabel(claim, slot));
    const isNamedValue = named.some(
      (slot) => shows(slot) && (isTelling(claim.value) || (slot.isNew && mustBeStored(claim))),
    );
    const isValue = isTelling(claim.value) && claim.kind !== 'choice' && slots.some(shows);
    const points = Number(named.length > 0) + 2 * Number(isNamedValue) + 2 * Number(isValue);
    score += isInLine(claim) ? points / 4 : points;
    hasNamedValue ||= isNamedValue;
    hasValue ||= isValue && claim.source !== 'there';
  }
  const isExpected = row.table === table;
  if (isCache(row.table) && !isExpected) return 0;
  // An app's own records may be called events or jobs. Then their columns have the fields' names.
  if (isTrail(row.table) && !isExpected) return hasNamedValue && fitsTable(claims, row.table) ? score / 100 : 0;
  const isMarked = marker && holdsMarker({ table: row.table, after: row.after }, marker);
  const isNewAndFits = !isRefused && !row.before && (isExpected || fitsTable(claims, row.table));
  if (!hasValue && !hasNamedValue && !isMarked && !isNewAndFits) return 0;
  // Of several documents that mention the record, its own has a value by itself, and not only in a sentence.
  const quotes = (claim: Claim, { cell }: Slot) => readable(cell ?? '').includes(`"${textOf(claim.value)}"`);
  if (claims.some((claim) => slots.some((slot) => keepsWhole(claim, slot) && quotes(claim, slot)))) score += 0.1;
  return score + (isMarked ? 6 : 0) + (isExpected ? 4 : 0) + (row.before ? 0 : 1);
}
