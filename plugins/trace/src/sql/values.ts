// Ties each value of a statement to its column, since that decides whether it may be shown.
import { isKeyColumn, isSecretName, isSecretValue, isValueColumn, MASK, maskDocument } from 'webscope/plugin';
import { isIdentifier, type Token } from './tokens.ts';

const LONGEST_VALUE = 60;
const COMPARES = ['=', '<', '>', '<=', '>=', '<>', '!=', 'like', 'ilike', 'in', 'between'];
/** These tables hold whatever the app puts there, under column names that tell nothing. */
const OPAQUE_TABLE = /(^|_)(sessions?|cache|jobs)$/i;

export function columnsOfValues(tokens: Token[]): Map<Token, string> {
  const columns = new Map<Token, string>();
  const rowsAt = tokens.findIndex(({ key, depth }) => key === 'values' && depth === 0);
  const listed = tokens.slice(0, Math.max(rowsAt, 0)).filter((token) => token.depth === 1 && isIdentifier(token));
  let inRows = false;
  let position = 0;
  for (const [index, token] of tokens.entries()) {
    const { key, depth, kind } = token;
    if (depth === 0 && kind === 'word') inRows = index === rowsAt;
    if (depth === 0) position = 0;
    if (depth === 1 && key === ',') position++;
    const column = kind === 'value' && (inRows ? listed[position]?.text : comparedWith(tokens, index));
    if (column) columns.set(token, column);
  }
  return columns;
}

/** `name` in `name = ?`, `lower(name) like ?` and `name not in (?, ?)`. */
function comparedWith(tokens: Token[], index: number): string | undefined {
  // SQLAlchemy writes `? = plant.bed_id`.
  if (tokens[index + 1]?.key === '=') {
    const column = tokens[index + (tokens[index + 3]?.key === '.' ? 4 : 2)];
    return isIdentifier(column) && tokens[index + 3]?.key !== '(' ? column?.text : undefined;
  }
  let at = index - 1;
  while (tokens[at]?.key === ',' && tokens[at - 1]?.kind === 'value') at -= 2;
  if (tokens[at]?.key === '(') at--;
  else if (at !== index - 1) return undefined;
  if (!COMPARES.includes(tokens[at]?.key ?? '')) return undefined;
  do at--;
  while (tokens[at]?.key === ')' || tokens[at]?.key === 'not');
  if (tokens[at - 1]?.key === '::') at -= 2;
  return isIdentifier(tokens[at]) ? tokens[at]?.text : undefined;
}

/** Gives the text that may be shown for a value. One whose column is not known could be anything, and is left out. */
export function valueMasker(tokens: Token[], columns: Map<Token, string>): (token: Token) => string | undefined {
  const isOpaque = tokens.some(({ text = '' }, index) => {
    const isTable = ['from', 'into', 'update', 'join'].includes(tokens[index - 1]?.key ?? '');
    const isQualified =
      tokens[index - 1]?.key === '.' && ['from', 'into', 'update'].includes(tokens[index - 3]?.key ?? '');
    return (isTable || isQualified) && (OPAQUE_TABLE.test(text) || isSecretName(text.replace(/s$/i, '')));
  });
  const settings = [...columns].flatMap(([{ text }, column]) => (isKeyColumn(column) ? (text ?? []) : []));
  return (token) => {
    const { text } = token;
    const column = columns.get(token);
    if (text === undefined) return undefined;
    const isSmallNumber = /^\d{1,3}$/.test(text);
    if (!column) return isSmallNumber ? text : undefined;
    const isSetting =
      isValueColumn(column) && (settings.length === 0 || settings.some((name) => isSecretValue(name, text)));
    return isSecretValue(column, text) || ((isOpaque || isSetting) && !isSmallNumber) ? MASK : maskValue(text);
  };
}

/** A probe marks the end of a value that it cut. Cut JSON cannot be read, so its secrets cannot be found. */
const maskValue = (text: string) => (/^\s*[[{].*…$/s.test(text) ? '…' : maskDocument(text));

export function asLiteral(text: string | undefined): string {
  if (text === undefined) return '?';
  if (text === MASK || text === 'null' || /^-?(0|[1-9]\d{0,19})(\.\d+)?$/.test(text)) return text;
  const line = text.replace(/\s+/g, ' ');
  return `'${line.length > LONGEST_VALUE ? `${line.slice(0, LONGEST_VALUE)}…` : line}'`;
}
