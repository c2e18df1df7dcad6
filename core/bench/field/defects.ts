import type { EngineName } from '../../../plugins/database/test/support/engines.ts';
import type { RecordType, StoredField } from './app.ts';
import { type Dump, quoter } from './dump.ts';
import type { Trigger } from './triggers.ts';

/** In `address` the app is sound too, and `crud` gets no plan. */
export const TRIALS = ['address', 'sound', 'lose', 'cut', 'keep', 'harm'] as const;
export type Trial = (typeof TRIALS)[number];

export const isSound = (trial: Trial): boolean => trial === 'address' || trial === 'sound';

const CUT_AT = 8;

function seededTable(seeded: Dump, name: string) {
  const table = seeded.get(name);
  const [key, ...rest] = table?.key ?? [];
  if (!table || !key || rest.length > 0 || table.rows.size < 2) {
    throw new Error(`${name} needs a key of one column, and two seeded rows or more`);
  }
  return { ...table, key, keys: [...table.rows.keys()] };
}

/** The key, as a literal, of the neighbour that `harm` hits. */
export const victimOf = (type: RecordType, seeded: Dump): string => seededTable(seeded, type.table).keys.at(-1) ?? '';

/** The trial's defect, and the triggers that see the record created and edited. All leave seeded rows' writes alone. */
export function triggersFor(trial: Trial, type: RecordType, engine: EngineName, seeded: Dump): Trigger[] {
  const quote = quoter(engine);
  const keyOf = (table: string) => quote(seededTable(seeded, table).key);
  // MariaDB's key is 0 before the insert, and so not among the seeded ones either.
  const isNew = (row: 'NEW' | 'OLD', table: string) =>
    `${row}.${keyOf(table)} NOT IN (${seededTable(seeded, table).keys})`;

  function spoil(field: StoredField, over: number, value: (stored: string) => string): Trigger[] {
    const { table = type.table, column, spoiled } = field;
    const stored = `NEW.${quote(column)}`;
    const text = `CAST(${stored} AS ${engine === 'mysql' ? 'CHAR' : 'TEXT'})`;
    const when = `${isNew('NEW', table)} AND length(${text}) > ${over}`;
    const set = { column: quote(column), value: spoiled ?? value(stored), key: keyOf(table) };
    return (['INSERT', 'UPDATE'] as const).map((on): Trigger => ({ table, on, when, witness: 'fired', set }));
  }

  const { table, lose, cut, harm, softDelete } = type;
  const unmark = softDelete && { column: quote(softDelete.column), value: softDelete.live, key: keyOf(table) };
  const isMarked = `NEW.${unmark?.column} IS DISTINCT FROM ${unmark?.value}`;
  const onDelete: Trigger = unmark
    ? { table, on: 'UPDATE', when: `${isNew('NEW', table)} AND ${isMarked}`, witness: 'fired' }
    : { table, on: 'DELETE', when: isNew('OLD', table), witness: 'fired' };

  function keeping(): Trigger {
    if (unmark) return { ...onDelete, set: unmark };
    if (!type.countsDeleted) return { ...onDelete, skip: true };
    const columns = seededTable(seeded, table).columns.map(quote);
    const values = columns.map((column) => `OLD.${column}`);
    return { ...onDelete, run: `INSERT INTO ${quote(table)} (${columns}) VALUES (${values})` };
  }

  function harming(): Trigger {
    const victim = `WHERE ${keyOf(table)} = ${victimOf(type, seeded)}`;
    if (harm === 'delete') return { ...onDelete, run: `DELETE FROM ${quote(table)} ${victim}` };
    const column = quote(harm.overwrite);
    return {
      table,
      on: 'UPDATE',
      when: `${isNew('NEW', table)} AND NEW.${column} <> OLD.${column}`,
      witness: 'fired',
      run: `UPDATE ${quote(table)} SET ${column} = NEW.${column} ${victim}`,
    };
  }

  const defects: Record<Trial, () => Trigger[]> = {
    address: () => [],
    sound: () => [],
    lose: () =>
      spoil(lose, 0, () => (seededTable(seeded, lose.table ?? table).nullable.includes(lose.column) ? 'NULL' : "''")),
    cut: () => spoil(cut, CUT_AT, (stored) => `substr(${stored}, 1, ${CUT_AT})`),
    keep: () => [keeping()],
    harm: () => [harming()],
  };
  return [
    { table, on: 'INSERT', when: isNew('NEW', table), witness: 'created' },
    { table, on: 'UPDATE', when: isNew('NEW', table), witness: 'edited' },
    ...defects[trial](),
  ];
}
