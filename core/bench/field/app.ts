import type { EngineName, TestDatabase } from '../../../plugins/database/test/support/engines.ts';

/** The administrator's, in every app. */
export const PASSWORD = 'admin-pass-5517';

/** A field of the plan, and where the app stores it. */
export interface StoredField {
  label: string;
  column: string;
  /** When it is not the record type's own. */
  table?: string;
  /** SQL for what the defect stores, where the usual would break the app outright. */
  spoiled?: string;
}

export interface RecordType {
  name: string;
  /** The path of the list. */
  list: string;
  table: string;
  /** The values and hints for `crud`. */
  plan: { fields: Record<string, unknown>; edit: Record<string, unknown>; [hint: string]: unknown };
  lose: StoredField;
  /** Text of more than 8 characters. */
  cut: StoredField;
  /** The record's delete takes a neighbour with it, or its edit also writes this column of a neighbour. */
  harm: 'delete' | { overwrite: string };
  /** The app counts the rows that it deletes. It would roll back a skipped delete, and the trigger's testimony with it. */
  countsDeleted?: true;
  /** When a delete only marks the row: the column, and the SQL literal that it holds until then. */
  softDelete?: { column: string; live: string };
}

export interface Place {
  /** A scratch folder, which is also the project that Webscope opens. */
  root: string;
  port: number;
  url: string;
  /** Empty. */
  database: TestDatabase;
}

export interface FieldApp {
  name: string;
  engine: EngineName;
  /** Installs the app if need be, starts it and seeds it. Resolves to the function that stops it. */
  start(place: Place): Promise<() => Promise<void>>;
  login?: { user: string; password: string };
  /** What the sound app changes beside the record, as `table` or `table.column`: logs, sessions and counters. */
  bookkeeping: string[];
  types: RecordType[];
}
