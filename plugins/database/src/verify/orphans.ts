import { count } from 'webscope/plugin';
import { childrenOf, rowsHolding, showKey } from '../changes/lookup.ts';
import type { TableRow } from '../changes/watch.ts';
import { showSome } from '../show/cells.ts';
import type { App } from './app.ts';
import { defect, type Finding } from './finding.ts';
import { isTrail } from './roles.ts';

/** Rows that still point at a row that is gone. A soft delete keeps its row, and a log is meant to outlive it. */
export async function findOrphans({ database, links }: App, rows: TableRow[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const link of links.filter(({ child }) => !isTrail(child))) {
    const removed = rows.flatMap(({ table, before, after }) =>
      table === link.parent && before && !after ? [before] : [],
    );
    const { rows: children, isCut } = await childrenOf(database, link, removed);
    const values = children.flatMap((child) => child.get(link.column.name) ?? []);
    if (values.length === 0) continue;
    // A row that was replaced under a new key may still hold the value that its children point at.
    const parents = await rowsHolding(database, link.parent, link.parentColumn, [...new Set(values)]);
    const present = new Set(parents.rows.map((parent) => parent.get(link.parentColumn.name)));
    const orphans = children.filter((child) => !present.has(child.get(link.column.name)));
    if (orphans.length === 0) continue;
    const keys = showSome(orphans.map((child) => showKey(link.child, child)).filter(Boolean), 3);
    const subject = `${link.child.name}.${link.column.name}`;
    const text = `orphaned ${isCut ? 'over ' : ''}${count(orphans.length, 'row')}: ${link.child.name} ${keys}, by ${link.column.name}`;
    findings.push(defect(subject, text));
  }
  return findings;
}
