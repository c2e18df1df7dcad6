// Checks a create or an edit, once the record's own row is known.
import type { LiveColumn } from '../catalog/catalog.ts';
import type { TableRow } from '../changes/watch.ts';
import { showCell } from '../show/cells.ts';
import { isSecretCell } from '../show/secrets.ts';
import type { Write } from './address.ts';
import type { App } from './app.ts';
import { type Claim, isInLine, mustBeStored } from './claims.ts';
import { defect, type Finding } from './finding.ts';
import { judgeMissing, judgePlaced, ruleFor, type Scene } from './judge.ts';
import { type Placement, placeClaims } from './place.ts';
import { parentsOf, unchangedChildren } from './related.ts';
import { changedData, isTrail, namesTrail } from './roles.ts';
import { isEmpty } from './sent.ts';
import { hasLikeName, hasName, holds, slotsOf } from './slots.ts';
import { isBlank } from './values.ts';

export interface Save {
  own: TableRow;
  claims: Claim[];
  writes: Write[];
  /** The changed rows that may hold some of its values. */
  beside: TableRow[];
  /** The columns in which earlier saves of this record put its fields, by label. It is added to. */
  columns: Map<string, LiveColumn>;
}

export interface CheckedSave {
  findings: Finding[];
  placed: Map<Claim, Placement>;
}

/** A server clears these of its own accord, as it does `email_verified_at` when the address changes. */
const CLEARED_BY_SERVER = /verif|confirm|lock|token|cache|reset|error|draft|render/i;

export async function checkSave(app: App, { own, claims, writes, beside, columns }: Save): Promise<CheckedSave> {
  const rules = app.rules.filter(({ handlers }) =>
    handlers.some(({ file, line }) => writes.some(({ route }) => file === route?.file && line === route.line)),
  );
  const knownColumn = (claim: Claim) => {
    const rule = ruleFor(rules, claim);
    const table = app.watch.tables.find(({ appName }) => appName === rule?.table);
    return columns.get(claim.label) ?? table?.columns.find(({ name }) => name === rule?.column);
  };
  const written = beside.filter((row) => row !== own && row.after);
  // The lines of a form may be sessions or events too, and a change's log message belongs in its revision.
  const mayBeInTrail = claims.filter((claim) => isInLine(claim) || namesTrail(claim.label));
  const isTheirHome = (row: TableRow) =>
    slotsOf(row).some((slot) => mayBeInTrail.some((claim) => hasName(claim, slot)));
  const tellsOf = (row: TableRow) => isTrail(row.table) && row.table !== own.table && !isTheirHome(row);
  let tied = written.filter((row) => !tellsOf(row));
  let placed = placeClaims(claims, { own, tied, parents: new Map(), knownColumn });
  if (claims.some((claim) => mustBeStored(claim) && !isEmpty(claim.value) && placed.get(claim)?.fit !== 'holds')) {
    tied = [...tied, ...(await unchangedChildren(app, own, written))];
    placed = placeClaims(claims, { own, tied, parents: await parentsOf(app, [own, ...tied]), knownColumn });
  }

  const answered = [...placed.values()].map(({ slot }) => slot.column);
  const vacant = slotsOf(own).filter(
    ({ cell, column }) => isBlank(cell) && column.kind === 'text' && !answered.includes(column),
  );
  const scene: Scene = {
    app,
    rules,
    own,
    knownColumn,
    trails: written.filter(tellsOf),
    vacant: vacant.map(({ column }) => column.name),
  };
  const findings = claims.flatMap((claim) => {
    const placement = placed.get(claim);
    if (!placement) return judgeMissing(scene, claim) ?? [];
    return (mustBeStored(claim) || isLost(claim, placement) ? judgePlaced(scene, claim, placement) : undefined) ?? [];
  });
  for (const [claim, { slot, fit }] of placed) {
    if (fit === 'holds' && slot.row === own && !isInLine(claim) && !isEmpty(claim.value))
      columns.set(claim.label, slot.column);
  }
  return { findings: [...findings, ...findWiped(own, claims, placed)], placed };
}

/** Of a value that nobody entered, only a loss counts. What an edit empties is `wiped`. */
function isLost(claim: Claim, { slot: { row, column, cell, isNew }, fit }: Placement): boolean {
  if (fit !== 'named' || isEmpty(claim.value) || claim.kind === 'secret') return false;
  if (!row.before) return isBlank(cell) && claim.kind === 'text' && !claim.isUnsent;
  return isNew && !isBlank(cell) && holds(claim, { cell: row.before.get(column.name) ?? null, column });
}

function findWiped(own: TableRow, claims: Claim[], placed: Map<Claim, Placement>): Finding[] {
  const { before, after, table } = own;
  const wanted = claims.filter(mustBeStored);
  // A field that was emptied, and whose column is not known, may be the cause.
  const mayBeMeant = wanted.some((claim) => claim.source === 'entered' && isEmpty(claim.value) && !placed.has(claim));
  if (!before || mayBeMeant || !wanted.some((claim) => placed.has(claim))) return [];
  const isByHand = !wanted.some(({ source }) => source === 'entered');
  return changedData(own).flatMap((column) => {
    const was = before.get(column.name);
    if (isBlank(was) || !isBlank(after?.get(column.name))) return [];
    const fields = claims.filter(
      (claim) =>
        placed.get(claim)?.slot.column === column || (!placed.has(claim) && hasLikeName(claim, { row: own, column })),
    );
    if (fields.some((claim) => mustBeStored(claim) || (isByHand && isEmpty(claim.value)))) return [];
    if (fields.length === 0 && (column.kind === 'time' || CLEARED_BY_SERVER.test(column.name))) return [];
    const subject = `${table.name}.${column.name}`;
    const held = showCell(was, { isSecret: isSecretCell(table, before, column), width: 40 });
    return defect(subject, `wiped ${subject}: it held ${held}, and the edit did not touch it`);
  });
}
