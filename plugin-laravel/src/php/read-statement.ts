import type { Node } from './ast.ts';
import { docTags } from './names.ts';
import { readClass, readFunction } from './read-declaration.ts';
import { equalsAny, NOTHING, read } from './read-expression.ts';
import { lineOf, type Part, partsOf, partsWithComments, type Source } from './source.ts';

const DECLARES_CLASS = new Set(['class_declaration', 'trait_declaration', 'interface_declaration', 'enum_declaration']);

export function readStatement(source: Source, part: Part): Node {
  switch (part.type) {
    case 'expression_statement':
    case 'by_ref':
    case 'else_clause':
      return read(source, partsOf(part)[0]);
    case 'return_statement': {
      const [value] = partsOf(part);
      return { kind: 'return', value: value && read(source, value) };
    }
    case 'unset_statement':
      return { kind: 'call', name: 'unset', args: partsOf(part).map((each) => read(source, each)), line: lineOf(part) };
    case 'continue_statement':
      return { kind: 'leave' };
    case 'if_statement':
      return readIf(source, partsOf(part));
    case 'switch_statement':
      return readSwitch(source, partsOf(part));
    case 'foreach_statement':
      return readForeach(source, partsOf(part));
    case 'try_statement':
      return readTry(source, partsOf(part));
    case 'for_statement':
    case 'while_statement':
    case 'do_statement':
      return { kind: 'branch', test: NOTHING, testText: 'a loop runs', whenTrue: readBlock(source, part) };
    case 'list_literal':
      return { kind: 'array', items: partsOf(part).map((item) => ({ value: read(source, item), line: lineOf(item) })) };
    case 'namespace_definition': {
      const parts = partsOf(part);
      source.names.enter(parts[0]?.type === 'namespace_name' ? source.text(parts[0]) : '');
      const body = parts.find(({ type }) => type === 'compound_statement');
      return read(source, body);
    }
    case 'namespace_use_declaration':
      readImports(source, part);
      return NOTHING;
    case 'text':
    case 'text_interpolation':
    case 'php_tag':
      return NOTHING;
    default:
      return readBlock(source, part);
  }
}

function readBlock(source: Source, block: Part): Node {
  const body: Node[] = [];
  let comment: string | undefined;
  for (const part of partsWithComments(block)) {
    if (part.type === 'comment') {
      comment = source.glance(part);
      continue;
    }
    if (DECLARES_CLASS.has(part.type)) readClass(source, part, comment);
    else if (part.type === 'function_definition') source.functions.push(readFunction(source, part, comment));
    else {
      const node = read(source, part);
      if (comment) body.push(...hints(source, comment, node));
      if (node !== NOTHING) body.push(node);
    }
    comment = undefined;
  }
  // A copy has no spare room.
  return { kind: 'block', body: body.slice() };
}

function hints(source: Source, comment: string | undefined, next: Node): Node[] {
  const assigned = next.kind === 'assign' && next.target.kind === 'variable' ? next.target.name : undefined;
  return docTags(comment).flatMap(({ tag, type: written, variable = assigned }) => {
    const type = tag === 'var' ? source.names.type(written) : undefined;
    return type && variable ? [{ kind: 'hint' as const, variable, type }] : [];
  });
}

function readIf(source: Source, [test, body, next, ...rest]: Part[]): Node {
  if (!test) return NOTHING;
  return {
    kind: 'branch',
    test: read(source, test),
    testText: source.text(test).slice(1, -1).trim(),
    whenTrue: read(source, body),
    whenFalse:
      next?.type === 'else_if_clause' ? readIf(source, [...partsOf(next), ...rest]) : next && read(source, next),
  };
}

function readSwitch(source: Source, [subjectPart, block]: Part[]): Node {
  if (!subjectPart || !block) return NOTHING;
  const subject = read(source, subjectPart);
  const arms: { options: Node[]; whenTrue: Node }[] = [];
  let options: Node[] = [];
  let otherwise: Node | undefined;
  for (const arm of partsOf(block)) {
    const body = partsOf(arm).map((part) => read(source, part));
    if (arm.type === 'default_statement') {
      otherwise = { kind: 'block', body };
      options = [];
      continue;
    }
    options.push(body.shift() ?? NOTHING);
    if (body.length === 0) continue;
    arms.push({ options, whenTrue: { kind: 'block', body } });
    options = [];
  }
  const testText = source.text(subjectPart).slice(1, -1);
  const chain = arms.reduceRight<Node | undefined>(
    (whenFalse, arm) => ({
      kind: 'branch',
      test: equalsAny(subject, arm.options),
      testText,
      whenTrue: arm.whenTrue,
      whenFalse,
    }),
    otherwise,
  );
  return chain ?? NOTHING;
}

function readForeach(source: Source, [list, target, body]: Part[]): Node {
  const [key, value] = target?.type === 'pair' ? partsOf(target) : [undefined, target];
  return {
    kind: 'foreach',
    source: read(source, list),
    key: key && read(source, key),
    value: read(source, value),
    body: read(source, body),
  };
}

function readTry(source: Source, [body, ...clauses]: Part[]): Node {
  return {
    kind: 'try',
    body: read(source, body),
    catches: clauses.map((clause) => {
      const parts = partsOf(clause);
      const types = parts[0]?.type === 'type_list' ? partsOf(parts[0]) : [];
      return {
        types: types.map((type) => source.names.resolve(source.glance(type))),
        body: read(source, parts.at(-1)),
      };
    }),
  };
}

function readImports(source: Source, declaration: Part): void {
  const text = source.glance(declaration);
  if (/^use\s+(function|const)\s/i.test(text)) return;
  // Nearly every import is a single plain name, which needs no further nodes.
  const plain = /^use ([\w\\]+);$/.exec(text)?.[1];
  if (plain) {
    source.names.import(plain);
    return;
  }
  const parts = partsOf(declaration);
  const [prefix, group] = parts;
  const isGroup = prefix && group?.type === 'namespace_use_group';
  for (const clause of isGroup ? partsOf(group) : parts) {
    const [name, alias] = partsOf(clause).map((part) => source.text(part));
    if (name) source.names.import(isGroup ? `${source.text(prefix)}\\${name}` : name, alias);
  }
}
