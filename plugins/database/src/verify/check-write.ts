import type { Rule } from 'webscope/plugin';
import type { LiveTable } from '../catalog/catalog.ts';
import { showKey } from '../changes/lookup.ts';
import { fold } from '../names.ts';
import type { App } from './app.ts';
import { type Finding, judge } from './judge.ts';
import { namedRow, otherChildren, readAddress, type Write } from './named-rows.ts';
import { isEmpty, readRecords, type SentRecord, withoutIndexes } from './sent.ts';
import { ruleFor, tieRecords } from './tie.ts';
import type { TableRow } from './watch.ts';

const MOST_RECORDS = 200;
const MARKS_REMOVAL = /^_?(destroy|delete|deleted|remove)$/i;

export interface CheckedWrite {
  findings: Finding[];
  /** The paths of what was sent and could be tied to no column. */
  untied: string[];
  valuesCompared: number;
  /** The row that the request names, when it is not among the changed ones. */
  named?: TableRow;
  /** It was answered with a redirect, and the table that it is about took nothing. */
  isSentBack?: boolean;
}

/** Follows each value that an accepted request sent to the column that should hold it. */
export async function checkWrite(app: App, write: Write, changed: TableRow[]): Promise<CheckedWrite> {
  const { request, route } = write;
  const named = await namedRow(app, write, changed);
  const own = [...changed, ...(named ? [named] : [])].filter(({ after }) => after);
  if (write.method === 'DELETE') return { findings: survivor(named, changed), untied: [], valuesCompared: 0, named };

  const sent = readRecords(request.sent, {
    ignored: app.normal.fields,
    asValue: (name, value, siblings) => {
      const has = (wanted: string) =>
        own.some(({ table }) => table.columns.some((column) => fold(column.name) === fold(wanted)));
      if (has(name)) return value;
      return has(`${name}_id`) && !(`${name}_id` in siblings) ? value.id : undefined;
    },
  });
  const records = sent.slice(0, MOST_RECORDS).filter((record) => !isRemoval(record));
  const nestedNames = new Set(
    records.flatMap(({ path, fields }) => (path ? fields.map(({ name }) => fold(name)) : [])),
  );
  const rows = [...own, ...(await otherChildren(app, own, nestedNames))];
  const rules = app.rules.filter(({ handlers }) =>
    handlers.some(({ file, line }) => file === route?.file && line === route.line),
  );
  const expectedTable = (record: SentRecord) => tableFor(app, write, record, rules, own);
  const { ties, untied, homeless } = tieRecords(records, rows, { rules, expectedTable });

  const findings = ties.flatMap((tie) => judge(app, rules, tie) ?? []);
  const unplaced = untied.map(({ path }) => path);
  // A redirect that changed nothing is how a form is sent back with its errors.
  const wasTaken = changed.length > 0 || Number(request.status) < 300;
  for (const record of homeless) {
    const table = expectedTable(record);
    if (table && wasTaken && !app.watch.isPartial(table)) {
      const text = `dropped ${record.path || 'every field'}: no row of ${table.name} holds it`;
      findings.push({ subject: table.name, isDefect: true, text });
    } else if (record.path) unplaced.push(`${record.path}.*`);
    else unplaced.push(...record.fields.filter(({ value }) => !isEmpty(value)).map(({ path }) => path));
  }
  if (sent.length > MOST_RECORDS) unplaced.push(`all after the first ${MOST_RECORDS} records`);
  if (typeof request.sent === 'string') unplaced.push('a body that is neither JSON nor a form');
  const isSentBack = !wasTaken && homeless.some(expectedTable);
  return {
    findings,
    untied: [...new Set(unplaced.map(withoutIndexes))],
    valuesCompared: ties.length,
    named,
    isSentBack,
  };
}

/** A delete that names a row may only unlink it, but then some other row goes or changes. */
function survivor(named: TableRow | undefined, changed: TableRow[]): Finding[] {
  if (!named?.after || named.isUnwatched || changed.some(({ before }) => before)) return [];
  const row = `${named.table.name} ${showKey(named.table, named.after)}`;
  return [{ subject: row, isDefect: true, text: `kept ${row}: the delete left it as it was` }];
}

const isRemoval = ({ path, fields }: SentRecord): boolean =>
  path !== '' && fields.some(({ name, value }) => MARKS_REMOVAL.test(name) && /^(true|1|on)$/.test(String(value)));

/** By the rules, else by the URL for the body itself and by the name of the list for a child. It must fit the fields. */
function tableFor(app: App, write: Write, record: SentRecord, rules: Rule[], rows: TableRow[]): LiveTable | undefined {
  const ruled = record.fields.map((field) => ruleFor(rules, field)?.table).find(Boolean);
  const byRule = app.watch.tables.find(({ appName }) => appName === ruled);
  if (byRule) return byRule;
  const list = /([^.]+)\.\d+$/.exec(record.path)?.[1];
  const table = list
    ? app.links.find(
        ({ child, parent }) => fold(child.appName).endsWith(fold(list)) && rows.some((row) => row.table === parent),
      )?.child
    : record.path === '' && readAddress(app, write)?.table;
  if (!table) return undefined;
  const fitting = record.fields.filter(({ name }) => table.columns.some((column) => fold(column.name) === fold(name)));
  return fitting.length * 2 >= record.fields.length ? table : undefined;
}
