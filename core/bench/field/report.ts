import type { Figure } from '../measure.ts';
import { isSound } from './defects.ts';
import type { Judgement } from './judge.ts';
import type { Run } from './run-app.ts';

function remarks({ trial, judgement }: Run): (string | false)[] {
  if (!judgement) return ['skipped, since the sound run created nothing'];
  const { created, fired, named, falsePass, falseFail, harmed, leftUnnamed } = judgement;
  return [
    falsePass && 'FALSE PASS',
    falseFail && 'FALSE FAIL',
    !created && 'nothing created',
    !isSound(trial) && (fired ? `fired, ${named ? 'named' : 'not named'}` : 'not fired'),
    harmed.length > 0 && `HARMED ${harmed.join(', ')}`,
    leftUnnamed.length > 0 && `LEFT UNNAMED ${leftUnnamed.join(', ')}`,
  ];
}

export function describe(run: Run): string {
  const { app, type, trial, judgement } = run;
  const mark = judgement?.right ? 'right' : 'MISS';
  const cells = [mark.padEnd(5), `${app.name}/${type.name}`.padEnd(26), trial.padEnd(7), judgement?.verdict.padEnd(6)];
  return [...cells, remarks(run).filter(Boolean).join('; ')].filter(Boolean).join(' ').trimEnd();
}

export function totals(runs: Run[]): Figure[] {
  const count = (name: string, value: number, atMost?: number): Figure => ({ name, value, unit: 'count', atMost });
  const where = (holds: (judgement: Judgement) => boolean, among = runs) =>
    among.filter(({ judgement }) => judgement && holds(judgement)).length;
  const sound = runs.filter(({ trial }) => trial === 'sound');
  const bare = runs.filter(({ trial }) => trial === 'address');
  const planted = runs.filter(({ trial }) => !isSound(trial));
  const never = (name: string, holds: (judgement: Judgement) => boolean) => count(name, where(holds), 0);
  const misses = (among: Run[]) => among.length - where(({ right }) => right, among);
  const isUnsure = ({ verdict }: Judgement) => verdict === 'UNSURE';
  return [
    count(
      `record types that miss from the address alone, of ${bare.length}`,
      misses(bare),
      Math.floor(bare.length / 10),
    ),
    count(`record types that miss with hints, of ${sound.length}`, misses(sound), 0),
    count(`planted defects not named, of ${planted.length}`, misses(planted), 0),
    count('UNSURE', where(isUnsure)),
    count('skipped', runs.filter(({ judgement }) => !judgement).length),
    never('false PASS', ({ falsePass }) => falsePass),
    never('false FAIL', ({ falseFail }) => falseFail),
    never('runs that changed another row', ({ harmed }) => harmed.length > 0),
    never('runs that left a row unnamed', ({ leftUnnamed }) => leftUnnamed.length > 0),
  ];
}
