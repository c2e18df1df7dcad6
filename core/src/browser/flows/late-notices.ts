import type { Effect } from '../actions/effect.ts';
import type { Journal } from '../chrome/journal.ts';
import { WAITS } from '../page/waits.ts';

/** A notice that shows just after its step has ended is that step's. A quicker run would find it unexpected otherwise. */
export class LateNotices {
  #collect?: () => void;

  follow(effect: Effect, journal: Journal): void {
    this.collect();
    const { position, steps } = journal;
    const timer = setTimeout(() => this.collect(), WAITS.lateNotice).unref();
    this.#collect = () => {
      clearTimeout(timer);
      const end = journal.steps === steps ? journal.position : journal.stepPosition;
      const entries = journal.since(position).slice(0, end - position);
      effect.notices.push(...entries.flatMap((entry) => (entry.kind === 'notice' ? entry.text : [])));
    };
  }

  /** Gives the last effect the notices that came before another step began. */
  collect(): void {
    this.#collect?.();
    this.#collect = undefined;
  }
}
