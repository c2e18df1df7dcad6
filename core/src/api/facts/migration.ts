import type { Location } from './location.ts';

/** A step of the schema's history, whether or not it has run. */
export interface Migration extends Location {
  /** As the ledger has it, with a dot between its columns: `shop.0002_price`. */
  name: string;
  ledger: Ledger;
  /** Given where the ledger holds only the latest steps, which stand for all that they come after. */
  after?: string[];
  /** The steps that it squashes. */
  replaces?: string[];
}

/** The table in which a database notes the migrations that have run. */
export interface Ledger {
  /** Without the table prefix. */
  table: string;
  columns: string[];
  /** What runs them. */
  command?: string;
  /** Each tenant's database has this history, and the central one does not. */
  isOfTenants?: boolean;
}

/** A way in which the database differs from the code at this moment. */
export interface Drift {
  text: string;
}
