// Which columns of a result are made from some given columns. It follows names, not scopes, so it errs towards yes.
import type { Token } from './tokens.ts';

/** A token, or what stands between a pair of parentheses. */
type Part = Token | Part[];
/** One expression of a select list. */
type Item = Part[];

const ENDS_LIST = /^(from|into|where|group|having|window|order|limit|union|intersect|except)$/;
const BEFORE_AN_ARM = /^(union|intersect|except|all|distinct)$/;
const BEFORE_A_TABLE = /^(from|join|lateral|,)$/;
/** They say how many values there are, or which rows count, and nothing of a value. */
const TELLS_NOTHING = /^(count|exists|filter|over)$/;
/** JSON keeps each value beside its name, and is masked by that. */
const AS_JSON = /^(row_to_json|to_jsonb?|jsonb?_agg)$/;

const isGroup = (part: Part | undefined): part is Part[] => Array.isArray(part);
const signOf = (part: Part | undefined): string =>
  part && !isGroup(part) && (part.kind === 'word' || part.kind === 'mark') ? part.text : '';
const nameOf = (part: Part | undefined): string | undefined =>
  part && !isGroup(part) && (part.kind === 'word' || part.kind === 'name') ? part.text : undefined;
const isStar = (item: Item): boolean => signOf(item.at(-1)) === '*';

export interface Sources {
  /** Whether a column, or a key inside JSON, of this name is one of those followed. */
  isColumn(name: string): boolean;
  /** The tables that the statement names and that have such a column. */
  tables: string[];
  /** The functions whose results are followed too. */
  calls?: string[];
}

export class Lineage {
  readonly #top: Part[];
  /** What the followed columns are renamed to on the way. */
  readonly #aliases = new Set<string>();
  /** Names for a whole row that holds one. */
  readonly #rows = new Set<string>();
  #isLost = false;

  constructor(
    private readonly tokens: Token[],
    private readonly sources: Sources,
  ) {
    this.#top = nest(tokens);
    const queries = levelsOf(this.#top).filter((level) => armsOf(level).length > 0);
    for (let known = -1; known < this.#aliases.size + this.#rows.size; ) {
      known = this.#aliases.size + this.#rows.size;
      for (const query of queries) this.#follow(query);
    }
  }

  /** For each column of the result, by the names that the database gave them. */
  reaches(columns: string[]): boolean[] {
    const arms = armsOf(this.#top);
    return columns.map((column, index) => {
      const name = column.toLowerCase();
      const items = arms.map((arm) => itemAt(arm, index, columns.length));
      if (items.some((item) => item && this.#carries(item))) return true;
      if (items.length > 0 && items.every(Boolean))
        return this.#isLost && !items.every((item) => item && isCount(item));
      // Behind a star, an expression with no alias goes by its own text, or by its function's name.
      const words = /^\w+\(/.test(name) && !name.startsWith('count(') ? (name.match(/\w+/g) ?? []) : [name];
      const between = arms.flat().some((item) => outputName(item) === name && this.#carries(item));
      return (
        this.#isLost ||
        between ||
        words.some(
          (word) => (this.#isFollowed(word) || this.sources.calls?.includes(word)) && !word.startsWith('count('),
        )
      );
    });
  }

  /** Whether one of these names stands for a followed column, or for a row that holds one. */
  isAmong(names: Set<string>): boolean {
    return this.#isLost || [...names].some((name) => this.#isFollowed(name) || this.#rows.has(name));
  }

  #isCalled(name: Part | undefined, list: Part | undefined): boolean {
    return isGroup(list) && this.sources.calls?.includes(nameOf(name) ?? '') === true;
  }

  #isFollowed(name: string): boolean {
    return this.#aliases.has(name) || this.sources.isColumn(name);
  }

  #follow(query: Part[]): void {
    const [first = [], ...others] = armsOf(query);
    const { tables } = this.sources;
    if (tables.length > 0 && others.some((arm) => arm.some(isStar)) && !this.#unitesOneTable(first))
      this.#isLost = true;
    for (const arm of query === this.#top ? [] : [first, ...others]) {
      for (const [index, item] of arm.entries()) {
        if (!this.#carries(item)) continue;
        if (arm !== first && first.some(isStar)) this.#isLost = true;
        this.#aliases.add(outputName(arm === first ? item : (first[index] ?? item)));
      }
    }
    const from = query.findIndex((part) => signOf(part) === 'from');
    const select = query.findIndex((part) => signOf(part) === 'select');
    for (const index of query.keys())
      if (index < select || (from >= 0 && index > from)) this.#followTable(query, index);
  }

  #unitesOneTable(first: Item[]): boolean {
    const named = this.tokens.filter((_, index) => /^(from|join)$/.test(signOf(this.tokens[index - 1])));
    return first.length === 1 && first.every(isStar) && new Set(named.map(({ text }) => text)).size === 1;
  }

  /** A table, a subquery or a function that gives rows, with the names that it and its columns get. */
  #followTable(query: Part[], index: number): void {
    const [before, part] = [query[index - 1], query[index]];
    const aliasAt = signOf(query[index + 1]) === 'as' ? index + 2 : index + 1;
    const isFunction = nameOf(before) !== undefined && BEFORE_A_TABLE.test(signOf(query[index - 2]));
    if (this.#isCalled(before, part) && (isFunction || signOf(query[index - 2]) === '.')) this.#isLost = true;
    let names: (Part | undefined)[];
    if (!isGroup(part)) {
      if (!this.sources.tables.includes(nameOf(part) ?? '')) return;
      names = [part, query[aliasAt], query[aliasAt + 1]];
    } else if (armsOf(part).length > 0) {
      const holdsOne = (item: Item) => this.#carries(item) || (isStar(item) && this.#rows.size > 0);
      if (!armsOf(part).flat().some(holdsOne)) return;
      const isNamedBefore = /^(as|materialized)$/.test(signOf(before));
      const start = query.findLastIndex((one, at) => at < index && /^(with|recursive|,)$/.test(signOf(one)));
      names = isNamedBefore ? query.slice(start + 1, start + 3) : [query[aliasAt], query[aliasAt + 1]];
    } else if (isFunction && this.#holds(part)) {
      names = [[before ?? [], query[aliasAt] ?? [], { kind: 'word', text: 'value' }], query[aliasAt + 1]];
    } else return;

    for (const name of names) {
      const isColumnList = isGroup(name) && (isFunction || name.every((one) => nameOf(one) || signOf(one) === ','));
      if (isColumnList && !/^(using|on|where)$/.test(signOf(query[aliasAt])))
        for (const column of name) this.#aliases.add(nameOf(column) ?? '');
    }
    for (const name of names.slice(0, isGroup(part) ? 1 : 2)) this.#rows.add(nameOf(name) ?? '');
  }

  #carries(item: Item): boolean {
    if (isStar(item)) return false;
    const expression = aliasOf(item) === undefined ? item : item.slice(0, -1);
    const [callee, inner] = expression;
    const isRowAsJson = AS_JSON.test(signOf(callee)) && isGroup(inner) && this.#rows.has(nameOf(inner[0]) ?? ' ');
    if (isRowAsJson && (inner.length === 1 || isStar(inner)) && this.#aliases.size === 0)
      return this.#holds(expression.slice(2));
    return this.#holds(expression);
  }

  #holds(parts: Part[]): boolean {
    const arms = armsOf(parts);
    if (arms.length > 0 && signOf(parts[0]) !== '' && /^(select|with)$/.test(signOf(parts[0])))
      return arms.flat().some((item) => this.#carries(item));
    return parts.some((part, index) => {
      const [before, after, next] = [parts[index - 1], parts[index + 1], parts[index + 2]];
      if (this.#isCalled(part, after)) return true;
      if (isGroup(part)) return !TELLS_NOTHING.test(signOf(before)) && this.#holds(part);
      if (signOf(after) === 'is' && /^(not|null)$/.test(signOf(next))) return false;
      if (part.kind === 'string')
        return /^[>,[=]$/.test(signOf(before)) && this.sources.isColumn(part.text.slice(1, -1));
      const name = nameOf(part);
      if (name === undefined || isGroup(after) || name === 'as') return false;
      if (signOf(after) === '.') return signOf(next) === '*' && this.#rows.has(name);
      return this.#isFollowed(name) || (this.#rows.has(name) && signOf(before) !== '.' && !isKeyword(part));
    });
  }
}

/** What follows a table with no alias. */
const isKeyword = ({ kind, text }: Token): boolean =>
  kind === 'word' && /^(where|order|group|limit|join|left|right|on|using|from|and|or|when|then|else|end)$/.test(text);

const isCount = (item: Item): boolean => signOf(item[0]) === 'count';

function nest(tokens: Token[]): Part[] {
  const top: Part[] = [];
  const open = [top];
  for (const token of tokens) {
    const level = open.at(-1) ?? top;
    if (signOf(token) === '(') {
      const group: Part[] = [];
      level.push(group);
      open.push(group);
    } else if (signOf(token) === ')') open.pop();
    else level.push(token);
  }
  return top;
}

const levelsOf = (level: Part[]): Part[][] => [...level.filter(isGroup).flatMap(levelsOf), level];

/** The select lists of a query: several, where it is a union. */
function armsOf(query: Part[]): Item[][] {
  const arms: Item[][] = [];
  let list: Item[] | undefined;
  for (const [index, part] of query.entries()) {
    const [sign, before] = [signOf(part), signOf(query[index - 1])];
    if (sign === 'select') {
      list = [[]];
      arms.push(list);
    } else if (
      ENDS_LIST.test(sign) &&
      before !== '.' &&
      before !== 'as' &&
      !(sign === 'from' && before === 'distinct')
    ) {
      if (before !== 'within') list = undefined;
    } else if (list) {
      const isPrefix = /^(distinct|all)$/.test(sign) && before === 'select';
      const isDistinctOn = signOf(query[index - 1]) === 'distinct' ? sign === 'on' : before === 'on' && isGroup(part);
      if (sign === ',') list.push([]);
      else if (!isPrefix && !isDistinctOn) list.at(-1)?.push(part);
    } else if (isGroup(part) && (index === 0 || BEFORE_AN_ARM.test(before) || isGroup(query[index - 1])))
      arms.push(...armsOf(part));
  }
  return arms;
}

/** Stars give any number of columns, so the items before them count from the left, and those after from the right. */
function itemAt(arm: Item[], index: number, width: number): Item | undefined {
  const firstStar = arm.findIndex(isStar);
  if (firstStar < 0 || index < firstStar) return arm[index];
  const place = arm.length - (width - index);
  return place > arm.findLastIndex(isStar) ? arm[place] : undefined;
}

/** Only after `AS` or a parenthesis is a last name sure not to be an operand. */
const aliasOf = (item: Item): string | undefined =>
  signOf(item.at(-2)) === 'as' || isGroup(item.at(-2)) ? nameOf(item.at(-1)) : undefined;

const outputName = (item: Item): string => nameOf(item.at(-1)) ?? nameOf(item[0]) ?? '?column?';
