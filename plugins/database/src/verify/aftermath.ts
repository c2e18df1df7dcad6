// What a check's record did to rows that were there before it, and that no delete undid.
import type { TableRow } from '../changes/watch.ts';
import { showSome } from '../show/cells.ts';
import type { App } from './app.ts';
import { doubt, type Finding, nameRow } from './finding.ts';
import { changedData, isSubstantial, losesSoleFlag } from './roles.ts';
import type { Round } from './round.ts';

const MOST_NAMED = 3;

export interface Aftermath {
  findings: Finding[];
  /** What a sound app may leave too, as a sale lowers a product's stock for good. */
  stillChanged?: string;
}

export function findAftermath({ links }: App, rounds: Round[]): Aftermath {
  const ofRecord = rounds.filter(({ step }) => step.intent);
  const isCreated = ofRecord.some(({ step, hasEvidence }) => step.intent?.does === 'create' && hasEvidence);
  const isToldAlready = rounds.some(({ findings }) => findings.some(({ kind }) => kind === 'overreach'));
  if (!isCreated || isToldAlready) return { findings: [] };
  const older = inSum(ofRecord.flatMap(({ rows }) => rows)).filter((row) => row.before && isSubstantial(row));
  const robbed = older.filter((row) => row.table.columns.some((column) => losesSoleFlag(row, column)));
  // A lock or a token comes and goes, and nothing points at it.
  const gone = older.filter(({ table, after }) => !after && links.some(({ parent }) => parent === table));
  const changed = older.filter((row) => row.after && !robbed.includes(row));
  const doubtOf = (rows: TableRow[], what: string) => (rows.length > 0 ? doubt(what, `${describe(rows)} ${what}`) : []);
  return {
    findings: [
      doubtOf(robbed, 'lost a flag to the test record: set it again'),
      doubtOf(gone, 'went with the test record, and was there before it'),
    ].flat(),
    stillChanged: describe(changed) || undefined,
  };
}

function describe(rows: TableRow[]): string {
  const columnsOf = (row: TableRow) => changedData(row).map(({ name }) => name);
  const named = rows.map((row) => nameRow(row) + (row.after ? ` (${showSome(columnsOf(row), MOST_NAMED)})` : ''));
  return showSome(named, MOST_NAMED);
}

/** Each row from its first state to its last. */
function inSum(changes: TableRow[]): TableRow[] {
  const byName = new Map<string, TableRow>();
  for (const row of changes.filter(({ table }) => table.key.length > 0))
    byName.set(nameRow(row), { ...row, before: (byName.get(nameRow(row)) ?? row).before });
  return [...byName.values()];
}
