import { type Constraint, compileConstraint } from './constraint.ts';
import { parameterAt } from './spellings.ts';

export interface Parameter {
  /** The separator that is left out along with an optional parameter. */
  lead: string;
  optional: boolean;
  /** May hold separators. */
  spans: boolean;
  constraint?: Constraint;
  /** Its regular expression, when that cannot be read. Any value then fits. */
  unread?: string;
}

export type Token = string | Parameter;

const PLAIN_TEXT = /[^{<([:*]+/y;

type Constraints = Record<string, string>;

/** A path's literals and parameters, without its final slash. It has been through `withoutGroups`. */
export function parsePath(path: string, constraints: Constraints = {}): Token[] {
  return tokenize(trimmed(path), constraints, '/');
}

const trimmed = (path: string): string => `/${path}`.replace(/^\/+/, '/').replace(/\/\??$/, '');

/** The whole segments that such a path starts with, before anything that may be a parameter. */
export function literalPrefix(path: string): string {
  const text = trimmed(path);
  PLAIN_TEXT.lastIndex = 0;
  const end = PLAIN_TEXT.test(text) ? PLAIN_TEXT.lastIndex : 0;
  return end === text.length ? text : text.slice(0, text.lastIndexOf('/', end));
}

export function parseDomain(domain: string, constraints: Constraints = {}): Token[] {
  const tokens = tokenize(domain.replace(/^\w+:\/\//, '').replace(/(:\d+)?\/?$/, ''), constraints, '.');
  return tokens.map((token) => (typeof token === 'string' ? token.toLowerCase() : token));
}

function tokenize(text: string, constraints: Constraints, separator: string): Token[] {
  const tokens: Token[] = [];
  let literal = '';
  for (let index = 0; index < text.length; ) {
    PLAIN_TEXT.lastIndex = index;
    const isPlain = PLAIN_TEXT.test(text);
    const found = isPlain ? undefined : parameterAt(text, index);
    if (!found) {
      const end = isPlain ? PLAIN_TEXT.lastIndex : index + 1;
      literal += text.slice(index, end);
      index = end;
      continue;
    }
    const { name, pattern, rest } = found.spelled;
    const source = (Object.hasOwn(constraints, name) && constraints[name]) || pattern || undefined;
    const constraint = source === undefined ? undefined : compileConstraint(source);
    const optional = Boolean(found.spelled.optional || constraint?.(''));
    const endsSegment = found.end === text.length || text[found.end] === separator;
    const lead = optional && endsSegment && /[./]$/.test(literal) ? literal.slice(-1) : '';
    const before = literal.slice(0, literal.length - lead.length);
    if (before) tokens.push(before);
    const spans = Boolean(rest) || (source !== undefined && mayHold(source, separator));
    tokens.push({ lead, optional, constraint, spans, unread: constraint ? undefined : source });
    literal = '';
    index = found.end;
  }
  return literal ? [...tokens, literal] : tokens;
}

/** Whether an expression could accept the separator; the expression itself has the last word. */
const mayHold = (source: string, separator: string): boolean =>
  /(?<!\\)\.|\[\^|\\[SWD]/.test(source.replace(/\[\^[^\]]*\/[^\]]*\]/g, '')) ||
  source.replace(/\[\^[^\]]*\]/g, '').includes(separator);

const SCORE = { literal: 8, mixed: 7, constrained: 6, plain: 5, end: 4, optional: 3, rest: 1 };

/** A digit for each segment, so that of two paths that fit one URL the greater text is the more specific. */
export function specificity(tokens: Token[]): string {
  const segments: Token[][] = [];
  for (const token of tokens) {
    const [same, ...further] = (typeof token === 'string' ? token : token.lead).split('/');
    if (same) segments.at(-1)?.push(same);
    for (const text of further) segments.push(text ? [text] : []);
    if (typeof token !== 'string') segments.at(-1)?.push(token);
  }
  return [...segments.map(scoreSegment), SCORE.end].join('');
}

function scoreSegment(segment: Token[]): number {
  const parameters = segment.filter((token) => typeof token !== 'string');
  const [first] = parameters;
  if (!first) return SCORE.literal;
  if (parameters.some(({ spans }) => spans)) return SCORE.rest + Number(segment.length > 1);
  if (segment.length > 1) return SCORE.mixed;
  if (first.optional) return SCORE.optional;
  return first.constraint ? SCORE.constrained : SCORE.plain;
}
