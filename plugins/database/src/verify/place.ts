// Finds the cell that holds each value, or that should have.
import { isSecretName } from 'webscope/plugin';
import type { LiveColumn } from '../catalog/catalog.ts';
import type { TableRow } from '../changes/watch.ts';
import { fold } from '../names.ts';
import { type Claim, isInLine, mustBeStored, nameOf } from './claims.ts';
import { keepsWhole } from './documents.ts';
import { changedData, isStamp } from './roles.ts';
import { isEmpty, isTree, parseJson, valuesIn } from './sent.ts';
import { hasLabel, hasLikeName, hasName, holds, holdsStart, type Slot, slotsOf } from './slots.ts';
import { zoneHours } from './times.ts';
import { holdsValue, holdsWithin, isTelling, textOf, tidying, truthOf } from './values.ts';

export interface Placement {
  slot: Slot;
  /** `named` and `guessed` cells do not hold the value as it is; of a guessed one, it is not certain that it should. */
  fit: 'holds' | 'part' | 'named' | 'guessed';
}

export interface Surroundings {
  own: TableRow;
  /** The other rows that were written with it, or that point at it. */
  tied: TableRow[];
  parents: Map<LiveColumn, TableRow[]>;
  /** The column that a rule, or an earlier save of this record, gives a value. */
  knownColumn(claim: Claim): LiveColumn | undefined;
}

type Test = (claim: Claim, slot: Slot) => unknown;

/** Tries the surest ways first, for all values, since a cell that one value has taken is not there for another. */
export function placeClaims(claims: Claim[], { own, tied, parents, knownColumn }: Surroundings): Map<Claim, Placement> {
  // A row in which only a counter moved offers just its changed cells. A new issue raises its project's
  // `num_issues`, but the project's `description` is no place to look for the issue's.
  const isWhole = (row: TableRow) => row.before === row.after || changedData(row).length > 0;
  const others = tied.flatMap((row) => slotsOf(row).filter(({ isNew }) => isNew || isWhole(row)));
  const isAskedFor = (slot: Slot) =>
    claims.some((claim) => claim.source === 'entered' && (hasName(claim, slot) || hasLabel(claim, slot)));
  const slots = [...slotsOf(own), ...others].filter((slot) => !isStamp(slot.column.name) || isAskedFor(slot));
  const placed = new Map<Claim, Placement>();
  const taken = new Set<Slot>();

  const isOwn = (slot: Slot) => slot.row === own;
  const isNamed: Test = (claim, slot) => knownColumn(claim) === slot.column || hasName(claim, slot);
  const isCalled: Test = (claim, slot) => isNamed(claim, slot) || hasLabel(claim, slot);
  const isHome: Test = (claim, slot) =>
    isOwn(slot) && !isInLine(claim) && isNamed(claim, slot) && claim.kind !== 'list';
  const shownByParent = (text: unknown, { column, cell }: Slot) =>
    parents.get(column)?.some((row) => isOption(text, row) && [...(row.after?.values() ?? [])].includes(cell));
  const holdsIt: Test = (claim, slot) =>
    holds(claim, slot) || (claim.kind === 'choice' && shownByParent(claim.value, slot));
  const isFreeData = ({ row, column }: Slot) => !(row.table.key.includes(column) && column.default === 'auto');
  const hasItem = (ways: unknown[], slot: Slot) =>
    !isOwn(slot) &&
    isFreeData(slot) &&
    ways.some((one) => holdsValue(slot.cell, one, slot.column) || shownByParent(one, slot));

  function pass(fit: Placement['fit'], among: Claim[], test: Test): void {
    for (const claim of among.filter((one) => !placed.has(one))) {
      const fitting = slots.filter((slot) => !taken.has(slot) && test(claim, slot));
      const siblings = [...placed].filter(
        ([other]) => String(other.path.slice(0, -1)) === String(claim.path.slice(0, -1)),
      );
      const inSameLine = fitting.find(
        ({ row }) => isInLine(claim) && siblings.some(([, { slot }]) => slot.row === row),
      );
      const slot = inSameLine ?? fitting.find(({ isNew }) => isNew) ?? fitting[0];
      if (!slot) continue;
      placed.set(claim, { slot, fit });
      if (fit !== 'part' && (mustBeStored(claim) || !isEmpty(claim.value))) taken.add(slot);
    }
  }

  const wanted = claims.filter(mustBeStored);
  const all = [...wanted, ...claims.filter((claim) => !mustBeStored(claim))];
  const filled = wanted.filter(({ value }) => !isEmpty(value));
  const texts = filled.filter(({ value, kind }) => isTelling(value) && kind !== 'secret');
  const ofKind = (...kinds: Claim['kind'][]) => filled.filter(({ kind }) => kinds.includes(kind));

  pass('holds', all, (claim, slot) => isHome(claim, slot) && holdsIt(claim, slot));
  // A key may be made once from the first name, while the name itself lives in a document beside it.
  const isOnlyKey = (claim: Claim, slot: Slot) =>
    own.table.key.includes(slot.column) && !holds(claim, slot) && !holdsStart(claim, slot);
  const namedLikeKey = texts.filter((claim) => {
    const namesakes = slots.filter((slot) => isOwn(slot) && isCalled(claim, slot));
    return namesakes.length > 0 && namesakes.every((slot) => isOnlyKey(claim, slot));
  });
  pass('part', namedLikeKey, (claim, slot) => slot.row.table === own.table && slot.isNew && keepsWhole(claim, slot));
  // The record's own column decides, whatever copies other columns and tables have.
  pass('named', all, isHome);
  pass('holds', all, (claim, slot) => isCalled(claim, slot) && holdsIt(claim, slot));
  pass('holds', filled, (claim, slot) => hasLikeName(claim, slot) && holdsIt(claim, slot));
  pass('holds', texts, (claim, slot) => isOwn(slot) && holdsIt(claim, slot));
  pass('named', texts, (claim, slot) => isOwn(slot) && holdsStart(claim, slot) && !isTidied(claim, slot));
  pass('holds', texts, holdsIt);
  pass('part', ofKind('list'), (claim, { column }) =>
    claim.spellings.every((ways) => slots.some((slot) => slot.column === column && hasItem(ways, slot))),
  );
  pass('part', filled, isInDocument);
  pass('named', wanted, (claim, slot) => isCalled(claim, slot) && !(isOwn(slot) && isInLine(claim)));
  pass('named', texts, (claim, slot) => isTidied(claim, slot) || holdsStart(claim, slot));
  pass('part', texts, (claim, { cell, isNew }) => isNew && cell && holdsWithin(cell, textOf(claim.value)));
  pass('named', ofKind('secret'), (claim, slot) => isOwn(slot) && hasLikeName(claim, slot));
  pass(
    'named',
    ofKind('secret'),
    (_, { column, row, isNew }) => (row === own || isNew) && /pass|pwd/i.test(column.name) && isSecretName(column.name),
  );
  // A short value in a column of another name is weak evidence, so the cell must at least be newly written.
  pass('holds', ofKind('text', 'choice'), (claim, slot) => slot.isNew && isFreeData(slot) && holdsIt(claim, slot));
  pass('guessed', wanted, (claim, slot) => hasLikeName(claim, slot) && isFreeData(slot) && couldHold(claim, slot));
  pass(
    'holds',
    ofKind('toggle'),
    ({ value }, { cell, column, isNew }) => value && isNew && column.kind === 'boolean' && truthOf(cell),
  );
  return placed;
}

const couldHold = ({ kind, value }: Claim, { column }: Slot): boolean =>
  kind === 'toggle'
    ? column.kind !== 'text'
    : kind !== 'text' || column.kind !== 'number' || !/^\D+$/.test(textOf(value));

/** An option's text may be made of several cells, as "Lee, Ana" is. */
function isOption(text: unknown, { after }: TableRow): boolean {
  const shown = fold(String(text));
  const cells = [...(after?.values() ?? [])].map((cell) => fold(cell ?? ''));
  return (
    shown !== '' && cells.some((cell) => cell === shown || (isTelling(cell) && /\D/.test(cell) && shown.includes(cell)))
  );
}

const isTidied = ({ value }: Claim, { cell, column }: Slot): boolean =>
  cell !== null && (tidying(textOf(value), cell, column) ?? zoneHours(textOf(value), cell)) !== undefined;

/** It stands under its name in a cell of JSON. */
function isInDocument(claim: Claim, { cell }: Slot): boolean {
  const document = cell?.startsWith('{') || cell?.startsWith('[') ? parseJson(cell) : undefined;
  if (!isTree(document)) return false;
  const names = [nameOf(claim), claim.label].map(fold);
  const column = { name: '', kind: 'other', type: '', nullable: true } as const;
  return valuesIn(document).some(
    (one) => names.includes(fold(nameOf(one))) && holds(claim, { cell: textOf(one.value), column }),
  );
}
