import type { PageEvent } from '../page/protocol.ts';
import { Redactor } from './redact.ts';

export type Entry =
  | Exclude<PageEvent, { kind: 'secret' }>
  | { kind: 'alert' | 'download' | 'tab' | 'window' | 'document' | 'chooser' | 'closed'; text: string }
  /** `browser` is what Chrome itself logs, such as a blocked request. */
  | { kind: 'console'; level: 'error' | 'warning'; source: 'script' | 'browser' | 'network'; text: string };

const MOST_ENTRIES = 500;

/** What has happened in a tab, apart from its requests. */
export class Journal {
  readonly redactor = new Redactor();
  /** How many entries there have ever been: the mark for `since`. */
  position = 0;
  /** The position at which the last step began. */
  stepPosition = 0;
  /** How many steps have begun. */
  steps = 0;
  /** While it is set, a box that shows this text is not taken for a notice. */
  noNotice?: string;
  readonly #entries: Entry[] = [];

  add(entry: Entry | PageEvent): void {
    if (entry.kind === 'secret') {
      this.redactor.add(entry.text);
      return;
    }
    if (entry.kind === 'notice' && this.noNotice && entry.text.includes(this.noNotice)) return;
    this.position++;
    if (this.#entries.push(entry) > MOST_ENTRIES) this.#entries.shift();
  }

  since(position: number): Entry[] {
    return position === this.position ? [] : this.#entries.slice(position - this.position);
  }
}
