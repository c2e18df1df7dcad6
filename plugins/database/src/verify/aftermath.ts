// What a check's record did to rows that were there before it, and its delete did not undo.
import type { TableRow } from '../changes/watch.ts';
import { showSome } from '../show/cells.ts';
import { doubt, type Finding, nameRow } from './finding.ts';
import { changedData, isSubstantial, losesSoleFlag } from './roles.ts';
import type { Round } from './round.ts';

const MOST_NAMED = 3;

/** A sale may rightly lower a product's stock for good. An app that has lost its default may no longer work. */
export function findAftermath(rounds: Round[]): Finding[] {
  const ofRecord = rounds.filter(({ step }) => step.intent);
  const did = (does: string) => ofRecord.some(({ step, hasEvidence }) => step.intent?.does === does && hasEvidence);
  const isToldAlready = rounds.some(({ findings }) => findings.some(({ text }) => text.startsWith('overreach')));
  if (!did('create') || !did('delete') || isToldAlready) return [];
  const changed = inSum(ofRecord.flatMap(({ rows }) => rows)).filter(
    (row) => row.before && row.after && isSubstantial(row),
  );
  const robbed = changed.filter((row) => row.table.columns.some((column) => losesSoleFlag(row, column)));
  if (robbed.length > 0)
    return [doubt('aftermath', `${describe(robbed)} lost a flag to the test record: set it again`)];
  const text = `${describe(changed)}: still changed after the delete`;
  return changed.length > 0 ? [{ level: 'note', subject: 'aftermath', text }] : [];
}

function describe(rows: TableRow[]): string {
  const columnsOf = (row: TableRow) => changedData(row).map(({ name }) => name);
  const named = rows.map((row) => `${nameRow(row)} (${showSome(columnsOf(row), MOST_NAMED)})`);
  return showSome(named, MOST_NAMED);
}

/** Each row from its first state to its last. */
function inSum(changes: TableRow[]): TableRow[] {
  const byName = new Map<string, TableRow>();
  for (const row of changes.filter(({ table }) => table.key.length > 0))
    byName.set(nameRow(row), { ...row, before: (byName.get(nameRow(row)) ?? row).before });
  return [...byName.values()];
}
