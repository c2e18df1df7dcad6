// Calls take turns even in different tabs, which share a database, cookies and the recording.
import { fail } from '../api/answers.ts';
import type { Job } from './job.ts';
import { WAITS } from './page/waits.ts';

const OPENING = ['newtab', 'newwindow'];
/** These decide which tab or page the calls after them meet. */
const LEADING = [...OPENING, 'closetab', 'goto'];

/** Runs jobs one at a time, in the order sent. */
export class JobQueue {
  readonly #jobs = new Set<Job>();

  /** The one that is running comes first. */
  get jobs(): Job[] {
    return [...this.#jobs].filter(({ outcome }) => !outcome);
  }

  async add(job: Job): Promise<void> {
    const earlier = this.jobs;
    this.#jobs.add(job);
    for (const other of earlier) {
      job.call.progress(`waiting for ${other.step.action}`);
      const watch = setInterval(() => other.hasBegun && !job.outcome && other.cancelIfHung(), WAITS.hangCheck);
      await other.answer;
      clearInterval(watch);
    }
    if (!job.outcome) job.end(astray(job, earlier) ?? (await job.run()));
    this.#jobs.delete(job);
  }
}

/** After a newtab that failed, a fill that was sent with it would land in the tab before. */
function astray({ words, tab }: Job, earlier: Job[]) {
  if (OPENING.includes(words.find((word) => word !== 'steps') ?? '')) return undefined;
  const leader = earlier.findLast((one) => one.tab === tab && one.words.some((word) => LEADING.includes(word)));
  if (!leader?.outcome?.isError) return undefined;
  return fail(
    `Not run: the ${leader.step.action} sent before it failed, so the page may not be the one meant. Look, and send it again.`,
  );
}
