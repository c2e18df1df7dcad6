import type { FinishedStep, Location } from 'webscope/plugin';
import type { Write } from './address.ts';
import type { Attribution } from './authorship.ts';
import type { Finding } from './finding.ts';

/** One step, and what came of it. Requests that overlap in time cannot be told apart. */
export interface Round extends Attribution {
  step: FinishedStep;
  /** The path of the page on which the step began. */
  from: string;
  /** Those that carry the record's values, when some do. */
  writes: Write[];
  /** The last write's handler by its trace, where no route states one, as for a component's action. */
  tracedAt?: Location;
  findings: Finding[];
  valuesCompared: number;
  /** The database showed something about the record itself. */
  hasEvidence: boolean;
  /** What it was to store, by label, or else the endpoints that it called. A later round may make good a miss. */
  aims: string[];
  /** It stored nothing. This counts unless a later round reaches the same aim. */
  miss?: Finding;
  /** The record's row stayed as it was, so its findings do not count if a later round stores the values. */
  isProvisional?: boolean;
}
