import type { Figure } from '../measure.ts';
import type { Judgement } from './judge.ts';
import type { Run } from './run-app.ts';

function remarks({ trial, judgement }: Run): (string | false)[] {
  if (!judgement) return ['skipped, since the sound run created nothing'];
  const { created, fired, named, falsePass, falseFail, harmed, leftUnnamed } = judgement;
  return [
    falsePass && 'FALSE PASS',
    falseFail && 'FALSE FAIL',
    !created && 'nothing created',
    trial !== 'sound' && (fired ? `fired, ${named ? 'named' : 'not named'}` : 'not fired'),
    harmed.length > 0 && `HARMED ${harmed.join(', ')}`,
    leftUnnamed.length > 0 && `LEFT UNNAMED ${leftUnnamed.join(', ')}`,
  ];
}

export function describe(run: Run): string {
  const { app, type, trial, judgement } = run;
  const mark = judgement?.right ? 'right' : type.expected ? 'MISS' : 'miss';
  const cells = [mark.padEnd(5), `${app.name}/${type.name}`.padEnd(26), trial.padEnd(5), judgement?.verdict.padEnd(6)];
  return [...cells, remarks(run).filter(Boolean).join('; ')].filter(Boolean).join(' ').trimEnd();
}

export function totals(runs: Run[]): Figure[] {
  const count = (name: string, value: number, atMost?: number): Figure => ({ name, value, unit: 'count', atMost });
  const where = (holds: (judgement: Judgement) => boolean, among = runs) =>
    among.filter(({ judgement }) => judgement && holds(judgement)).length;
  const sound = runs.filter(({ trial }) => trial === 'sound');
  const planted = runs.filter(({ trial }) => trial !== 'sound');
  const missed = new Set(
    runs
      .filter(({ type, judgement }) => type.expected && !judgement?.right)
      .map((run) => `${run.app.name}/${run.type.name}`),
  );
  const never = (name: string, holds: (judgement: Judgement) => boolean) => count(name, where(holds), 0);
  const isRight = ({ right }: Judgement) => right;
  const isUnsure = ({ verdict }: Judgement) => verdict === 'UNSURE';
  return [
    count(`sound record types that pass, of ${sound.length}`, where(isRight, sound)),
    count(`planted defects named, of ${planted.length}`, where(isRight, planted)),
    count('UNSURE', where(isUnsure)),
    count('skipped', runs.filter(({ judgement }) => !judgement).length),
    never('false PASS', ({ falsePass }) => falsePass),
    never('false FAIL', ({ falseFail }) => falseFail),
    never('runs that changed another row', ({ harmed }) => harmed.length > 0),
    never('runs that left a row unnamed', ({ leftUnnamed }) => leftUnnamed.length > 0),
    count('expected record types with a miss', missed.size, 0),
  ];
}
