// An MCP client gives up on a call after about a minute, while a check may take many.
import { setTimeout as delay } from 'node:timers/promises';
import { type Answer, conclude, fail } from '../api/answers.ts';
import type { Call } from '../host/call.ts';
import type { Host } from '../host/host.ts';
import type { Job } from './job.ts';
import { WAITS } from './page/waits.ts';
import { JobQueue } from './queue.ts';

const HOW_TO_GO_ON = 'test result waits for the rest; result ["cancel"] stops it.';

export const attendantOf = (host: Host): Attendant => new Attendant(host);

/** Waits for jobs on behalf of calls, and keeps the answer of one that has outlasted its call until it is asked for. */
export class Attendant {
  readonly #queue = new JobQueue();
  /** Oldest first. */
  #unclaimed: Job[] = [];
  readonly #mentioned = new WeakSet<Job>();

  constructor(private readonly host: Host) {
    host.refuseWhileBusy = () => {
      if (this.#outlasting) throw new Error(notRun(this.#outlasting).text);
    };
  }

  async start(call: Call, job: Job): Promise<Answer> {
    const outlasting = this.#outlasting;
    outlasting?.cancelIfHung();
    if (outlasting && !outlasting.call.isStopping) return notRun(outlasting);
    const answer = this.#attend(call, job, isCheck(job) ? this.#checkMs : this.#callMs);
    void this.#queue.add(job);
    return answer.finally(() => this.#mentionUnclaimed(call, job));
  }

  /** `test result` */
  async result(call: Call, cancels: boolean): Promise<Answer> {
    if (this.#queue.jobs.some((job) => job.call === call)) return fail('result is a call of its own, not a step.');
    const job = (cancels && this.#outlasting) || this.#unclaimed[0];
    if (!job) return fail('Nothing is running, and no answer is waiting.');
    if (cancels) job.stop();
    const answer = await this.#attend(call, job, this.#callMs);
    if (job.outcome && this.#unclaimed.length > 0) call.notes.add('Another answer is waiting: call result again.');
    return answer;
  }

  /** Lets checks delete their records before Chrome goes. */
  async finish(): Promise<void> {
    const { jobs } = this.#queue;
    for (const job of jobs) job.stop();
    await Promise.all(jobs.map(({ answer }) => answer));
    if (this.host.oneShot) return;
    for (const { leftBehind } of jobs) if (leftBehind) console.error(`webscope: ${leftBehind}`);
  }

  close(): void {
    for (const { call } of this.#queue.jobs) call.cancel();
  }

  get #outlasting(): Job | undefined {
    return this.#unclaimed.find(({ outcome }) => !outcome);
  }

  get #checkMs(): number {
    return this.host.settings.manifest.browser.check_ms;
  }

  /** A short `check_ms` is no reason to break off a page load, or to have `result` called in a tight loop. */
  get #callMs(): number {
    return Math.max(this.#checkMs, WAITS.shortestCall);
  }

  /** Gives the job's answer, or what is done so far once the call has lasted `patienceMs`. */
  async #attend(call: Call, job: Job, patienceMs: number): Promise<Answer> {
    const done = new AbortController();
    const { signal } = done;
    job.listeners.add(call);
    if (call.signal.aborted) job.stop();
    call.signal.addEventListener('abort', () => job.stop(), { signal });
    const after = (ms: number) => delay(ms, undefined, { signal });
    const limits = call.isImpatient ? [Promise.all([job.begun, after(patienceMs)]), after(this.#callMs)] : [];
    await Promise.race([job.answer, ...limits]);
    done.abort();
    job.listeners.delete(call);
    const [front = job] = this.#queue.jobs;
    if (!job.hasBegun) job.end(notRun(front));
    if (!job.outcome) return this.#leaveRunning(job);
    // Nobody reads the answer to a cancelled call.
    const isUnheard = call.signal.aborted && job.leftBehind !== undefined;
    this.#unclaimed = [...this.#unclaimed.filter((other) => other !== job), ...(isUnheard ? [job] : [])];
    for (const note of job.call.notes) call.notes.add(note);
    call.incomplete ||= job.call.incomplete;
    return job.outcome;
  }

  #leaveRunning(job: Job): Answer {
    if (!this.#unclaimed.includes(job)) this.#unclaimed.push(job);
    // They were sent for the page as it would be by now.
    if (!job.call.isStopping) for (const waiting of this.#queue.jobs) if (!waiting.hasBegun) waiting.end(notRun(job));
    const lines = job.takeProgress();
    return conclude(
      'UNSURE',
      [`${job.status}. ${HOW_TO_GO_ON}`, ...(lines.length > 0 ? ['so far:', ...lines] : [])].join('\n'),
    );
  }

  #mentionUnclaimed(call: Call, own: Job): void {
    for (const job of this.#unclaimed) {
      if (job === own || !job.outcome || this.#mentioned.has(job)) continue;
      this.#mentioned.add(job);
      call.notes.add(job.leftBehind ?? `The earlier ${job.step.action} has ended: test result gives its answer.`);
    }
  }
}

const notRun = ({ status }: Job): Answer => fail(`Not run: ${status}. ${HOW_TO_GO_ON}`);

function isCheck({ words, driver, call }: Job): boolean {
  const definitionOf = (name: string) => driver.catalogue.builtIn.get(name) ?? call.host.actions.get(name)?.definition;
  return words.some((word) => word !== 'expect' && definitionOf(word)?.check);
}
