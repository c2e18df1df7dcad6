import type { Gap } from './facts/index.ts';

/** A recorded flow, by what it reaches. Paths have no origin or query, and `{id}` in place of a record's id. */
export interface SavedFlow {
  name: string;
  file: string;
  /** The paths of the pages that it shows, such as `/invoices/{id}` or `/#/invoices`. */
  screens: string[];
  /** What it asks of the server, each once. Simulated requests are left out. */
  requests: { method: string; path: string; status: number }[];
}

export interface SavedFlows {
  flows: SavedFlow[];
  /** The files that could not be read, and why. */
  gaps: Gap[];
}
