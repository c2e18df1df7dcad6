import type { Column } from 'webscope/plugin';
import type { Evaluator } from '../evaluate/evaluator.ts';
import {
  Closure,
  Instance,
  type Invocation,
  Native,
  PhpArray,
  textOf,
  textsOf,
  UNKNOWN,
  type Value,
} from '../evaluate/values.ts';
import { tableOf } from '../models/table-name.ts';
import { shortName } from '../php/names.ts';
import { snake } from '../php/words.ts';
import { ColumnBuilder } from './column-builder.ts';
import { type ColumnType, columnType } from './column-types.ts';
import type { Draft } from './draft.ts';

export interface Dialect {
  /** Missing when the app computes it. */
  defaultLength?: number;
  /** True up to Laravel 10. */
  keepsModifiers: boolean;
}

const HARMLESS =
  /^(engine|charset|collation|comment|temporary|innodb|spatialindex|dropspatialindex|rawindex|vectorindex|renameindex)$/;
const DEFAULT_NAMES = new Map([
  ['id', 'id'],
  ['uuid', 'uuid'],
  ['ulid', 'ulid'],
  ['ipaddress', 'ip_address'],
  ['macaddress', 'mac_address'],
]);

/** Plays the `$table` of a migration. */
export class Blueprint extends Native {
  constructor(
    private readonly table: Draft,
    private readonly dialect: Dialect,
    private readonly evaluator: Evaluator,
  ) {
    super();
  }

  call(invocation: Invocation): Value {
    const { args, at } = invocation;
    const [first, second] = args;
    const method = invocation.name.toLowerCase().replace(/tz$/, '');
    const name = textOf(first ?? invocation.named.get('column'));
    const type = columnType(invocation, this.dialect.defaultLength);
    if (type) return this.add(invocation, first === undefined ? (name ?? DEFAULT_NAMES.get(method)) : name, type);
    if (method.startsWith('drop')) return this.drop(method.slice('drop'.length), invocation);
    const morphs = /^(nullable)?(uuid|ulid|numeric)?morphs$/.exec(method);
    if (morphs) return this.addMorphs(morphs, invocation);
    switch (method) {
      case 'timestamps':
      case 'nullabletimestamps':
      case 'datetimes':
        for (const each of ['created_at', 'updated_at'])
          this.shorthand(invocation, method === 'datetimes' ? 'datetime' : 'timestamp', [each], true);
        return null;
      case 'softdeletes':
      case 'softdeletesdatetime':
        return this.shorthand(
          invocation,
          method === 'softdeletes' ? 'timestamp' : 'datetime',
          [name ?? 'deleted_at'],
          true,
        );
      case 'remembertoken':
        return this.shorthand(invocation, 'string', ['remember_token', 100], true);
      case 'foreignidfor':
        return this.addForeignIdFor(invocation);
      case 'foreign': {
        const column = this.table.column(textsOf(first)[0]);
        return column ? new ColumnBuilder(this.table, column) : UNKNOWN;
      }
      case 'primary':
      case 'unique':
      case 'index':
      case 'fulltext':
        this.table.addIndex(method, textsOf(first), at, textOf(second));
        return UNKNOWN;
      case 'rename':
        if (name === undefined) this.evaluator.gap(at, 'table with a computed name');
        this.table.newName = name;
        return null;
      case 'renamecolumn':
        this.table.renameColumn(name ?? '', textOf(second) ?? '');
        return null;
      case 'addcolumn':
        return this.call({ ...invocation, name: name ?? '', args: [second ?? null] });
      case 'after':
        return second instanceof Closure ? this.evaluator.callClosure(second, [this]) : null;
      case 'gettable':
        return this.table.name;
      default:
        if (!HARMLESS.test(method)) this.evaluator.gap(at, `unknown column method ${invocation.name}()`);
        return UNKNOWN;
    }
  }

  private add(
    { name: method, at }: Invocation,
    name: string | undefined,
    type: ColumnType,
    more: { nullable?: boolean; target?: string } = {},
  ): Value {
    if (name === undefined) {
      this.evaluator.gap(at, 'column with a computed name');
      return UNKNOWN;
    }
    const replaced = this.table.column(name);
    const column: Column = { name, ...type, nullable: more.nullable ?? false, ...at };
    if (this.evaluator.conditions.length > 0 && (!replaced || replaced.isConditional)) column.isConditional = true;
    this.table.put(column);
    if (/^id$|increments$/i.test(method)) this.table.addIndex('primary', [name], at);
    return new ColumnBuilder(this.table, column, {
      replaced,
      keepsModifiers: this.dialect.keepsModifiers,
      target: more.target,
    });
  }

  private shorthand({ at }: Invocation, method: string, args: Value[], nullable: boolean, target?: string): Value {
    const invocation = { name: method, args, named: new Map(), at };
    const type = columnType(invocation, this.dialect.defaultLength);
    return type ? this.add(invocation, textOf(args[0]), type, { nullable, target }) : UNKNOWN;
  }

  private addMorphs([, nullable, key]: RegExpExecArray, invocation: Invocation): Value {
    const columns = ['type', 'id'].map((suffix) => `${textOf(invocation.args[0])}_${suffix}`);
    const types = ['string', key === 'uuid' || key === 'ulid' ? key : 'foreignId'];
    for (const [index, type] of types.entries())
      this.shorthand(invocation, type, [columns[index] ?? ''], Boolean(nullable));
    this.table.addIndex('index', columns, invocation.at);
    return null;
  }

  private addForeignIdFor(invocation: Invocation): Value {
    const { codebase } = this.evaluator;
    const className = classNameOf(invocation.args[0]);
    const model = codebase.find(className);
    const keyedBy = (trait: string) => model !== undefined && codebase.inherits(model, trait);
    const type = keyedBy('HasUuids') ? 'uuid' : keyedBy('HasUlids') ? 'ulid' : 'foreignId';
    const target = model && tableOf(this.evaluator, model);
    return this.shorthand(invocation, type, [foreignKeyOf(invocation)], false, target);
  }

  private drop(what: string, invocation: Invocation): Value {
    const { table } = this;
    const [first] = invocation.args;
    const names = textsOf(...invocation.args);
    const columns: Record<string, string[]> = {
      column: names,
      constrainedforeignid: names,
      timestamps: ['created_at', 'updated_at'],
      softdeletes: [names[0] ?? 'deleted_at'],
      remembertoken: ['remember_token'],
      morphs: [`${names[0]}_type`, `${names[0]}_id`],
    };
    const isNamed = (kind: string, covered: string[], name = table.indexName(kind, covered)) =>
      first instanceof PhpArray ? covered.join() === names.join() : name === names[0];
    if (what === 'foreign') {
      for (const column of table.columns) if (isNamed(what, [column.name])) delete column.references;
    } else if (what.endsWith('foreignidfor'))
      table.dropColumns(what === 'foreignidfor' ? [] : [foreignKeyOf(invocation)]);
    else if (Object.hasOwn(columns, what)) table.dropColumns(columns[what] ?? []);
    else
      table.indexes = table.indexes.filter(
        ({ kind, columns: covered, name }) => kind !== what || !(what === 'primary' || isNamed(kind, covered, name)),
      );
    return null;
  }
}

const classNameOf = (model: Value | undefined): string =>
  model instanceof Instance ? model.of.name : (textOf(model) ?? '');

const foreignKeyOf = ({ args: [model, column] }: Invocation): string =>
  textOf(column) ?? `${snake(shortName(classNameOf(model)))}_id`;
