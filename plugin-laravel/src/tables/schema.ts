import type { Evaluator } from '../evaluate/evaluator.ts';
import { Closure, type Invocation, Native, textOf, textsOf, UNKNOWN, type Value } from '../evaluate/values.ts';
import { Blueprint, type Dialect } from './blueprint.ts';
import { Draft } from './draft.ts';

export interface Database {
  /** By connection and name. */
  drafts: Map<string, Draft>;
  touched: Set<string>;
  dialect: Dialect;
  evaluator: Evaluator;
}

/** Plays the Schema facade on one connection. */
export class Schema extends Native {
  constructor(
    private readonly database: Database,
    private readonly connection: string | undefined,
  ) {
    super();
  }

  call({ name: method, args, at }: Invocation): Value {
    const { drafts, touched, dialect, evaluator } = this.database;
    const [first, second] = args;
    const name = textOf(first);
    if (method === 'connection') return new Schema(this.database, name ?? this.connection);
    if (first instanceof Closure) return evaluator.callClosure(first, []);
    if (name === undefined) {
      if (method === 'create' || method === 'table') evaluator.gap(at, 'table with a computed name');
      return UNKNOWN;
    }
    touched.add(name);
    // A later migration may leave out the connection that an earlier one named.
    const key = [this.key(name), this.key(name, '')].find((each) => drafts.has(each)) ?? this.key(name);
    const draft = method === 'create' ? new Draft(name, this.connection, at) : drafts.get(key);
    switch (method) {
      case 'create':
      case 'table':
        if (!draft) evaluator.gap(at, `changes ${name}, which no migration here creates`);
        if (!draft || !(second instanceof Closure)) return null;
        if (method === 'create') draft.isConditional = evaluator.conditions.length > 0;
        drafts.set(method === 'create' ? this.key(name) : key, draft);
        evaluator.callClosure(second, [new Blueprint(draft, dialect, evaluator)]);
        if (draft.newName) this.rename(key, draft, draft.newName);
        return null;
      case 'rename':
        if (draft) this.rename(key, draft, textOf(second) ?? name);
        return null;
      case 'drop':
      case 'dropIfExists':
        return drafts.delete(key);
      case 'dropColumns':
        draft?.dropColumns(textsOf(second));
        return null;
      case 'hasTable':
        return draft !== undefined;
      case 'hasColumn':
      case 'hasColumns':
        return textsOf(second).every((column) => draft?.column(column) !== undefined);
      default:
        return UNKNOWN;
    }
  }

  private rename(key: string, draft: Draft, name: string): void {
    const { drafts } = this.database;
    drafts.delete(key);
    Object.assign(draft, { name, newName: undefined });
    drafts.set(this.key(name, draft.connection ?? ''), draft);
  }

  private key(name: string, connection = this.connection ?? ''): string {
    return `${connection}.${name}`;
  }
}
