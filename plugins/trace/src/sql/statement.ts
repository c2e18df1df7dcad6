import { createHash } from 'node:crypto';
import { maskText, type TracedQuery } from 'webscope/plugin';
import { batchValues } from './batch.ts';
import { tokenizeEnds } from './ends.ts';
import { isIdentifier, type Token } from './tokens.ts';
import { asLiteral, columnsOfValues, valueMasker } from './values.ts';

const LONGEST_SHOWN = 400;
const ROW_WRITES = ['insert', 'update', 'delete'];
const READS = ['select', 'show', 'explain', 'describe', 'values'];
const HOUSEKEEPING = ['begin', 'start', 'commit', 'rollback', 'savepoint', 'release', 'set', 'pragma', 'use'];
const NOT_SQL = /redis|valkey|mongo|memcached|elastic|opensearch|dynamo|couch/;

type Facts = Pick<
  TracedQuery,
  'verb' | 'table' | 'isWrite' | 'isPlain' | 'sets' | 'by' | 'confinedTo' | 'statement' | 'isBatch'
>;

export interface Statement extends Facts {
  /** Equal for two runs of a statement, whatever their values. */
  shape: string;
  /** Equal for two runs with the same values. Missing when some are not known in full. */
  values?: string;
  /** The same, leaving out those that choose a batch. */
  keys: string;
}

const digest = (parts: unknown) => createHash('sha1').update(JSON.stringify(parts)).digest('base64');

/** Missing for what only manages a transaction or a connection. */
export function readStatement(
  sql: string,
  system: string,
  bound: (key: string) => string | undefined,
): Statement | undefined {
  if (NOT_SQL.test(system)) return command(sql, system);
  const { tokens, isCut } = tokenizeEnds(sql, system, bound);
  const first = tokens.find(({ kind }) => kind === 'word')?.key ?? '';
  if (!first || HOUSEKEEPING.includes(first)) return undefined;
  const wordAt = (words: string[], from = 0) =>
    tokens.findIndex(({ key = '', depth }, index) => index >= from && depth === 0 && words.includes(key));
  const has = (...words: string[]) => tokens.some(({ key = '' }) => words.includes(key));
  const verb = (first === 'with' && tokens[wordAt(['select', ...ROW_WRITES])]?.key) || first;
  const whereAt = wordAt(['where']);
  const whereEnd = wordAt(['order', 'group', 'limit', 'returning', 'for'], whereAt);
  const where = whereAt < 0 ? [] : tokens.slice(whereAt + 1, whereEnd < 0 ? undefined : whereEnd);
  const assignments = verb === 'update' ? tokens.slice(wordAt(['set']), whereAt < 0 ? undefined : whereAt) : [];
  const columns = columnsOfValues(tokens);
  const shown = valueMasker(tokens, columns);
  const isCompound =
    first === 'with' ||
    isCut ||
    has('conflict', 'duplicate') ||
    tokens.slice(0, -1).some(({ key }) => key === ';') ||
    tokens[2]?.key === 'replace' ||
    (verb !== 'insert' && (wordAt(['join', 'using']) >= 0 || tokens.slice(0, wordAt(['set']) + 1).some(isComma)));
  const batch = batchValues(tokens);
  const isKnown = ({ kind, text }: Token) => kind !== 'value' || (text !== undefined && !text.endsWith('…'));
  return {
    verb,
    table: tableOf(tokens, verb, wordAt),
    isWrite: !READS.includes(verb) || (first === 'with' && has(...ROW_WRITES)),
    isPlain: ROW_WRITES.includes(verb) && !isCompound,
    sets: assignments.flatMap((token, index) =>
      token.depth === 0 && isIdentifier(token) && assignments[index + 1]?.key === '=' ? (token.text ?? []) : [],
    ),
    by: [...new Set(where.flatMap((token) => columns.get(token) ?? []))],
    confinedTo: isCut ? {} : confinement(where, (token) => (shown(token) === token.text ? token.text : undefined)),
    statement: print(tokens, shown),
    // Lists of any length are one shape.
    shape: digest(
      tokens
        .map(({ kind, text }) => (kind === 'value' ? '?' : text))
        .join(' ')
        .replace(/\?( , \?)+/g, '?'),
    ),
    values: !isCut && tokens.every(isKnown) ? digest(tokens.map(({ text }) => text)) : undefined,
    keys: digest(tokens.flatMap((token) => (token.kind === 'value' && !batch.has(token) ? [token.text] : []))),
    // Its list of keys may be what was left out.
    isBatch: batch.size > 0 || (isCut && whereAt < 0),
  };
}

const isComma = ({ key }: Token) => key === ',';

/** A store that does not speak SQL has no columns to judge values by, so only the command's name is kept. */
function command(text: string, system: string): Statement {
  const verb = `${system} ${/^[a-z]+/i.exec(text)?.[0].toLowerCase() ?? 'command'}`;
  const facts = { verb, isWrite: false, isPlain: false, sets: [], by: [], confinedTo: {}, statement: verb };
  return { ...facts, isBatch: false, shape: verb, keys: '' };
}

function tableOf(tokens: Token[], verb: string, wordAt: (words: string[]) => number): string | undefined {
  const leads = verb === 'update' ? ['update'] : ['into', 'from', 'table'];
  const isLead = ({ key = '' }: Token, index: number) => leads.includes(key) && isIdentifier(tokens[index + 1]);
  const outer = wordAt(leads);
  let at = (isIdentifier(tokens[outer + 1]) && outer >= 0 ? outer : tokens.findIndex(isLead)) + 1;
  if (at === 0) return undefined;
  if (tokens[at]?.key === 'or') at += 2;
  if (['only', 'ignore'].includes(tokens[at]?.key ?? '')) at++;
  while (tokens[at + 1]?.key === '.') at += 2;
  return isIdentifier(tokens[at]) ? tokens[at]?.text : undefined;
}

/** The columns in `a = 1 and b in (2, 3)`, with their values. Any `or`, `not` or subquery could widen the condition. */
function confinement(where: Token[], known: (token: Token) => string | undefined): Record<string, string[]> {
  const widens = ({ key = '' }: Token, index: number) =>
    ['or', '|', 'xor', 'select', 'case'].includes(key) || (key === 'not' && where[index - 1]?.key !== 'is');
  if (where.some(widens)) return {};
  const terms: Token[][] = [[]];
  for (const [index, token] of where.entries()) {
    const isCast = token.key === '::' || where[index - 1]?.key === '::';
    const isQualifier = token.key === '.' || where[index + 1]?.key === '.';
    if (token.key === 'and') terms.push([]);
    else if (!isCast && !isQualifier && !['(', ')', ',', ';'].includes(token.key ?? '')) terms.at(-1)?.push(token);
  }
  return Object.fromEntries(
    terms.flatMap(([column, operator, ...rest]) => {
      const values = rest.map((token) => (token.kind === 'value' ? known(token) : undefined));
      const isExact = isIdentifier(column) && ['=', 'in'].includes(operator?.key ?? '') && !values.includes(undefined);
      return isExact ? [[column?.text, values]] : [];
    }),
  );
}

/** Without quotes around names, and without a select's long list of columns. */
function print(tokens: Token[], shown: (token: Token) => string | undefined): string {
  const from = tokens[0]?.key === 'select' ? tokens.findIndex(({ key, depth }) => key === 'from' && depth === 0) : -1;
  const words = tokens.map((token, index) => {
    if (from > 12 && index > 0 && index < from) return index === 1 ? ' …' : '';
    return (token.isSpaced ? ' ' : '') + (token.kind === 'value' ? asLiteral(shown(token)) : nameIn(tokens, index));
  });
  const text = words.join('').trim();
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
}

/** MySQL and SQLite also take double quotes around text, so a lone name where a value may stand is left out. */
function nameIn(tokens: Token[], index: number): string {
  const { kind, text = '' } = tokens[index] as Token;
  if (kind !== 'name') return text;
  const before = tokens[index - 1]?.key ?? '';
  const isInRows =
    tokens.slice(0, index).findLast(({ kind, depth }) => kind === 'word' && depth === 0)?.key === 'values';
  const mayBeText = (['=', 'like'].includes(before) || isInRows) && tokens[index + 1]?.key !== '.';
  return mayBeText ? '?' : maskText(text);
}
