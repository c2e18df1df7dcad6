import type { Connection } from './connection.ts';
import type { ColumnUse, Model, Rule, Table } from './data.ts';
import type { Gap, Location } from './location.ts';
import type { Drift, Migration } from './migration.ts';
import type { Probe } from './probe.ts';
import type { Reach, Route, Stack } from './server.ts';
import type { Call, Screen } from './ui.ts';

export interface Facts {
  stack: Stack;
  route: Route;
  reach: Reach;
  screen: Screen;
  call: Call;
  model: Model;
  table: Table;
  rule: Rule;
  columnUse: ColumnUse;
  connection: Connection;
  probe: Probe;
  migration: Migration;
  drift: Drift;
}

/** The kinds that are too many or too slow to state whole. `live` asks the booted app too, where `project.live` allows. */
interface Queries {
  route: { live?: boolean };
  migration: { live?: boolean };
  drift: { table?: string; connection?: string };
  reach: { handlers?: Location[] };
  rule: { handlers?: Location[] };
  /** By their files. Only a plugin that `narrows` the kind is told. */
  screen: {
    screens?: string[];
    /** Only the screens at this path or below it are needed, or those whose file ends in this name. */
    named?: string;
  };
  call: { screens?: string[] };
  columnUse: { table?: string; column?: string };
  connection: { tenant?: string };
}

export type FactKind = keyof Facts;

export type FactQuery<Kind extends FactKind> = Kind extends keyof Queries ? Queries[Kind] : Record<string, never>;

export type FactList<Fact> = Fact[] & {
  gaps: Gap[];
  /** False when no plugin could state this kind, so that an empty list proves nothing. */
  provided: boolean;
  /** A plugin may have left out what the query's `screens` did not ask for. */
  narrowed?: boolean;
};

export type * from './connection.ts';
export type * from './data.ts';
export type * from './location.ts';
export type * from './migration.ts';
export type * from './probe.ts';
export type * from './server.ts';
export type * from './ui.ts';
