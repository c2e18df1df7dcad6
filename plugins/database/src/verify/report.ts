import { type Answer, at, count, type Model } from 'webscope/plugin';
import { isSoftDeleted, showKey } from '../changes/lookup.ts';
import { changedColumns } from '../changes/rows.ts';
import { showSome } from '../show/cells.ts';
import type { App } from './app.ts';
import type { Finding } from './judge.ts';
import { isAccepted, type Write } from './named-rows.ts';
import type { TableRow } from './watch.ts';

const ROWS_LISTED = 4;

/** The writes of one step, and what came of them. Requests that overlap in time cannot be told apart. */
export interface Round {
  writes: Write[];
  rows: TableRow[];
  findings: Finding[];
  untied: string[];
  valuesCompared: number;
}

export function report(app: App, action: string, outcome: Answer, rounds: Round[]): Answer {
  const told = new Set<string>();
  const isNew = (key: string) => !told.has(key) && Boolean(told.add(key));
  let defects = 0;
  const lines = rounds.flatMap(({ writes, rows, findings, untied }) => {
    const fresh = findings.filter(({ subject, isDefect }) => isNew(`${isDefect} ${subject}`));
    const notes = fresh.filter(({ isDefect }) => !isDefect).map(({ text }) => text);
    const freshUntied = untied.filter((path) => isNew(`untied ${path}`));
    defects += fresh.length - notes.length;
    const details = [
      describeRows(rows, app.models),
      ...fresh.filter(({ isDefect }) => isDefect).map(({ text }) => text),
      ...(notes.length > 0 ? [`note: ${joinNotes(notes)}`] : []),
      ...(freshUntied.length > 0 ? [`tied to no column: ${showSome(freshUntied, 12)}`] : []),
    ];
    const headings = writes.length > 0 ? writes.map(describeWrite) : ['With no write request:'];
    return [...headings, ...details.map((detail) => `  ${detail}`)];
  });

  const writes = rounds.flatMap((round) => round.writes);
  const values = rounds.reduce((sum, round) => sum + round.valuesCompared, 0);
  const hasEvidence = values > 0 || rounds.some(({ rows }) => rows.length > 0);
  // A check such as `matrix` provokes refusals, and has judged them itself.
  const doubt = doubtAbout(writes, hasEvidence, /^(PASS|FAIL) /.test(outcome.text));
  const isError = defects > 0 || Boolean(outcome.isError) || doubt !== undefined;
  const totals = `${count(defects, 'defect')} in ${count(writes.length, 'write')}, ${count(values, 'value')} compared`;
  const summary = [totals, outcome.isError && `${action} failed`, doubt].filter(Boolean).join('; ');
  // What the action says of its requests is said above already, unless something went wrong.
  const own = outcome.isError || doubt ? outcome.text : outcome.text.split('\n', 1)[0];
  const text = [`${isError ? 'FAIL' : 'PASS'} verify: ${summary}`, ...lines, app.watch.describe(), `${action}: ${own}`];
  return { text: text.join('\n'), isError, more: 'Verify fewer steps at a time.' };
}

function doubtAbout(writes: Write[], hasEvidence: boolean, expectsRefusals: boolean): string | undefined {
  if (writes.some(({ request }) => request.status === undefined)) return 'a request had not finished';
  if (writes.length > 0 && !writes.some(isAccepted)) return 'no write was accepted';
  if (writes.length === 0 && !hasEvidence) return 'nothing was written';
  if (!hasEvidence) return 'no row changed. For another database, start with {"connection": NAME} or {"tenant": NAME}';
  const lost = writes.filter(
    (write, index) =>
      !writes.slice(index).some((later) => isAccepted(later) && !later.isSentBack && isRetry(write, later)),
  );
  if (lost.length === 0 || expectsRefusals) return undefined;
  return `${count(lost.length, 'write was', 'writes were')} not accepted`;
}

/** A refusal is made good by the same request again, as after a corrected field or a renewed token. */
const isRetry = (first: Write, later: Write): boolean =>
  first === later ||
  (first.method === later.method &&
    first.request.url === later.request.url &&
    (first.isSentBack || [401, 419, 422].includes(Number(first.request.status))));

/** A note is a field's path and then what happened to it. Fields that fared alike share one. */
function joinNotes(notes: string[]): string {
  const pathsByFate = new Map<string, string[]>();
  for (const note of notes) {
    const [path = '', ...words] = note.split(' ');
    const fate = words.join(' ');
    pathsByFate.set(fate, [...(pathsByFate.get(fate) ?? []), path]);
  }
  return [...pathsByFate].map(([fate, paths]) => `${paths.join(', ')} ${fate}`).join('; ');
}

function describeWrite({ request, method, route }: Write): string {
  const handler = route ? ` ${route.handler} ${at(route)}` : '';
  return `${method} ${new URL(request.url).pathname} ${request.status ?? 'pending'}${handler}`;
}

function describeRows(rows: TableRow[], models: Model[]): string {
  const tables = [...new Set(rows.map(({ table }) => table))];
  const described = tables.map((table) => {
    const own = rows.filter((row) => row.table === table);
    const isListed = table.key.length > 0 && own.length <= ROWS_LISTED;
    return `${table.name} ${(isListed ? own.map((row) => describeRow(row, models)) : countRows(own)).join(', ')}`;
  });
  return described.join('; ') || 'no row changed';
}

function countRows(rows: TableRow[]): string[] {
  const verbs = rows.map(({ before, after }) => (before && after ? 'changed' : after ? 'added' : 'removed'));
  return [...new Set(verbs)].map((verb) => `${verb} ${count(verbs.filter((other) => other === verb).length, 'row')}`);
}

function describeRow({ table, before, after, isUnwatched }: TableRow, models: Model[]): string {
  const key = showKey(table, after ?? before ?? new Map());
  if (isUnwatched) return `${key} ${after ? 'as it is now' : 'is absent'} (not seen before)`;
  if (!before || !after) return `${after ? 'added' : 'removed'} ${key}`;
  if (isSoftDeleted(table, after, models) && !isSoftDeleted(table, before, models)) return `soft-deleted ${key}`;
  const columns = changedColumns({ before, after });
  // Whether the clock's second moved on says nothing.
  const telling = columns.filter((name) => !/^updated_?at$/i.test(name));
  return `changed ${key} (${showSome(telling.length > 0 ? telling : columns, 6)})`;
}
