import type { Syntax, SyntaxNode } from 'webscope/plugin';
import { toArguments, toExpression, toParameters } from './expressions.ts';
import type { Expression, Import, ParsedFile, Statement } from './nodes.ts';
import { type Branch, childOfType, copyTree } from './tree.ts';

const IMPORT = /^(?:from(.*?[\s.]))?import(?=[\s(*])(.*)/s;

export const readPython = (syntax: Syntax): ParsedFile => toFile(syntax, copyTree(syntax));

/** Enough to list a file's definitions and imports, for much less work. */
export const readOutline = (syntax: Syntax): ParsedFile =>
  toFile(
    syntax,
    copyTree(syntax, (block) => block.includes('import')),
  );

function toFile(syntax: Syntax, tree: Branch): ParsedFile {
  const imports: Import[] = [];
  const body = toBlock(tree, imports);
  return { body, imports, errorLine: syntax.root.hasError ? firstErrorLine(syntax.root) : undefined };
}

function firstErrorLine(node: SyntaxNode): number {
  const broken = node.isError ? undefined : node.children.find((child) => child.hasError);
  return broken ? firstErrorLine(broken) : node.startPosition.row + 1;
}

function toBlock(node: Branch | undefined, imports: Import[]): Statement[] {
  const block: Statement[] = [];
  for (const child of node?.children ?? []) block.push(...toStatements(child, imports));
  return block;
}

function toStatements(node: Branch, imports: Import[], decorators: Expression[] = []): Statement[] {
  const parts = node.children;
  const { 0: first, 1: second } = parts;
  const bodyOf = (owner: Branch) => toBlock(childOfType(owner, 'block'), imports);
  const clauses = (...types: string[]) => parts.filter(({ type }) => types.includes(type));
  const { line } = node;
  switch (node.type) {
    case 'expression_statement':
      if (first?.type.endsWith('assignment')) return [toAssignment(first)];
      // Docstrings would only take memory.
      return first?.type === 'string' ? [] : [{ kind: 'expression', value: toExpression(first) }];
    case 'type_alias_statement':
      return [{ kind: 'assign', targets: [toExpression(first)], value: toExpression(second), line }];
    case 'import_statement':
    case 'import_from_statement': {
      const found = toImports(node);
      imports.push(...found);
      return found;
    }
    case 'decorated_definition':
      return toStatements(parts.at(-1) as Branch, imports, clauses('decorator').map(toExpression));
    case 'function_definition': {
      const returns = childOfType(node, 'type');
      const parameters = toParameters(childOfType(node, 'parameters'));
      const signature = { name: first?.text ?? '', parameters, returns: returns && toExpression(returns) };
      return [{ kind: 'def', ...signature, decorators, body: bodyOf(node), line }];
    }
    case 'class_definition': {
      const args = toArguments(childOfType(node, 'argument_list'));
      return [{ kind: 'class', name: first?.text ?? '', args, decorators, body: bodyOf(node), line }];
    }
    case 'if_statement':
    case 'while_statement':
      return [node, ...clauses('elif_clause', 'else_clause')].reduceRight<Statement[]>(
        (otherwise, clause) =>
          clause.type === 'else_clause'
            ? bodyOf(clause)
            : [{ kind: 'if', test: toExpression(clause.children[0]), body: bodyOf(clause), otherwise }],
        [],
      );
    case 'for_statement': {
      const loop = { target: toExpression(first), source: toExpression(second) };
      return [{ kind: 'for', ...loop, body: bodyOf(node) }, ...clauses('else_clause').flatMap(bodyOf)];
    }
    case 'try_statement': {
      const body = [node, ...clauses('else_clause')].flatMap(bodyOf);
      const handlers = clauses('except_clause', 'except_group_clause').flatMap(bodyOf);
      return [{ kind: 'try', body, handlers }, ...clauses('finally_clause').flatMap(bodyOf)];
    }
    case 'with_statement':
      return [...(first?.children ?? []).map(toWithItem), ...bodyOf(node)];
    case 'match_statement':
      return [{ kind: 'expression', value: toExpression(first) }, ...bodyOf(node)];
    case 'case_clause':
      return [{ kind: 'if', test: { kind: 'other', parts: [], line }, body: bodyOf(node), otherwise: [] }];
    case 'return_statement':
      return [{ kind: 'return', value: first && toExpression(first) }];
    case 'raise_statement':
      return [{ kind: 'raise', value: first && toExpression(first) }];
    case 'continue_statement':
      return [{ kind: 'continue' }];
    case 'assert_statement':
    case 'delete_statement':
      return [{ kind: 'expression', value: toExpression(node) }];
    case 'ERROR':
      return toBlock(node, imports);
    default:
      return [];
  }
}

function toAssignment(node: Branch): Statement {
  const [target, added] = node.children;
  const { line } = node;
  const targets = [toExpression(target)];
  if (node.type === 'augmented_assignment') {
    return { kind: 'assign', targets, value: toExpression(added), operator: node.operator?.slice(0, -1), line };
  }
  let value = assignedBy(node);
  for (; value?.type === 'assignment'; value = assignedBy(value)) targets.push(toExpression(value.children[0]));
  const annotation = childOfType(node, 'type');
  const typed = annotation && toExpression(annotation);
  return { kind: 'assign', targets, value: value && toExpression(value), annotation: typed, line };
}

const assignedBy = ({ children }: Branch): Branch | undefined =>
  children.find(({ type }, index) => index > 0 && type !== 'type');

function toWithItem({ children: [item], line }: Branch): Statement {
  if (item?.type !== 'as_pattern') return { kind: 'expression', value: toExpression(item) };
  const [value, target] = item.children;
  return { kind: 'assign', targets: [toExpression(target)], value: toExpression(value), line };
}

function toImports({ text, line }: Branch): Import[] {
  const { 1: source, 2: names = '' } = IMPORT.exec(text.replace(/#.*|\\/g, '')) ?? [];
  const from = source?.replace(/\s/g, '');
  return names.split(',').flatMap((part): Import | [] => {
    const { 0: original = '', 1: alias } = part.split(/\sas\s/).map((word) => word.replace(/[\s()]/g, ''));
    return original ? { kind: 'import', module: from ?? original, member: from && original, alias, line } : [];
  });
}
