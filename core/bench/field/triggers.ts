import type { EngineName, TestDatabase } from '../../../plugins/database/test/support/engines.ts';
import { quoter } from './dump.ts';

export const WITNESSES = ['created', 'edited', 'fired'] as const;
export type Witness = (typeof WITNESSES)[number];

export interface Trigger {
  table: string;
  on: 'INSERT' | 'UPDATE' | 'DELETE';
  /** A condition on NEW or OLD. */
  when: string;
  /** What its firing proves. */
  witness: Witness;
  /** Stores another value in the row that is being written. */
  set?: { column: string; value: string; key: string };
  /** A statement on another row. */
  run?: string;
  /** Leaves the row as it is, with no error. */
  skip?: true;
}

interface Dialect {
  setUp: string[];
  create(name: string, trigger: Trigger): string[];
  drop(name: string): string;
  /** Gives `name` for each witness. */
  seen: string;
  tearDown: string[];
}

// A trigger testifies outside the app's tables, so that Webscope learns nothing from it.
const DIALECTS: Record<EngineName, Dialect> = {
  sqlite: {
    // This brings sqlite_sequence into being.
    setUp: ['CREATE TABLE planted (id INTEGER PRIMARY KEY AUTOINCREMENT); DROP TABLE planted'],
    create: (name, { table, on, when, witness, set, run, skip }) => [
      `CREATE TRIGGER ${name} ${skip ? 'BEFORE' : 'AFTER'} ${on} ON "${table}" WHEN ${when} BEGIN
        INSERT INTO sqlite_sequence VALUES ('planted_${witness}', 0);
        ${set ? `UPDATE "${table}" SET ${set.column} = ${set.value} WHERE ${set.key} = NEW.${set.key};` : ''}
        ${run ? `${run};` : ''} ${skip ? 'SELECT RAISE(IGNORE);' : ''} END`,
    ],
    drop: (name) => `DROP TRIGGER ${name}`,
    seen: "SELECT substr(name, 9) AS name FROM sqlite_sequence WHERE name GLOB 'planted_*'",
    tearDown: ["DELETE FROM sqlite_sequence WHERE name GLOB 'planted_*'"],
  },
  postgres: {
    setUp: ['CREATE SCHEMA planted', ...WITNESSES.map((witness) => `CREATE SEQUENCE planted.${witness}`)],
    create: (name, { table, on, when, witness, set, run, skip }) => [
      `CREATE FUNCTION planted.${name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        PERFORM nextval('planted.${witness}');
        ${set ? `NEW.${set.column} := ${set.value};` : ''} ${run ? `${run};` : ''}
        RETURN ${skip ? 'NULL' : 'COALESCE(NEW, OLD)'}; END $$`,
      `CREATE TRIGGER ${name} BEFORE ${on} ON "${table}" FOR EACH ROW WHEN (${when}) EXECUTE FUNCTION planted.${name}()`,
    ],
    drop: (name) => `DROP FUNCTION planted.${name} CASCADE`,
    seen: "SELECT sequencename AS name FROM pg_sequences WHERE schemaname = 'planted' AND last_value IS NOT NULL",
    tearDown: ['DROP SCHEMA planted CASCADE'],
  },
  mysql: {
    setUp: ['CREATE DATABASE planted', 'CREATE TABLE planted.seen (name TEXT)'],
    create: (name, { table, on, when, witness, set }) => [
      `CREATE TRIGGER ${name} BEFORE ${on} ON ${quoter('mysql')(table)} FOR EACH ROW IF ${when} THEN
        INSERT INTO planted.seen VALUES ('${witness}'); ${set ? `SET NEW.${set.column} = ${set.value};` : ''} END IF`,
    ],
    drop: (name) => `DROP TRIGGER ${name}`,
    seen: 'SELECT name FROM planted.seen',
    tearDown: ['DROP DATABASE planted'],
  },
};

/** MariaDB's triggers can neither skip a row nor write to their own table. */
export const canRun = (engine: EngineName, { run, skip }: Trigger): boolean => engine !== 'mysql' || !(run || skip);

/** Resolves to the function that takes the triggers out again, and tells which of them fired. */
export async function plant(
  engine: EngineName,
  database: TestDatabase,
  triggers: Trigger[],
): Promise<() => Promise<Set<Witness>>> {
  const { setUp, create, drop, seen, tearDown } = DIALECTS[engine];
  const name = (index: number) => `planted_${index}`;
  async function runAll(statements: string[]): Promise<void> {
    for (const statement of statements) await database.query(statement);
  }
  await runAll([...setUp, ...triggers.flatMap((trigger, index) => create(name(index), trigger))]);
  return async () => {
    const witnesses = new Set((await database.query(seen)).map((row) => row.name as Witness));
    await runAll([...triggers.map((_, index) => drop(name(index))), ...tearDown]);
    return witnesses;
  };
}
