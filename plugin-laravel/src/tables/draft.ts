import type { Column, Location, Table } from 'webscope/plugin';

export interface Index extends Location {
  name: string;
  columns: string[];
  kind: string;
}

/** A table between two migrations. */
export class Draft {
  columns: Column[] = [];
  indexes: Index[] = [];
  isConditional = false;
  /** What `$table->rename()` gave, until its block ends. */
  newName?: string;

  constructor(
    public name: string,
    readonly connection: string | undefined,
    readonly at: Location,
  ) {}

  column(name: string | undefined): Column | undefined {
    return this.columns.find((column) => column.name === name);
  }

  /** Adds a column, or puts it in the place of its namesake. */
  put(column: Column): void {
    const position = this.columns.findIndex(({ name }) => name === column.name);
    this.columns[position < 0 ? this.columns.length : position] = column;
  }

  dropColumns(names: string[]): void {
    this.columns = this.columns.filter(({ name }) => !names.includes(name));
    this.indexes = this.indexes.filter(({ columns }) => !columns.some((name) => names.includes(name)));
  }

  renameColumn(from: string, to: string): void {
    const column = this.column(from);
    if (column) column.name = to;
    for (const index of this.indexes) index.columns = index.columns.map((name) => (name === from ? to : name));
  }

  indexName(kind: string, columns: string[]): string {
    return [this.name, ...columns, kind].join('_').toLowerCase().replaceAll(/[-.]/g, '_');
  }

  addIndex(kind: string, columns: string[], at: Location, name = this.indexName(kind, columns)): void {
    this.indexes = this.indexes.filter((index) => index.name !== name);
    this.indexes.push({ name, columns, kind, ...at });
  }

  toTable(): Table {
    const indexes = this.indexes.map(({ columns, kind, file, line }) => ({
      columns,
      unique: kind === 'unique' || kind === 'primary',
      ...(kind === 'primary' && { primary: true }),
      file,
      line,
    }));
    const { name, connection, columns, isConditional, at } = this;
    return {
      name,
      ...(connection && { connection }),
      ...(isConditional && { isConditional }),
      columns,
      indexes,
      ...at,
    };
  }
}
