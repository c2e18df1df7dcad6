import type { Gap, Table } from 'webscope/plugin';
import { Evaluator } from '../evaluate/evaluator.ts';
import { propertyOf } from '../evaluate/members.ts';
import { Instance, Opaque, textOf, UNKNOWN } from '../evaluate/values.ts';
import type { Codebase } from '../php/codebase.ts';
import { shortName } from '../php/names.ts';
import type { Dialect } from './blueprint.ts';
import { type Database, Schema } from './schema.ts';

export const TENANT = 'tenant';

export interface Run {
  tables: Table[];
  gaps: Gap[];
  /** Every table that was named to the schema. */
  touched: Set<string>;
}

/** Runs each migration's `up()`. */
export function migrate(codebase: Codebase, paths: string[], dialect: Dialect): Run {
  let connection: string | undefined;
  const evaluator: Evaluator = new Evaluator(codebase, (receiver, invocation) => {
    const { name, args, at } = invocation;
    const facade = shortName(
      typeof receiver === 'string' ? receiver : receiver instanceof Opaque ? receiver.origin : '',
    );
    if (facade === 'Schema' && typeof receiver === 'string') return new Schema(database, connection).call(invocation);
    if (name === 'getSchemaBuilder') return new Schema(database, connection);
    if (name === 'getConnection' && receiver instanceof Instance) return UNKNOWN;
    if (facade !== 'DB') return undefined;
    if (name === 'getTablePrefix') return '';
    if (/^\s*(alter|create|drop|rename)\s+(table|unique)/i.test(textOf(args[0]) ?? ''))
      evaluator.gap(at, 'raw SQL changes the schema');
    return undefined;
  });
  const database: Database = { drafts: new Map(), touched: new Set(), dialect, evaluator };

  for (const { file, classes } of codebase.files(paths)) {
    const migration = classes.find(({ methods }) => methods.has('up'));
    if (!migration) continue;
    const instance = new Instance(migration);
    evaluator.results(instance, '__construct');
    connection =
      textOf(propertyOf(evaluator, instance, 'connection')) ?? (/\/tenants?\//i.test(file) ? TENANT : undefined);
    evaluator.results(instance, 'up');
  }
  const tables = [...database.drafts.values()].map((draft) => draft.toTable());
  return { tables, gaps: [...evaluator.gaps, ...codebase.faultsIn(paths)], touched: database.touched };
}
