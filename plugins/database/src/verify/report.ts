import { win32 } from 'node:path';
import { type Answer, at, conclude, count, MASK, type Model, worstOf } from 'webscope/plugin';
import { isSoftDeleted, showKey } from '../changes/lookup.ts';
import { changedColumns } from '../changes/rows.ts';
import type { TableRow } from '../changes/watch.ts';
import { fold } from '../names.ts';
import { showSome } from '../show/cells.ts';
import { isAccepted, type Write } from './address.ts';
import type { App } from './app.ts';
import { ELSEWHERE } from './check-write.ts';
import { doubt, type Finding, nameRow } from './finding.ts';
import { isStamp, isSubstantial, isTrail } from './roles.ts';
import type { Round } from './round.ts';

const ROWS_LISTED = 4;

export interface Inspected {
  action: string;
  outcome: Answer;
  rounds: Round[];
  shown: string[];
  /** The older rows that a check has changed for good. */
  stillChanged?: string;
  /** The address, when these are the rounds of one screen of a check. */
  screen?: string;
  /** Some steps were on such screens, which have reports of their own in the outcome. */
  hasScreens?: boolean;
}

export function report(app: App, inspected: Inspected): Answer {
  const { action, outcome, rounds, screen, hasScreens, stillChanged } = inspected;
  const told: Finding[] = [];
  const isNew = (finding: Finding) =>
    !told.some(({ level, subject }) => level === finding.level && subject === finding.subject) && told.push(finding);
  const faults: string[] = [];
  let listed = 0;
  const lines = rounds.flatMap((round) => {
    const findings = settledFindings(round, inspected).filter(isNew);
    const { writes, rows, step, hasEvidence } = round;
    // A check's page may call the server to open a dialog or to search, and that may fill a cache.
    const isIdle = findings.length === 0 && rows.every(({ table }) => isTrail(table));
    if ((step.byCheck || (screen && writes.length === 0)) && !hasEvidence && isIdle && step.intent?.does !== 'trial')
      return [];
    listed += writes.length;
    const notes = findings.filter(({ level }) => level === 'note').map(({ text }) => text);
    const wrongs = findings.filter(({ level }) => level !== 'note').map(({ text }) => text);
    const details = [
      describeRows(rows, app.models, round.lines),
      ...describeTraced(round, app.models),
      ...wrongs,
      ...(notes.length > 0 ? [`note: ${joinNotes(notes)}`] : []),
    ];
    const headings = writes.length > 0 ? writes.map(describeWrite) : ['With no write request:'];
    const heading = [headings.at(-1)?.replace(/:$/, ''), round.tracedAt && at(round.tracedAt)]
      .filter(Boolean)
      .join(' ');
    faults.push(...wrongs.map((text) => `${text} (${heading})`));
    return [...headings, ...details.map((detail) => `  ${detail}`)];
  });

  const defects = told.filter(({ level }) => level === 'defect').length;
  const doubts = told.filter(({ level }) => level === 'doubt').length;
  const lack =
    defects + doubts > 0 || hasScreens || rounds.some(({ hasEvidence }) => hasEvidence)
      ? undefined
      : whyNoEvidence(rounds);
  const theirs = outcome.verdict ?? (outcome.isError ? 'UNSURE' : 'PASS');
  const verdict = worstOf([defects > 0 ? 'FAIL' : doubts > 0 || lack ? 'UNSURE' : 'PASS', theirs]);

  const values = rounds.reduce((sum, round) => sum + round.valuesCompared, 0);
  const counted = `${count(defects, 'defect')}${doubts > 0 ? ` and ${count(doubts, 'doubt')}` : ''}`;
  const totals = `${counted} in ${count(listed, 'write')}, ${count(values, 'value')} compared`;
  const lasting = stillChanged && `still changed at the end: ${stillChanged}`;
  const summary = [totals, theirs !== 'PASS' && `${action} did not pass`, lack, lasting].filter(Boolean).join('; ');
  // What the action says of its requests is said above already, unless something went wrong.
  const own = theirs !== 'PASS' || verdict === 'UNSURE' || hasScreens ? outcome.text : outcome.text.split('\n', 1)[0];
  const text = [
    `verify${screen ? ` ${screen}` : ''}: ${summary}`,
    ...lines,
    app.watch.describe(),
    `${action}: ${own}`,
  ].join('\n');
  const ofAction = outcome.digest?.faults ?? [];
  const marked = rounds.flatMap(({ rows }) => rows.filter((row) => becomesSoftDeleted(row, app.models))).map(nameRow);
  const digest = {
    // Short of a defect, what matters most is the action's hint.
    faults: verdict === 'FAIL' ? [...faults, ...ofAction] : [...ofAction, ...faults],
    softDeleted: marked.length > 0 ? marked : undefined,
    stillChanged,
    unfilled: outcome.digest?.unfilled,
  };
  return { ...conclude(verdict, text), more: 'Verify fewer steps at a time.', digest };
}

/** A round's findings in the light of what came after it. */
function settledFindings(round: Round, { rounds, shown, outcome }: Inspected): Finding[] {
  const isShown = (label: string) => shown.some((other) => fold(other) === fold(label));
  const findings = round.findings.map((finding): Finding => {
    const { ifShown, subject } = finding;
    return ifShown && isShown(ifShown.label)
      ? { level: 'note', subject, text: `${ifShown.label}: ${ifShown.note}` }
      : finding;
  });
  const { miss, aims, step, isProvisional } = round;
  const later = rounds.slice(rounds.indexOf(round) + 1).filter((other) => other.aims.some((aim) => aims.includes(aim)));
  if (isProvisional && later.some((other) => other.hasEvidence && !other.isProvisional))
    return findings.filter(({ kind }) => kind !== 'absent');
  // A check says which of its steps are saves. Of the steps of one save or delete, the last decides.
  const isMadeGood = step.intent
    ? later.some((other) => other.step.intent?.does === step.intent?.does && (other.hasEvidence || other.miss))
    : step.byCheck || later.some((other) => !other.miss && other.writes.some(isAccepted));
  if (!miss || isMadeGood || round.writes.some(({ request }) => Number(request.status) >= 500)) return findings;
  // The screen has what the database lacks, so this may not be the app's database.
  const isElsewhere =
    step.byCheck && miss.level === 'defect' && miss.subject === 'no row' && outcome.verdict === 'PASS';
  return [...findings, isElsewhere ? doubt(miss.subject, `no row holds the values. ${ELSEWHERE}`) : miss];
}

function whyNoEvidence(rounds: Round[]): string {
  if (rounds.some(({ rows }) => rows.some(isSubstantial))) return "no changed row is known to be the record's";
  return rounds.some(({ writes }) => writes.length > 0)
    ? `no record's row changed. ${ELSEWHERE}`
    : 'nothing was written';
}

/** A note is a field's label and then what happened to it. Fields that fared alike share one. */
function joinNotes(notes: string[]): string {
  const labelsByFate = new Map<string, string[]>();
  for (const note of notes) {
    const [label = '', ...words] = note.split(': ');
    const fate = words.join(': ');
    labelsByFate.set(fate, [...(labelsByFate.get(fate) ?? []), label]);
  }
  return [...labelsByFate].map(([fate, labels]) => `${showSome(labels, 8)} ${fate}`).join('; ');
}

function describeWrite({ request, route }: Write): string {
  const handler = route ? ` ${route.handler} ${at(route)}` : '';
  const { meantMethod, url, operation, status = 'pending', errors } = request;
  const outcome = [meantMethod !== 'WS' && String(status), errors.length > 0 && 'with errors'];
  return [meantMethod, pathAndQuery(url), operation, ...outcome].filter(Boolean).join(' ') + handler;
}

/** Some apps route by the query, as in `/?controller=Task&action=save`. A `_method` is told as the method. */
function pathAndQuery(url: string): string {
  const { pathname, search } = new URL(url);
  const query = search.replace(/(?<=[?&])_method=\w+&?/, '').replace(/[?&]$/, '');
  return pathname + query.replaceAll(encodeURIComponent(MASK), MASK).replace(/(?<=.{100}).+/, '…');
}

/** What only the server's traces can tell. */
function describeTraced({ others, elsewhere }: Round, models: Model[]): string[] {
  const writes = elsewhere.map(({ verb, table, connection, database = '', at: place }) =>
    [verb, table, 'in', win32.basename(database), connection && `(connection ${connection})`, place && at(place)]
      .filter(Boolean)
      .join(' '),
  );
  return [
    ...(writes.length > 0 ? [`not compared: ${showSome([...new Set(writes)], 4)}`] : []),
    ...(others.length > 0 ? [`meanwhile, by no traced query: ${describeRows(others, models)}`] : []),
  ];
}

function describeRows(rows: TableRow[], models: Model[], lines?: Round['lines']): string {
  const writersOf = (some: TableRow[]) => {
    const places = [...new Set(some.flatMap((row) => lines?.get(row) ?? []))];
    return places.length > 0 ? ` by ${showSome(places, 3)}` : '';
  };
  const all = [...new Set(rows.map(({ table }) => table))];
  const trails = all.every(isTrail) ? [] : all.filter(isTrail);
  const tables = all.filter((table) => !trails.includes(table));
  const described = tables.map((table) => {
    const own = rows.filter((row) => row.table === table).sort(inReadingOrder);
    const isListed = table.key.length > 0 && own.length <= ROWS_LISTED;
    if (!isListed) return `${table.name} ${countRows(own).join(', ')}${writersOf(own)}`;
    return `${table.name} ${own.map((row) => describeRow(row, models) + writersOf([row])).join(', ')}`;
  });
  if (trails.length > 0)
    described.push(
      `also ${showSome(
        trails.map(({ name }) => name),
        3,
      )}`,
    );
  return described.join('; ') || 'no row changed';
}

/** Added, changed, removed; and each kind by its keys. */
function inReadingOrder(a: TableRow, b: TableRow): number {
  const rank = ({ before, after }: TableRow) => (before ? (after ? 1 : 2) : 0);
  return rank(a) - rank(b) || nameRow(a).localeCompare(nameRow(b), 'en', { numeric: true });
}

function countRows(rows: TableRow[]): string[] {
  const verbs = rows.map(({ before, after }) => (before && after ? 'changed' : after ? 'added' : 'removed'));
  return [...new Set(verbs)].map((verb) => `${verb} ${count(verbs.filter((other) => other === verb).length, 'row')}`);
}

const becomesSoftDeleted = ({ table, before, after }: TableRow, models: Model[]) =>
  before && after && isSoftDeleted(table, after, models) && !isSoftDeleted(table, before, models);

function describeRow(row: TableRow, models: Model[]): string {
  const { table, before, after } = row;
  const key = showKey(table, after ?? before ?? new Map());
  if (!before || !after) return `${after ? 'added' : 'removed'} ${key}`;
  if (becomesSoftDeleted(row, models)) return `soft-deleted ${key}`;
  const columns = changedColumns({ before, after });
  // Whether the clock's second moved on says nothing.
  const telling = columns.filter((name) => !isStamp(name));
  return `changed ${key} (${showSome(telling.length > 0 ? telling : columns, 6)})`;
}
