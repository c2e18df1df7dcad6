import { type ParserOptions, type ParserPlugin, parse, parseExpression } from '@babel/parser';
import type * as Babel from '@babel/types';
import { dottedName, type Expression, type Import, isDottedName, OPAQUE, type Script, type Statement } from './ir.ts';
import { lower } from './lower-expression.ts';
import { lowerPattern, namesIn } from './lower-pattern.ts';
import { lowerBlock } from './lower-statement.ts';
import { keysOfType } from './lower-type.ts';
import { type Lowering, lineOf } from './lowering.ts';

/** A piece of code and where it starts. `language` is a file extension or a `lang` attribute. */
export interface Code {
  file: string;
  text: string;
  line: number;
  language: string;
  /** It is markup that may or may not be JSX. Any error then throws, and only the elements with these tags are kept. */
  keeps?: (tag: string) => boolean;
}

export const emptyScript = (): Script => ({
  body: [],
  setup: [],
  imports: new Map(),
  exports: new Map(),
  exportsAllOf: [],
  exportLines: new Map(),
  loads: [],
  types: new Map(),
  changing: new Set(),
});

function optionsFor({ line, language, keeps }: Code): ParserOptions {
  const plugins: ParserPlugin[] = ['decorators-legacy', 'deprecatedImportAssert'];
  if (language.includes('ts')) plugins.push('typescript');
  if (!language.endsWith('ts')) plugins.push('jsx');
  return {
    sourceType: 'module',
    startLine: line,
    plugins,
    attachComment: false,
    errorRecovery: !keeps,
    allowReturnOutsideFunction: true,
  };
}

const startLowering = (
  { file, text, keeps }: Code,
  { changing, loads }: Pick<Script, 'changing' | 'loads'> = { changing: new Set(), loads: [] },
): Lowering => ({
  file,
  text,
  keeps,
  changing,
  loads,
  locals: new Set(),
  inConstructor: false,
  around: [],
});

/** Adds the code's imports and exports to `script` and returns its statements. Throws on a syntax error. */
export function readModule(code: Code, script: Script): Statement[] {
  const at = startLowering(code, script);
  return lowerBlock(
    at,
    parse(code.text, optionsFor(code)).program.body.flatMap((node) => takeModuleSyntax(at, node, script)),
  );
}

const nameOf = (node: Babel.Identifier | Babel.StringLiteral): string => ('name' in node ? node.name : node.value);

/** Records an import or export, and returns the plain statement that is left. */
function takeModuleSyntax(at: Lowering, node: Babel.Statement, script: Script): Babel.Node[] {
  const line = lineOf(node);
  const exportAs = (name: string, what: string | Import) => {
    script.exports.set(name, what);
    script.exportLines.set(name, line);
  };
  switch (node.type) {
    case 'ImportDeclaration':
      if (node.specifiers.length === 0) script.loads.push({ from: node.source.value, name: '', line });
      for (const item of node.importKind === 'type' ? [] : node.specifiers) {
        if (item.type === 'ImportSpecifier' && item.importKind === 'type') continue;
        const whole = item.type === 'ImportNamespaceSpecifier' ? '*' : 'default';
        const name = item.type === 'ImportSpecifier' ? nameOf(item.imported) : whole;
        script.imports.set(item.local.name, { from: node.source.value, name, line });
      }
      return [];
    case 'TSInterfaceDeclaration':
    case 'TSTypeAliasDeclaration':
      script.types.set(node.id.name, keysOfType(node));
      return [];
    case 'ExportAllDeclaration':
      script.exportsAllOf.push({ from: node.source.value, name: '*', line });
      return [];
    case 'ExportNamedDeclaration':
      for (const item of node.specifiers) {
        const name = item.type === 'ExportSpecifier' ? nameOf(item.local) : '*';
        exportAs(nameOf(item.exported), node.source ? { from: node.source.value, name, line } : name);
      }
      if (!node.declaration) return [];
      for (const name of declaredBy(at, node.declaration)) exportAs(name, name);
      return [node.declaration];
    case 'ExportDefaultDeclaration': {
      const { declaration } = node;
      const [name] = declaredBy(at, declaration);
      exportAs('default', name ?? 'default');
      if (name) return [declaration];
      const id: Babel.Identifier = { type: 'Identifier', name: 'default' };
      const init = declaration as Babel.Expression;
      return [{ type: 'VariableDeclaration', kind: 'const', declarations: [{ type: 'VariableDeclarator', id, init }] }];
    }
    default:
      return [node];
  }
}

function declaredBy(at: Lowering, node: Babel.Node): string[] {
  if (node.type === 'VariableDeclaration')
    return node.declarations.flatMap(({ id }) => namesIn(lowerPattern(at, id, 'declare')));
  return node.type.endsWith('Declaration') && 'id' in node && node.id?.type === 'Identifier' ? [node.id.name] : [];
}

/** An expression in a template; opaque when it is malformed. */
export function readExpression(code: Code): Expression {
  // Most are a plain name, which is not worth starting a parser for.
  if (isDottedName(code.text)) return dottedName(code.text);
  try {
    return lower(startLowering(code), parseExpression(code.text, optionsFor(code)));
  } catch {
    return OPAQUE;
  }
}

/** An event attribute: an expression, or statements, which become a function. */
export function readHandler(code: Code): Expression {
  const value = readExpression(code);
  return value === OPAQUE ? readExpression({ ...code, text: `() => {${code.text}\n}` }) : value;
}
