// An MCP client gives up on a call after about a minute, while a check or a script may take many.
import { type Answer, conclude, fail } from '../../api/answers.ts';
import type { Call } from '../call.ts';
import type { Host } from '../host.ts';
import type { Job } from './job.ts';

/** A short `check_ms` is no reason to break off a page load, or to have `result` called in a tight loop. */
const SHORTEST_CALL_MS = 25_000;

export const attendantOf = (host: Host): Attendant => new Attendant(host);

/** Waits for jobs on behalf of calls, and keeps the answer of one that has outlasted its call until it is asked for. */
export class Attendant {
  readonly #running = new Set<Job>();
  /** Oldest first. */
  #unclaimed: Job[] = [];
  readonly #mentioned = new WeakSet<Job>();

  constructor(private readonly host: Host) {}

  /** The jobs that run on after their calls. */
  get outlasting(): Job[] {
    return this.#unclaimed.filter(({ outcome }) => !outcome);
  }

  /** Waits for a new job. `isLong` is for work that is known to be slow: a check or a script. */
  async start(call: Call, job: Job, { isLong }: { isLong: boolean }): Promise<Answer> {
    this.#running.add(job);
    void job.answer.then(() => this.#running.delete(job));
    const answer = await this.#attend(call, job, isLong ? this.#checkMs : this.#callMs);
    this.#mentionUnclaimed(call, job);
    return answer;
  }

  /** `test result` and `run result`. Each takes its own tool's jobs first, and cancels no others. */
  async result(call: Call, { tool, name, cancels }: Wanted): Promise<Answer> {
    if ([...this.#running].some((job) => job.call === call)) return fail('result is a call of its own, not a step.');
    const named = this.#unclaimed.filter((job) => name === undefined || job.name === name);
    const own = named.filter((job) => job.tool === tool);
    const running = own.filter(({ outcome }) => !outcome);
    if (cancels && name === undefined && running.length > 1 && tool === 'run')
      return fail(`Several are running: ${running.map((job) => job.name).join(', ')}. Give ["cancel", name].`);
    const job = cancels ? (running[0] ?? own[0]) : (own.find(({ outcome }) => outcome) ?? own[0] ?? named[0]);
    if (!job) return fail(this.#nothingToClaim);
    if (cancels) job.stop();
    const answer = await this.#attend(call, job, this.#callMs);
    if (job.outcome && this.#unclaimed.length > 0) call.notes.add('Another answer is waiting: call result again.');
    return answer;
  }

  /** Waits for the jobs that are running, and stops none. */
  async allEnded(): Promise<void> {
    await Promise.all([...this.#running].map(({ answer }) => answer));
  }

  /** Lets checks delete their records before Chrome goes. */
  async finish(): Promise<void> {
    const jobs = [...this.#running];
    for (const job of jobs) job.stop();
    await this.allEnded();
    if (this.host.oneShot) return;
    for (const { leftBehind } of jobs) if (leftBehind) console.error(`webscope: ${leftBehind}`);
  }

  close(): void {
    for (const { call } of this.#running) call.cancel();
  }

  get #nothingToClaim(): string {
    const others = this.#unclaimed.map(({ tool, name }) => `${name} (${tool} result)`);
    return others.length > 0
      ? `No such work. There is: ${others.join(', ')}.`
      : 'Nothing is running, and no answer is waiting.';
  }

  get #checkMs(): number {
    return this.host.settings.manifest.browser.check_ms;
  }

  get #callMs(): number {
    return Math.max(this.#checkMs, SHORTEST_CALL_MS);
  }

  /** Gives the job's answer, or what is done so far once the call has lasted `patienceMs`. */
  async #attend(call: Call, job: Job, patienceMs: number): Promise<Answer> {
    const stop = () => job.stop();
    const timers: NodeJS.Timeout[] = [];
    job.listeners.add(call);
    if (call.signal.aborted) stop();
    call.signal.addEventListener('abort', stop);
    const after = (ms: number) => new Promise((resolve) => timers.push(setTimeout(resolve, ms)));
    const limits = call.isImpatient ? [Promise.all([job.begun, after(patienceMs)]), after(this.#callMs)] : [];
    await Promise.race([job.answer, ...limits]);
    for (const timer of timers) clearTimeout(timer);
    call.signal.removeEventListener('abort', stop);
    job.listeners.delete(call);
    call.quotesOutput ||= job.call.quotesOutput;
    if (!job.outcome) job.onOutlasted();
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
    const lines = job.takeProgress();
    return conclude('UNSURE', [job.status, ...(lines.length > 0 ? ['so far:', ...lines] : [])].join('\n'));
  }

  #mentionUnclaimed(call: Call, own: Job): void {
    for (const job of this.#unclaimed) {
      if (job === own || !job.outcome || this.#mentioned.has(job)) continue;
      this.#mentioned.add(job);
      call.notes.add(job.leftBehind ?? `The earlier ${job.name} has ended: ${job.tool} result gives its answer.`);
    }
  }
}

interface Wanted {
  tool: Job['tool'];
  name?: string;
  cancels: boolean;
}
