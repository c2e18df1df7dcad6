import type {
  CallExpression,
  Function as FunctionNode,
  JSXElement,
  NewExpression,
  Node,
  ObjectExpression,
  OptionalCallExpression,
} from '@babel/types';
import { type Block, type Expr, emptyBlock, type Field, type Module, PROPS, UNDEFINED, UNKNOWN } from './expr.ts';
import { childrenOf, keyOf, lineOf, rootName } from './syntax.ts';

const CHANGES_IN_PLACE = new Set(['push', 'unshift', 'splice']);

/** Turns Babel's expressions and statements into `Expr`s. */
export class ScriptReader {
  readonly #module: Module;
  /** Names that stand for markup inside a template's expression. */
  readonly #placeholders: Map<string, Expr>;
  #block: Block;
  #returned: Expr[] = [];

  constructor(module: Module, block: Block, placeholders = new Map<string, Expr>()) {
    this.#module = module;
    this.#block = block;
    this.#placeholders = placeholders;
  }

  read(node: Node | null | undefined): Expr {
    if (!node) return UNDEFINED;
    const line = lineOf(node);
    switch (node.type) {
      case 'StringLiteral':
      case 'NumericLiteral':
      case 'BooleanLiteral':
        return { kind: 'literal', value: node.value, line };
      case 'NullLiteral':
        return { kind: 'literal', value: null, line };
      case 'Identifier':
        return node.name === 'undefined'
          ? UNDEFINED
          : (this.#placeholders.get(node.name) ?? { kind: 'name', name: node.name });
      case 'MetaProperty':
        return { kind: 'external', source: '', path: 'import.meta' };
      case 'TemplateLiteral':
        return {
          kind: 'join',
          parts: node.quasis.flatMap(({ value, tail }, index): Expr[] => [
            { kind: 'literal', value: value.cooked ?? value.raw, line },
            ...(tail ? [] : [this.read(node.expressions[index])]),
          ]),
        };
      case 'BinaryExpression':
        return node.operator === '+'
          ? { kind: 'join', parts: [this.read(node.left), this.read(node.right)] }
          : this.#other(node);
      case 'LogicalExpression': {
        const [first, second] = [this.read(node.left), this.read(node.right)];
        return node.operator === '&&'
          ? { kind: 'choice', test: first, ifTrue: second, ifFalse: UNDEFINED }
          : { kind: 'fallback', first, second };
      }
      case 'ConditionalExpression':
        return {
          kind: 'choice',
          test: this.read(node.test),
          ifTrue: this.read(node.consequent),
          ifFalse: this.read(node.alternate),
        };
      case 'MemberExpression':
      case 'OptionalMemberExpression': {
        const name = keyOf(node.property, node.computed);
        if (name === 'props' && keyOf(node.object) === 'Astro') return { kind: 'name', name: PROPS };
        return name === undefined ? this.#other(node) : { kind: 'member', of: this.read(node.object), name };
      }
      case 'CallExpression':
      case 'OptionalCallExpression':
      case 'NewExpression':
        return this.#call(node);
      case 'ObjectExpression':
        return { kind: 'object', fields: node.properties.map((property) => this.#field(property)) };
      case 'ArrayExpression':
        return node.elements.some((item) => item?.type === 'SpreadElement')
          ? this.#other(node)
          : { kind: 'list', items: node.elements.map((item) => this.read(item)) };
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
      case 'ObjectMethod':
      case 'ClassMethod':
      case 'ClassPrivateMethod':
        return this.#function(node);
      case 'FunctionDeclaration':
      case 'ClassDeclaration': {
        const value: Expr =
          node.type === 'ClassDeclaration'
            ? { kind: 'function', block: this.#inside(() => this.statements(node.body.body)), line }
            : this.#function(node);
        if (node.id) this.#block.locals.set(node.id.name, value);
        return node.id ? UNKNOWN : value;
      }
      case 'VariableDeclarator': {
        const value = node.init ? this.read(node.init) : UNKNOWN;
        this.#bind(node.id, value);
        return withoutFunctions(value);
      }
      case 'BlockStatement':
        return { kind: 'block', block: this.#inside(() => this.statements(node.body)) };
      case 'ForStatement':
      case 'ForOfStatement':
      case 'ForInStatement':
        return { kind: 'block', block: this.#inside(() => this.statements(childrenOf(node))) };
      case 'ReturnStatement': {
        const value = this.read(node.argument);
        this.#returned.push(value);
        return value;
      }
      case 'AssignmentExpression':
      case 'UpdateExpression':
        this.#module.changed.add(rootName('left' in node ? node.left : node.argument) ?? '');
        return 'right' in node ? { kind: 'other', inner: [this.read(node.right)] } : UNKNOWN;
      case 'AwaitExpression':
        return this.read(node.argument);
      case 'ExpressionStatement':
      case 'JSXExpressionContainer':
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
      case 'TSNonNullExpression':
        return this.read(node.expression);
      case 'JSXElement':
        return this.#element(node);
      default:
        return this.#other(node);
    }
  }

  statements(nodes: Node[]): void {
    this.#block.body.push(...nodes.map((node) => this.read(node)).filter(mayAct));
  }

  #other(node: Node): Expr {
    const inner = childrenOf(node)
      .map((child) => this.read(child))
      .filter(mayAct);
    return inner.length > 0 ? { kind: 'other', inner } : UNKNOWN;
  }

  #inside(fill: () => void): Block {
    const [outer, block] = [this.#block, emptyBlock()];
    this.#block = block;
    fill();
    this.#block = outer;
    return block;
  }

  #bind(pattern: Node, value: Expr): void {
    if (pattern.type === 'Identifier') this.#block.locals.set(pattern.name, value);
    else if (pattern.type === 'AssignmentPattern')
      this.#bind(pattern.left, { kind: 'fallback', first: value, second: this.read(pattern.right) });
    else if (pattern.type === 'RestElement') this.#bind(pattern.argument, UNKNOWN);
    else if (pattern.type === 'ArrayPattern') for (const item of pattern.elements) item && this.#bind(item, UNKNOWN);
    else if (pattern.type === 'ObjectPattern') {
      for (const property of pattern.properties) {
        // The rest keeps the fields that were taken out, which only matters if it is asked for them.
        if (property.type === 'RestElement') this.#bind(property.argument, value);
        else this.#bind(property.value, { kind: 'member', of: value, name: keyOf(property.key) ?? '' });
      }
    }
  }

  #function(node: FunctionNode): Expr {
    const outer = this.#returned;
    const returned: Expr[] = [];
    this.#returned = returned;
    const block = this.#inside(() => {
      for (const [index, parameter] of node.params.entries()) this.#bind(parameter, { kind: 'argument', index });
      if (node.body.type === 'BlockStatement') return this.statements(node.body.body);
      returned.push(this.read(node.body));
      this.#block.body.push(...returned);
    });
    this.#returned = outer;
    const endsInReturn = node.body.type !== 'BlockStatement' || node.body.body.at(-1)?.type === 'ReturnStatement';
    return {
      kind: 'function',
      block,
      result: endsInReturn && returned.length === 1 ? returned[0] : undefined,
      line: lineOf(node),
    };
  }

  #call(node: CallExpression | OptionalCallExpression | NewExpression): Expr {
    const [first] = node.arguments;
    if (node.callee.type === 'Import' && first?.type === 'StringLiteral')
      return importOf(this.#module, first.value, '*', lineOf(node));
    const callee = this.read(node.callee);
    if (callee.kind === 'member' && CHANGES_IN_PLACE.has(callee.name))
      this.#module.changed.add(rootName(node.callee) ?? '');
    return { kind: 'call', callee, args: node.arguments.map((arg) => this.read(arg)), line: lineOf(node) };
  }

  #field(property: ObjectExpression['properties'][number]): Field {
    const line = lineOf(property);
    if (property.type === 'SpreadElement') return { value: this.read(property.argument), line };
    const name = keyOf(property.key, property.computed);
    const value = this.read(property.type === 'ObjectMethod' ? property : property.value);
    return { name, value: name === undefined ? { kind: 'other', inner: [value] } : value, line };
  }

  #element(node: JSXElement): Expr {
    const { name, attributes } = node.openingElement;
    const fields = attributes.map((attribute): Field => {
      const line = lineOf(attribute);
      if (attribute.type === 'JSXSpreadAttribute') return { value: this.read(attribute.argument), line };
      return {
        name: keyOf(attribute.name),
        value: attribute.value ? this.read(attribute.value) : { kind: 'literal', value: true, line },
        line,
      };
    });
    const children = node.children.map((child) => this.read(child)).filter(mayAct);
    return { kind: 'element', tag: keyOf(name) ?? '', props: { kind: 'object', fields }, children, line: lineOf(node) };
  }
}

export function importOf(module: Module, source: string, name: string, line: number): Expr {
  if (!module.sources.has(source)) module.sources.set(source, line);
  return { kind: 'import', source, name, line };
}

export const mayAct = (expr: Expr): boolean => expr !== UNKNOWN && expr.kind !== 'literal';

/** Declaring a function, alone or in an object, does not run it. */
export function withoutFunctions(value: Expr): Expr {
  if (value.kind === 'function') return UNKNOWN;
  return value.kind === 'object'
    ? { kind: 'other', inner: value.fields.map((field) => withoutFunctions(field.value)).filter(mayAct) }
    : value;
}
