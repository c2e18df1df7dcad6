import type { Model, Relation } from 'webscope/plugin';
import type { ModelClass } from '../models/models.ts';
import type { PhpClass } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import { shortName } from '../php/names.ts';
import { classNamedBy } from '../php/walk.ts';
import { plural, snake } from '../php/words.ts';
import type { Migrations } from '../tables/migrations.ts';
import type { Container } from './container.ts';

/** A model may override these, but collections and the framework's other objects have them too. */
const COMMON_METHOD = /^(get|all|first|only|except|count|toArray|toJson|__\w+)$/;

/** What tracing needs to know of the whole app. */
export class Knowledge {
  private readonly models = new Map<string, Model>();
  private readonly tablesByModel = new Map<string, string[]>();
  private readonly bases: Set<string>;
  private readonly builders = new Map<string, PhpClass>();
  private readonly modelsByBuilder = new Map<string, string | undefined>();
  private readonly behind = new Map<string, string[]>();
  /** Those of all models' relations and methods, in lower case. */
  private readonly memberNames = new Set<string>();
  private knowsEveryTable?: boolean;
  private tablesByColumn?: Map<string, string[]>;

  constructor(
    readonly codebase: Codebase,
    readonly classes: ModelClass[],
    private readonly migrations: Migrations,
    readonly container: Container,
    /** The signed-in user's model, by guard; the default guard's name is empty. */
    readonly users: Map<string, string>,
  ) {
    const bases = new Set(classes.flatMap(({ isBase, model }) => (isBase ? model.name : [])));
    this.bases = bases;
    for (const { declaration, model, isBase } of classes) {
      this.models.set(model.name, model);
      for (const { name } of model.relations) this.memberNames.add(name.toLowerCase());
      for (const { methods, traitAliases } of codebase.lineage(declaration).map((each) => each.declaration))
        for (const name of [...methods.keys(), ...traitAliases.keys()]) this.memberNames.add(name);
      const builder = builderOf(codebase, declaration);
      if (builder) this.builders.set(model.name, builder);
      // A builder that models share stands for none of them.
      if (builder)
        this.modelsByBuilder.set(builder.name, this.modelsByBuilder.has(builder.name) ? undefined : model.name);
      if (isBase) continue;
      this.tablesByModel.set(model.name, [model.table]);
      for (const { declaration: ancestor } of codebase.lineage(declaration)) {
        const known = this.tablesByModel.get(ancestor.name) ?? [];
        if (bases.has(ancestor.name) && !known.includes(model.table))
          this.tablesByModel.set(ancestor.name, [...known, model.table]);
      }
    }
    // A base class of most models says nothing about the table.
    for (const base of bases) if (/Model$/.test(base)) this.tablesByModel.delete(base);
  }

  /** What the container gives for an interface or a key. */
  boundTo(name: string): string | undefined {
    return this.container(name).target;
  }

  model(name: string | undefined): Model | undefined {
    return name === undefined ? undefined : this.models.get(name);
  }

  builderOf(model: string | undefined): PhpClass | undefined {
    return this.builders.get(model ?? '');
  }

  modelOfBuilder(builder: string): string | undefined {
    return this.modelsByBuilder.get(builder);
  }

  /** The tables that have more than two thirds of these names as columns. */
  tablesWithMostOf(names: string[]): string[] {
    const counts = new Map<string, number>();
    for (const table of names.flatMap((name) => this.tablesWith(name))) counts.set(table, (counts.get(table) ?? 0) + 1);
    return [...counts].flatMap(([table, count]) => (count > 1 && count * 3 > names.length * 2 ? table : []));
  }

  isConcrete(model: string): boolean {
    return this.models.has(model) && !this.bases.has(model);
  }

  tableNames(): string[] {
    const migrated = this.migrations.all().tables.map(({ name }) => name);
    return [...new Set([...migrated, ...[...this.tablesByModel.values()].flat()])];
  }

  /** A model's table; for an abstract one, those of its heirs. */
  tablesOf(model: string): string[] {
    return this.tablesByModel.get(model) ?? [];
  }

  /** The table that a package's model has by its name, when a migration makes one and no model of the project has it. */
  tableOfForeign(model: string): string | undefined {
    const table = snake(plural(shortName(model)));
    return this.columnsOf(table) && !this.classes.some((each) => each.model.table === table) ? table : undefined;
  }

  relation(model: string | undefined, name: string): Relation | undefined {
    const folded = name.toLowerCase();
    return this.model(model)?.relations.find((relation) => relation.name.toLowerCase() === folded);
  }

  /** For each model that has a relation of this name, the related model; for each that has such a method, itself. */
  modelsBehind(name: string, as: 'call' | 'property'): string[] {
    if (!this.memberNames.has(name.toLowerCase())) return [];
    const key = `${as} ${name}`;
    const found =
      this.behind.get(key) ??
      this.classes.flatMap(({ model, declaration }) => {
        const relation = this.relation(model.name, name);
        if (relation) return relation.model ?? [];
        const isOwn = as === 'call' && !COMMON_METHOD.test(name) && this.codebase.method(declaration, name);
        return isOwn && this.isConcrete(model.name) ? model.name : [];
      });
    this.behind.set(key, found);
    return found;
  }

  /** Undefined when no migration describes the table. */
  columnsOf(table: string): Set<string> | undefined {
    return this.migrations.columnsOf(table);
  }

  mayHave(table: string, column: string): boolean {
    return this.columnsOf(table)?.has(column) ?? true;
  }

  /** False only when every table is known and none has such a column. */
  mayBeColumn(name: string): boolean {
    this.knowsEveryTable ??=
      this.migrations.all().tables.length > 0 &&
      this.classes.every(({ isBase, model }) => isBase || this.columnsOf(model.table));
    return !this.knowsEveryTable || this.tablesWith(name).length > 0;
  }

  private tablesWith(column: string): string[] {
    if (!this.tablesByColumn) {
      this.tablesByColumn = new Map();
      for (const { name: table, columns } of this.migrations.all().tables)
        for (const { name } of columns) {
          const holders = this.tablesByColumn.get(name) ?? [];
          holders.push(table);
          this.tablesByColumn.set(name, holders);
        }
    }
    return this.tablesByColumn.get(column) ?? [];
  }

  isAssignable(model: string | undefined, column: string): boolean {
    const guard = this.model(model)?.assignable;
    return !guard || ('only' in guard ? guard.only.includes(column) : !guard.except.includes(column));
  }
}

/** The model's own query builder, from `newEloquentBuilder()`, `$builder` or `#[UseEloquentBuilder]`. */
function builderOf(codebase: Codebase, model: PhpClass): PhpClass | undefined {
  const named = codebase.member(model, ({ methods, properties, attributes }) =>
    classNamedBy(
      methods.get('neweloquentbuilder')?.body ??
        properties.get('builder')?.value ??
        attributes.find(({ name }) => name.endsWith('\\UseEloquentBuilder'))?.args[0],
    ),
  );
  return codebase.find(named?.declaration);
}
