// `verify crud` on one list, recorded as a flow.
import type { StepHooks } from '../../api/actions.ts';
import type { Answer } from '../../api/answers.ts';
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
  'verdict' | 'lines' | 'answer' | 'trace' | 'access' | 'picture' | 'softDeleted' | 'stillChanged' | 'unfilled'
> & {
  recorded?: Flow;
};

/** `call` is `crud` with its arguments, inside `verify` if there is a database. */
export async function checkList(driver: Driver, call: [string, ...unknown[]]): Promise<Checked> {
  const { host } = driver.call;
  const recorder = host.service(recorderOf);
  const recording = new Recording('sweep', undefined, host);
  const camera = new FaultCamera(driver);
  const [action, ...args] = (await tracerOf(driver.call)) && host.actions.has('trace') ? ['trace', ...call] : call;
  recorder.recording = recording;
  const whole = await driver
    .wrapped({ hooks: camera }, () => attempt(driver, action, args))
    .finally(() => (recorder.recording = undefined));
  const answer = camera.answer ?? whole;
  const { text, verdict = 'UNSURE', digest } = answer;
  const { softDeleted, stillChanged, unfilled } = digest ?? {};
  const checked = { verdict, answer: text, softDeleted, stillChanged, unfilled };
  if (verdict === 'PASS') return { ...checked, lines: [], recorded: recording.toFlow(driver.tabs.scope) };
  const trace = action === 'trace' && whole.text.startsWith(text) ? whole.text.slice(text.length).trim() : undefined;
  return { ...checked, lines: faultsOf(answer), trace, picture: camera.picture };
}

/** Adds `access` to a list that has passed. */
export async function checkAccess(driver: Driver, passed: Checked, target: object): Promise<Checked> {
  const answer = await attempt(driver, 'access', [target]);
  const { text, verdict = 'UNSURE', digest } = answer;
  return {
    ...passed,
    verdict,
    lines: verdict === 'PASS' ? [] : faultsOf(answer).map((line) => `access: ${line}`),
    answer: `${passed.answer}\n${text}`,
    softDeleted: passed.softDeleted?.concat(digest?.softDeleted ?? []),
    access: digest?.access,
  };
}

/** Takes a picture as the first fault is found, before the check goes on and cleans up. */
class FaultCamera implements StepHooks {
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

/** A check that did not get started has only its first lines to say why. */
function faultsOf({ text, verdict = 'UNSURE', digest }: Answer): string[] {
  return digest?.faults.length ? digest.faults : [text.replace(`${verdict} `, '').split('\n', 2).join(' ')];
}
