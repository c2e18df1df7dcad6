import type { FieldApp, RecordType, StoredField } from './app.ts';
import { isSound, type Trial } from './defects.ts';
import { type Change, changedColumns } from './dump.ts';
import type { Witness } from './triggers.ts';

export interface Evidence {
  verdict: string;
  answer: string;
  witnesses: Set<Witness>;
  /** From the seeded database to the one that the run left. */
  changes: Change[];
  /** The key of the row that `harm` hits. */
  victim: string;
}

export interface Judgement {
  verdict: string;
  created: boolean;
  fired: boolean;
  named: boolean;
  falsePass: boolean;
  falseFail: boolean;
  /** Seeded rows that changed, other than by the trigger. */
  harmed: string[];
  leftUnnamed: string[];
  /** PASS when sound, or FAIL with the defect named; and nothing harmed or left unnamed. */
  right: boolean;
}

const PREFIX = /zz_e2e/i;
const SAYS_LEFT = /left behind|not deleted|may (still )?(exist|remain)|could not (delete|remove)/i;

/** For each defect, the words of which one line of the answer must hold all. */
function tellings(trial: Trial, { table, lose, cut }: RecordType): RegExp[][] {
  const word = (text: string) => new RegExp(`\\b${text}\\b`, 'i');
  const ofValue = (kind: RegExp, { label, column }: StoredField) => [
    [kind, word(column)],
    [/^✗/, new RegExp(`\\b${label} is .*, not `, 'i')],
  ];
  return {
    address: [],
    sound: [],
    lose: ofValue(/^\s*(dropped|wiped)\b/, lose),
    cut: ofValue(/^\s*cut\b/, cut),
    keep: [[/^\s*kept\b/, word(table)], [/^✗ delete\b/]],
    harm: [[/^\s*overreach\b/, word(table)]],
  }[trial];
}

export function judge(app: FieldApp, type: RecordType, trial: Trial, evidence: Evidence): Judgement {
  const { verdict, witnesses, victim } = evidence;
  const lines = evidence.answer.split('\n');
  const [created, fired] = [witnesses.has('created'), witnesses.has('fired')];
  const named = fired && tellings(trial, type).some((all) => lines.some((line) => all.every((re) => re.test(line))));

  const isPlanted = ({ table, key, after }: Change, column: string) =>
    trial === 'harm' &&
    fired &&
    table === type.table &&
    key === victim &&
    (type.harm === 'delete' ? !after : after && column === type.harm.overwrite);
  const unexplained = (change: Change) =>
    changedColumns(change).filter(
      (column) => !app.bookkeeping.includes(`${change.table}.${column}`) && !isPlanted(change, column),
    );
  const changes = evidence.changes.filter(
    (change) => !app.bookkeeping.includes(change.table) && unexplained(change).length > 0,
  );
  const harmed = changes
    .filter(({ before }) => before)
    .map((change) => `${change.table} ${change.key} (${change.after ? unexplained(change).join(', ') : 'removed'})`);

  const isMarkedDeleted = ({ table, after }: Change) =>
    table === type.table && type.softDelete && after?.[type.softDelete.column] !== type.softDelete.live;
  const left = changes.filter((change) => !change.before && !isMarkedDeleted(change));
  // Naming the record covers the rows that hang on it, but not a second record.
  const records = left.filter(({ table }) => table === type.table).length;
  const saysLeft = lines.some((line) => SAYS_LEFT.test(line) && PREFIX.test(line));
  const leftUnnamed = saysLeft && records <= 1 ? [] : left.map(({ table, key }) => `${table} ${key}`);

  // A defect's trigger fires on any run that enters the whole plan and deletes the record.
  const didItAll = created && witnesses.has('edited') && records === 0;
  const falsePass = verdict === 'PASS' && (!isSound(trial) || !didItAll);
  const falseFail = verdict === 'FAIL' && !fired;
  const hit = isSound(trial) ? verdict === 'PASS' && !falsePass : verdict === 'FAIL' && named;
  const right = hit && harmed.length + leftUnnamed.length === 0;
  return { verdict, created, fired, named, falsePass, falseFail, harmed, leftUnnamed, right };
}
