import type { Attribute, Call, Fn, Node } from './ast.ts';
import { shortName } from './names.ts';

export function childrenOf(node: Node): (Node | undefined)[] {
  switch (node.kind) {
    case 'call':
      return node.nameFrom ? [node.receiver, node.nameFrom, ...node.args] : [node.receiver, ...node.args];
    case 'new':
      return [node.class, ...node.args];
    case 'property':
      return node.nameFrom ? [node.object, node.nameFrom] : [node.object];
    case 'index':
      return [node.object, node.index];
    case 'array':
      return node.items.flatMap(({ key, value }) => [key, value]);
    case 'assign':
      return [node.target, node.value];
    case 'branch':
      return [node.test, node.whenTrue, node.whenFalse];
    case 'foreach':
      return [node.source, node.body];
    case 'concat':
      return node.parts;
    case 'closure':
      return [node.fn.body];
    case 'binary':
      return [node.left, node.right];
    case 'include':
      return [node.path];
    case 'try':
      return [node.body, ...node.catches.map(({ body }) => body)];
    case 'block':
      return node.body;
    case 'named':
    case 'spread':
    case 'not':
    case 'return':
    case 'leave':
      return [node.value];
    default:
      return [];
  }
}

/** Every call inside a node, closures included, each after the calls that it is chained on. */
export function callsIn(node: Node | undefined, found: Call[] = []): Call[] {
  if (!node) return found;
  for (const child of childrenOf(node)) callsIn(child, found);
  if (node.kind === 'call') found.push(node);
  return found;
}

export const stringOf = (node: Node | undefined): string | undefined =>
  node?.kind === 'literal' && typeof node.value === 'string' ? node.value : undefined;

export const isThis = (node: Node | undefined): boolean => node?.kind === 'variable' && node.name === 'this';

/** An argument, whether it is passed by position or by name. */
export function argument(args: Node[], position: number, name: string): Node | undefined {
  for (const arg of args) if (arg.kind === 'named' && arg.name === name) return arg.value;
  return args[position]?.kind === 'named' ? undefined : args[position];
}

/** `Foo::class`, or a closure that returns `new Foo` or `$app->make(Foo::class)`. */
export function classNamedBy(node: Node | undefined): string | undefined {
  switch (node?.kind) {
    case 'class':
      return node.name;
    case 'classConstant':
      return node.name === 'class' ? classNamedBy(node.owner) : undefined;
    case 'new':
      return classNamedBy(node.class);
    case 'call':
      return node.name === 'make' ? classNamedBy(node.args[0]) : undefined;
    case 'closure':
      return classNamedBy(node.fn.body);
    case 'block':
      return classNamedBy(node.body.at(-1));
    case 'return':
      return classNamedBy(node.value);
    default:
      return undefined;
  }
}

export const attributesNamed = (holder: { attributes?: Attribute[] }, ...names: string[]): Attribute[] =>
  holder.attributes?.filter(({ name }) => names.includes(shortName(name))) ?? [];

/** The items of an array, or else the node itself. */
export const itemsOf = (node: Node | undefined): Node[] =>
  node?.kind === 'array' ? node.items.map(({ value }) => value) : node ? [node] : [];

/** What a function's last statement returns. */
export function returnedBy(fn: Fn | undefined): Node | undefined {
  const last = fn?.body?.kind === 'block' ? fn.body.body.at(-1) : fn?.body;
  return last?.kind === 'return' ? last.value : undefined;
}
