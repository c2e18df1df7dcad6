import type { Column } from 'webscope/plugin';
import {
  argumentOf,
  type Invocation,
  isScalar,
  Native,
  Opaque,
  plain,
  textOf,
  type Value,
} from '../evaluate/values.ts';
import { plural } from '../php/words.ts';
import { asUnsigned } from './column-types.ts';
import type { Draft } from './draft.ts';

const ON_DELETE = new Map([
  ['cascadeondelete', 'cascade'],
  ['nullondelete', 'set null'],
  ['restrictondelete', 'restrict'],
  ['noactionondelete', 'no action'],
]);

/** The modifiers after a column's type, and after `foreign()`. */
export class ColumnBuilder extends Native {
  private readonly stated = new Set<string>();

  constructor(
    private readonly table: Draft,
    private readonly column: Column,
    private readonly known: { replaced?: Column; keepsModifiers?: boolean; target?: string } = {},
  ) {
    super();
  }

  call(invocation: Invocation): Value {
    const { column } = this;
    const [first] = invocation.args;
    const method = invocation.name.toLowerCase();
    this.stated.add(method);
    switch (method) {
      case 'nullable':
        column.nullable = plain(first) !== false;
        break;
      case 'default':
        this.setDefault(plain(first));
        break;
      case 'usecurrent':
        column.default = 'CURRENT_TIMESTAMP';
        break;
      case 'unsigned':
        if (column.type === 'integer') Object.assign(column, asUnsigned(column));
        break;
      case 'unique':
      case 'index':
      case 'primary':
      case 'fulltext':
        if (first === false)
          this.table.indexes = this.table.indexes.filter(
            ({ name }) => name !== this.table.indexName(method, [column.name]),
          );
        else this.table.addIndex(method, [column.name], invocation.at, textOf(first));
        break;
      case 'constrained': {
        const key = textOf(argumentOf(invocation, 1, 'column')) ?? 'id';
        const guessed = this.known.target ?? plural(column.name.replace(`_${key}`, ''));
        column.references = { table: textOf(argumentOf(invocation, 0, 'table')) ?? guessed, column: key };
        break;
      }
      case 'references':
        column.references = { table: '', ...column.references, column: textOf(first) ?? 'id' };
        break;
      case 'on':
        column.references = { column: 'id', ...column.references, table: textOf(first) ?? '' };
        break;
      case 'change':
        this.inherit();
        break;
      default: {
        const onDelete = method === 'ondelete' ? textOf(first)?.toLowerCase() : ON_DELETE.get(method);
        if (onDelete && column.references) column.references.onDelete = onDelete;
      }
    }
    return this;
  }

  private setDefault(value: Value | undefined): void {
    if (value === null) delete this.column.default;
    else if (isScalar(value)) this.column.default = String(value);
    else this.column.default = (value instanceof Opaque && textOf(value.calls[0]?.args[0])) || '(computed)';
  }

  /** Up to Laravel 10 a changed column keeps the modifiers that are not stated again. */
  private inherit(): void {
    const { replaced, keepsModifiers } = this.known;
    if (replaced?.references) this.column.references ??= replaced.references;
    if (!replaced || !keepsModifiers) return;
    if (!this.stated.has('nullable')) this.column.nullable = replaced.nullable;
    if (!this.stated.has('default') && replaced.default !== undefined) this.column.default = replaced.default;
  }
}
