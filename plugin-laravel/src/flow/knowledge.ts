import type { Model, Relation, Table } from 'webscope/plugin';
import type { ModelClass } from '../models/models.ts';
import type { Codebase } from '../php/codebase.ts';

/** What tracing needs to know of the whole app. */
export class Knowledge {
  private readonly models = new Map<string, Model>();
  private readonly tablesByModel = new Map<string, string[]>();
  private readonly bases: Set<string>;
  private readonly columns = new Map<string, Set<string>>();
  private readonly columnNames = new Set<string>();

  constructor(
    readonly codebase: Codebase,
    readonly classes: ModelClass[],
    tables: Table[],
    /** What the container gives for an interface or a key. */
    readonly bindings: Map<string, string>,
    /** The signed-in user's model, by guard; the default guard's name is empty. */
    readonly users: Map<string, string>,
  ) {
    const bases = new Set(classes.flatMap(({ isBase, model }) => (isBase ? model.name : [])));
    this.bases = bases;
    for (const { declaration, model, isBase } of classes) {
      this.models.set(model.name, model);
      if (isBase) continue;
      this.tablesByModel.set(model.name, [model.table]);
      for (const { declaration: ancestor } of codebase.lineage(declaration)) {
        const known = this.tablesByModel.get(ancestor.name) ?? [];
        if (bases.has(ancestor.name) && !known.includes(model.table))
          this.tablesByModel.set(ancestor.name, [...known, model.table]);
      }
    }
    for (const { name, columns } of tables) {
      const names = this.columns.get(name) ?? new Set();
      for (const column of columns) {
        names.add(column.name);
        this.columnNames.add(column.name);
      }
      this.columns.set(name, names);
    }
    // A base class of most models says nothing about the table.
    for (const base of bases) if (/Model$/.test(base)) this.tablesByModel.delete(base);
    if (classes.some(({ isBase, model }) => !isBase && !this.columns.has(model.table))) this.columnNames.clear();
  }

  model(name: string | undefined): Model | undefined {
    return name === undefined ? undefined : this.models.get(name);
  }

  isConcrete(model: string): boolean {
    return this.models.has(model) && !this.bases.has(model);
  }

  tableNames(): string[] {
    return [...new Set([...this.columns.keys(), ...[...this.tablesByModel.values()].flat()])];
  }

  /** A model's table; for an abstract one, those of its heirs. */
  tablesOf(model: string): string[] {
    return this.tablesByModel.get(model) ?? [];
  }

  relation(model: string | undefined, name: string): Relation | undefined {
    const folded = name.toLowerCase();
    return this.model(model)?.relations.find((relation) => relation.name.toLowerCase() === folded);
  }

  /** Undefined when no migration describes the table. */
  columnsOf(table: string): Set<string> | undefined {
    return this.columns.get(table);
  }

  mayHave(table: string, column: string): boolean {
    return this.columns.get(table)?.has(column) ?? true;
  }

  /** False only when every table is known and none has such a column. */
  mayBeColumn(name: string): boolean {
    return this.columnNames.size === 0 || this.columnNames.has(name);
  }

  isAssignable(model: string | undefined, column: string): boolean {
    const guard = this.model(model)?.assignable;
    return !guard || ('only' in guard ? guard.only.includes(column) : !guard.except.includes(column));
  }
}
