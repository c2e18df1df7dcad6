import type { Connection } from 'webscope/plugin';
import { type Token, tokenize } from './tokens.ts';

const LONGEST_STATEMENT = 100_000;
const READ_VERBS = ['select', 'with', 'values', 'table', 'show', 'explain', 'describe', 'desc', 'pragma'];
const PRAGMAS_THAT_TAKE_A_NAME = /_(x?info|list|check)$/;
const POSTGRES_SIDE_EFFECTS =
  /^(lo_export|pg_file_\w+|dblink\w*|pg_(terminate|cancel)_backend|pg_reload_conf|pg_promote|pg_stat_\w*reset\w*|pg_(create|drop)_\w+_slot)$/;

/**
 * The database refuses writes to its tables. This refuses what a read-only transaction lets through:
 * files, other databases, a second statement, and ways out of the transaction.
 */
export function guardStatement(statement: string, engine: Connection['engine']): Token[] {
  if (statement.length > LONGEST_STATEMENT) throw new Error(`A statement may have ${LONGEST_STATEMENT} characters.`);
  if (statement.includes('\0')) throw new Error('The statement holds a NUL character.');
  const tokens = tokenize(statement, engine);
  while (isMark(tokens.at(-1), ';')) tokens.pop();
  const verb = tokens.find((token) => !isMark(token, '('));
  if (!verb) throw new Error('Give a statement, such as: sql "SELECT count(*) FROM invoices"');

  const refusal = refusalOfShape(tokens, verb) ?? ENGINE_REFUSALS[engine](tokens);
  if (refusal) throw new Error(`Refused: ${refusal}.`);
  return tokens;
}

const isMark = (token: Token | undefined, text: string) => token?.kind === 'mark' && token.text === text;

function refusalOfShape(tokens: Token[], verb: Token): string | undefined {
  if (tokens.some(({ kind }) => kind === 'hiddenCode')) return 'the server would run what is in a /*! comment';
  if (tokens.some((token) => isMark(token, ';'))) return 'one statement at a time';
  if (verb.kind === 'word' && READ_VERBS.includes(verb.text)) return undefined;
  return `the session is read-only, and ${verb.text.slice(0, 30).toUpperCase()} does not start a read (SELECT, WITH, SHOW, EXPLAIN)`;
}

const ENGINE_REFUSALS: Record<Connection['engine'], (tokens: Token[]) => string | undefined> = {
  postgres(tokens) {
    const calls = tokens.filter((token, index) => token.kind !== 'string' && isMark(tokens[index + 1], '('));
    const outside = calls.find(({ text }) => POSTGRES_SIDE_EFFECTS.test(text));
    if (outside) return `${outside.text}() acts outside the read-only transaction`;
    const setsMode =
      calls.some(({ text }) => text === 'set_config') && tokens.some(({ text }) => text.includes('read_only'));
    return setsMode ? 'the session stays read-only' : undefined;
  },
  mysql(tokens) {
    const writesFile = tokens.some(
      ({ kind, text }, index) =>
        kind === 'word' && /^(out|dump)file$/.test(text) && tokens[index + 1]?.kind === 'string',
    );
    return writesFile ? 'the session is read-only, and writes no file' : undefined;
  },
  sqlite(tokens) {
    const words = tokens.filter(({ text }) => !['explain', 'query', 'plan'].includes(text));
    if (words[0]?.text !== 'pragma') return undefined;
    const argument = words.findIndex((token) => isMark(token, '=') || isMark(token, '('));
    const isRead = argument === -1 || PRAGMAS_THAT_TAKE_A_NAME.test(words[argument - 1]?.text ?? '');
    return isRead ? undefined : 'the session is read-only, and this PRAGMA changes a setting';
  },
};
