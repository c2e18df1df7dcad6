import { type ParserOptions, parse, parseExpression } from '@babel/parser';
import type { ExportNamedDeclaration, Statement } from '@babel/types';
import { type Block, type Expr, emptyBlock, type Module } from './expr.ts';
import { importOf, ScriptReader, withoutFunctions } from './script-reader.ts';
import { keyOf, lineOf } from './syntax.ts';

/** A piece of a file, and the line where it starts. */
export interface Source {
  text: string;
  line: number;
}

const optionsFor = (file: string, startLine: number): ParserOptions => ({
  sourceType: 'module',
  startLine,
  errorRecovery: true,
  attachComment: false,
  allowReturnOutsideFunction: true,
  allowAwaitOutsideFunction: true,
  allowUndeclaredExports: true,
  // Where JSX is not allowed, `<T>x` is a type.
  plugins: ['typescript', 'decorators-legacy', ...(/\.(m?js|[jt]sx|mdx)$/.test(file) ? (['jsx'] as const) : [])],
});

/** Adds a script's declarations and statements to `block`. A syntax error becomes a gap. */
export function readScript(module: Module, { text, line }: Source, block: Block = module): void {
  try {
    const reader = new ScriptReader(module, block);
    for (const statement of parse(text, optionsFor(module.file, line)).program.body)
      readStatement(statement, { module, block, reader });
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number } };
    module.gaps.push({
      file: module.file,
      line: loc?.line ?? line,
      reason: `syntax error: ${message.replace(/ \(\d+:\d+\)$/, '')}`,
    });
  }
}

/** Nothing when the text is not one expression. */
export function readExpression(
  module: Module,
  { text, line }: Source,
  placeholders?: Map<string, Expr>,
): Expr | undefined {
  try {
    return new ScriptReader(module, emptyBlock(), placeholders).read(
      parseExpression(text, optionsFor(module.file, line)),
    );
  } catch {
    return undefined;
  }
}

interface Target {
  module: Module;
  block: Block;
  reader: ScriptReader;
}

function readStatement(statement: Statement, target: Target): void {
  const { module, block, reader } = target;
  const line = lineOf(statement);
  if (statement.type === 'ImportDeclaration') {
    if (statement.importKind === 'type') return;
    const source = statement.source.value;
    if (statement.specifiers.length === 0) block.body.push(importOf(module, source, '', line));
    for (const specifier of statement.specifiers) {
      const whole = specifier.type === 'ImportNamespaceSpecifier' ? '*' : 'default';
      const name = specifier.type === 'ImportSpecifier' ? keyOf(specifier.imported) : whole;
      block.locals.set(specifier.local.name, importOf(module, source, name ?? '', line));
    }
  } else if (statement.type === 'ExportAllDeclaration') {
    importOf(module, statement.source.value, '*', line);
    module.reexported.push(statement.source.value);
  } else if (statement.type === 'ExportDefaultDeclaration') {
    const { declaration } = statement;
    const read = reader.read(declaration);
    const name = declaration.type.endsWith('Declaration') && 'id' in declaration && declaration.id?.name;
    module.exports.set('default', { value: name ? { kind: 'name', name } : read, line });
    if (read.kind !== 'name') block.body.push(withoutFunctions(read));
  } else if (statement.type === 'ExportNamedDeclaration') readNamedExport(statement, target);
  else reader.statements([statement]);
}

function readNamedExport(statement: ExportNamedDeclaration, { module, block, reader }: Target): void {
  if (statement.exportKind === 'type') return;
  const line = lineOf(statement);
  if (statement.declaration) {
    const known = block.locals.size;
    reader.statements([statement.declaration]);
    for (const name of [...block.locals.keys()].slice(known))
      module.exports.set(name, { value: { kind: 'name', name }, line });
  }
  for (const specifier of statement.specifiers) {
    const name = specifier.type === 'ExportSpecifier' ? (keyOf(specifier.local) ?? '') : '*';
    const value: Expr = statement.source
      ? importOf(module, statement.source.value, name, line)
      : { kind: 'name', name };
    module.exports.set(keyOf(specifier.exported) ?? '', { value, line });
  }
}
