import { readParameters } from './brackets.ts';
import { firstLineOf, readExpression, readExpressions, startsExpression } from './expressions.ts';
import type { Assignment, Expression, Import, Statement } from './nodes.ts';
import type { Tokens } from './tokens.ts';

const UPDATES = new Set('+= -= *= /= //= %= @= &= |= ^= **= <<= >>='.split(' '));

/** The statements up to the end of the line. One counts only if it ends where it should. */
export function readSimpleStatements(tokens: Tokens, body: Statement[]): void {
  do {
    const read = readSimple(tokens);
    if (tokens.kind !== 'newline') tokens.expect(';');
    if (Array.isArray(read)) for (const one of read) body.push(one);
    else if (read) body.push(read);
  } while (!tokens.take('newline'));
}

export const assignment = (
  targets: Expression[],
  value: Expression | undefined,
  line: number,
  annotation?: Expression,
  operator?: string,
): Assignment => ({ kind: 'assign', targets, value, annotation, operator, line });

function readSimple(tokens: Tokens): Statement | Import[] | undefined {
  if (startsExpression(tokens)) return readAssignmentOrExpression(tokens);
  const { kind, line } = tokens;
  if (kind === 'import' || kind === 'from') return readImports(tokens);
  if (tokens.take('return')) {
    return { kind: 'return', value: startsExpression(tokens) ? readExpressions(tokens) : undefined };
  }
  if (tokens.take('raise')) {
    const value = startsExpression(tokens) ? readExpression(tokens) : undefined;
    if (value && tokens.take('from')) readExpression(tokens);
    return { kind: 'raise', value };
  }
  if (tokens.take('continue')) return { kind: 'continue' };
  if (tokens.take('assert') || tokens.take('del')) {
    const parts = [kind === 'del' ? readExpressions(tokens) : readExpression(tokens)];
    if (tokens.take(',')) parts.push(readExpression(tokens));
    return { kind: 'expression', value: { kind: 'other', parts, line } };
  }
  if (tokens.take('global') || tokens.take('nonlocal')) {
    do tokens.name();
    while (tokens.take(','));
  } else if (!tokens.take('pass')) tokens.expect('break');
  return undefined;
}

function readAssignmentOrExpression(tokens: Tokens): Statement | undefined {
  const first = readExpressions(tokens);
  const line = firstLineOf(first);
  const { kind } = tokens;
  if (tokens.take('=')) {
    const targets = [first];
    let value = readExpressions(tokens);
    for (; tokens.take('='); value = readExpressions(tokens)) targets.push(value);
    return assignment(targets, value, line);
  }
  if (tokens.take(':')) {
    const annotation = readExpression(tokens);
    return assignment([first], tokens.take('=') ? readExpressions(tokens) : undefined, line, annotation);
  }
  if (UPDATES.has(kind)) {
    tokens.next();
    return assignment([first], readExpressions(tokens), line, undefined, kind.slice(0, -1));
  }
  if (kind === 'name' && first.kind === 'name' && first.name === 'type') {
    const name = tokens.name();
    if (tokens.take('[')) readParameters(tokens, ']');
    tokens.expect('=');
    return assignment([{ kind: 'name', name, line }], readExpression(tokens), line);
  }
  // Docstrings would only take memory.
  return first.kind === 'literal' && typeof first.value === 'string' ? undefined : { kind: 'expression', value: first };
}

function readImports(tokens: Tokens): Import[] {
  const { line } = tokens;
  const from = tokens.take('from') ? readSourceModule(tokens) : undefined;
  tokens.expect('import');
  if (from && tokens.take('*')) return [{ kind: 'import', module: from, member: '*', alias: undefined, line }];
  const imports: Import[] = [];
  const isBracketed = from && tokens.take('(');
  do {
    const name = from ? tokens.name() : readDottedName(tokens);
    const alias = tokens.take('as') ? tokens.name() : undefined;
    imports.push({ kind: 'import', module: from ?? name, member: from && name, alias, line });
  } while (tokens.take(',') && tokens.kind !== ')');
  if (isBracketed) tokens.expect(')');
  return imports;
}

function readSourceModule(tokens: Tokens): string {
  let dots = '';
  for (; tokens.kind === '.' || tokens.kind === '...'; tokens.next()) dots += tokens.kind;
  return dots && tokens.kind === 'import' ? dots : dots + readDottedName(tokens);
}

function readDottedName(tokens: Tokens): string {
  let name = tokens.name();
  while (tokens.take('.')) name += `.${tokens.name()}`;
  return name;
}
