// `verify crud` on one list, recorded as a flow.
import type { StepHooks } from '../../api/actions.ts';
import type { Answer, Verdict } from '../../api/answers.ts';
import type { Flow } from '../../host/flow-files/format.ts';
import { attempt } from '../actions/basic/steps.ts';
import type { Driver } from '../actions/driver.ts';
import { tracerOf } from '../actions/tracing.ts';
import { faultsFoundIn } from '../checks/findings.ts';
import { recorderOf } from '../flows/recorder.ts';
import { Recording } from '../flows/recording.ts';
import { pictureOf } from './picture.ts';
import type { Swept } from './result.ts';

export type Checked = Pick<
  Swept,
  'verdict' | 'lines' | 'answer' | 'trace' | 'access' | 'picture' | 'softDeleted' | 'stillChanged'
> & {
  recorded?: Flow;
};

/** `call` is `crud` with its arguments, inside `verify` if there is a database. */
export async function checkList(driver: Driver, call: [string, ...unknown[]]): Promise<Checked> {
  const { host } = driver.call;
  const recorder = host.service(recorderOf);
  const recording = new Recording('sweep', undefined, host);
  const witness = new Witness(driver);
  const [action, ...args] = (await tracerOf(driver.call)) && host.actions.has('trace') ? ['trace', ...call] : call;
  recorder.recording = recording;
  const whole = await driver
    .wrapped({ hooks: witness }, () => attempt(driver, action, args))
    .finally(() => (recorder.recording = undefined));
  const { text, verdict = 'UNSURE' } = witness.answer ?? whole;
  const softDeleted = [...text.matchAll(/(\S+) soft-deleted (#[^\s,;]+)/g)].map(([, table, key]) => `${table} ${key}`);
  const stillChanged = /; still changed after the delete: (.+)/.exec(text)?.[1];
  const checked = { verdict, answer: text, stillChanged, ...(softDeleted.length > 0 && { softDeleted }) };
  if (verdict === 'PASS') return { ...checked, lines: [], recorded: recording.toFlow(driver.tabs.scope) };
  const trace = action === 'trace' && whole.text.startsWith(text) ? whole.text.slice(text.length).trim() : undefined;
  return { ...checked, lines: faultsIn(text, verdict), trace, picture: witness.picture };
}

/** Adds `access` to a list that has passed. */
export async function checkAccess(driver: Driver, passed: Checked, target: object): Promise<Checked> {
  const { text, verdict = 'UNSURE' } = await attempt(driver, 'access', [target]);
  return {
    ...passed,
    verdict,
    lines: verdict === 'PASS' ? [] : faultsIn(text, verdict).map((line) => `access: ${line}`),
    answer: `${passed.answer}\n${text}`,
    softDeleted: passed.softDeleted?.concat(/^test records: (.*)/m.exec(text)?.[1] ?? []),
    access: /^.*?; (.* can .*)/.exec(text)?.[1],
  };
}

/** Takes a picture as the first fault is found, before the check goes on and cleans up. */
class Witness implements StepHooks {
  answer?: Answer;
  picture?: string;
  readonly #faultsBefore: number;
  #hasLooked = false;

  constructor(private readonly driver: Driver) {
    this.#faultsBefore = faultsFoundIn(driver.call);
  }

  beforeStep = async (): Promise<void> => {
    if (faultsFoundIn(this.driver.call) > this.#faultsBefore) await this.#look();
  };

  aroundScreen = async (_address: string, check: () => Promise<Answer>): Promise<Answer> => {
    this.answer = await check();
    if (this.answer.isError) await this.#look();
    return this.answer;
  };

  async #look(): Promise<void> {
    if (this.#hasLooked || this.driver.call.isStopping) return;
    this.#hasLooked = true;
    this.picture = await pictureOf(this.driver);
  }
}

/** The lines of an answer that say what is wrong: `verify`'s, each with its request, and then the check's own. */
function faultsIn(answer: string, verdict: Verdict): string[] {
  const lines = answer.split('\n');
  const ofVerify = lines.flatMap((line, at) => {
    // Under a request, the first line lists the rows that changed.
    const isFinding = /^ {2}(?!note:|meanwhile|not compared)/.test(line) && lines[at - 1]?.startsWith('  ');
    const request = lines.slice(0, at).findLast((above) => !above.startsWith(' '));
    return isFinding ? `${line.trim()} (${request?.replace(/:$/, '')})` : [];
  });
  const marked = (mark: string) =>
    lines.filter((line) => line.startsWith(mark) && !line.includes('left behind:')).map((line) => line.slice(2));
  const findings = [...(/^\w+ verify/.test(answer) ? ofVerify : []), ...marked('✗ ')];
  // Short of a defect, what matters most is the hint.
  const faults = verdict === 'FAIL' ? [...findings, ...marked('? ')] : [...marked('? '), ...findings];
  return faults.length > 0
    ? faults
    : [
        lines
          .slice(0, 2)
          .join(' ')
          .replace(/^(FAIL|UNSURE) /, ''),
      ];
}
