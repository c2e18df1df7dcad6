export const CONNECT_TIMEOUT_MS = 5000;

/** The server's own limit comes a little after ours, and ends a statement whose client has died. */
export const serverLimitMs = ({ seconds }: Limits): number => Math.ceil(seconds * 1000) + 1000;

/** A value as the database prints it, so that nothing is rounded or moved to another time zone. Bytes are `\x00ff`. */
export type Cell = string | null;

/** For a statement that is known to give few rows: under a row limit, PostgreSQL does not scan in parallel. */
export const UNLIMITED = Number.MAX_SAFE_INTEGER;

export interface Limits {
  rows: number;
  seconds: number;
}

export interface Result {
  columns: string[];
  rows: Cell[][];
  /** There were more rows than the limits allow. */
  isCut: boolean;
}

/** One connection. It runs each statement read-only, and keeps nothing of it. */
export interface Session {
  read(statement: string, limits: Limits): Promise<Result>;
  /** Stops this session's running statement on the server, and no other client's. The session must then be closed. */
  cancel(): Promise<void>;
  isOpen(): boolean;
  close(): void;
}

const MOST_CHARACTERS = 8_000_000;

/** Gathers rows up to the row limit, and up to a size that bounds memory when rows are wide. */
export class RowCollector {
  readonly result: Result = { columns: [], rows: [], isCut: false };
  #characters = 0;

  constructor(private readonly mostRows: number) {}

  /** False once it is full. */
  add(row: Cell[]): boolean {
    this.result.isCut ||= this.result.rows.length >= this.mostRows || this.#characters > MOST_CHARACTERS;
    if (this.result.isCut) return false;
    for (const cell of row) this.#characters += cell?.length ?? 0;
    this.result.rows.push(row);
    return true;
  }
}

export const showBytes = (bytes: Buffer): string => `\\x${bytes.toString('hex')}`;
