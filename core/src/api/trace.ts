import type { Location } from './facts/location.ts';

/** Follows requests into the server. It is asked about each page load and script's call that goes to the app. */
export type Tracer = (url: string) => RequestTag | undefined;

export interface RequestTag {
  /** Added after the browser's CORS checks, so they cause no preflight and the page cannot read them. */
  headers: Record<string, string>;
  trace: ReadTrace;
}

/** Waits up to `ms`, or else a short while, for a report that may still come. Missing when the server gave none. */
export type ReadTrace = (ms?: number) => Promise<ServerTrace | undefined>;

/** What the server did for one request. Secrets are masked. A missing `at` means that no project code was running. */
export interface ServerTrace {
  handler?: string;
  at?: Location;
  ms: number;
  /** In the order in which they first ran. */
  queries: TracedQuery[];
  exceptions: TracedException[];
  /** What it queued, mailed, sent elsewhere or logged as an error. */
  effects: TracedEffect[];
  /** Queries that ran and are not listed. */
  dropped: number;
  /** The database layer whose queries a probe sees, or `none`. An OpenTelemetry SDK does not say. */
  watches?: string;
  /** It lists every query of a watched layer. One that went past that layer, straight to a driver, is still missing. */
  isExhaustive: boolean;
}

/** The runs of one statement from one line. */
export interface TracedQuery {
  /** The statement's first word, in lower case; for a `WITH`, that of its main part. */
  verb: string;
  table?: string;
  isWrite: boolean;
  /** It writes `table` alone, and only as its verb says: no upsert, join or second statement. */
  isPlain: boolean;
  /** The columns that an update sets. */
  sets: string[];
  /** The columns that its `WHERE` compares with values. */
  by: string[];
  /** The values to which every run's `WHERE` confined a column, where they are all known. */
  confinedTo: Record<string, string[]>;
  /** The first run, with its values. */
  statement: string;
  runs: number;
  /** The most runs that had all their project frames in common. */
  runsInLoop: number;
  /** Every run is known to have had the same values. */
  isSame: boolean;
  /** It reads a list of keys or a page of rows, and its runs differ in nothing else. */
  isBatch: boolean;
  ms: number;
  slowestMs: number;
  connection?: string;
  database?: string;
  at?: Location;
  /** The library that ran it, when no project code did. */
  library?: string;
}

export interface TracedException {
  type: string;
  message: string;
  /** Project frames, the innermost first. */
  frames: Location[];
}

export interface TracedEffect {
  /** Such as `queued`, `mailed`, `sent` or `logged error`. */
  did: string;
  what: string;
  times: number;
  /** It was done more than once with the same content. */
  isDuplicate: boolean;
  at?: Location;
}
