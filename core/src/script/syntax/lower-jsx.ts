import type * as Babel from '@babel/types';
import { dottedName, type ElementCode, type Entry, type Expression, isDottedName } from './ir.ts';
import { lower } from './lower-expression.ts';
import { type Lowering, lineOf } from './lowering.ts';
import { type Binding, camelCase, type Element } from './markup.ts';

const written = ({ text }: Lowering, node: Babel.Node): string => text.slice(node.start ?? 0, node.end ?? 0);

/** For the part of `test && …` or `test ? … : …` that runs when the test holds, or does not. */
export function guarded(at: Lowering, test: Babel.Node, holds: boolean): Lowering {
  if (at.around.length === 0) return at;
  const own = holds ? written(at, test) : `not (${written(at, test)})`;
  return { ...at, shownIf: { text: at.shownIf ? `${at.shownIf.text} && ${own}` : own, line: lineOf(test) } };
}

const isKept = (at: Lowering, node: Babel.JSXElement): boolean =>
  at.keeps?.(written(at, node.openingElement.name)) ?? true;

export function lowerElement(outer: Lowering, node: Babel.JSXElement | Babel.JSXFragment): ElementCode {
  const opening = node.type === 'JSXElement' && isKept(outer, node) ? node.openingElement : undefined;
  const tag = opening ? written(outer, opening.name) : '';
  const element: Element = { tag, line: lineOf(node), attributes: {}, directives: {}, children: [] };
  if (outer.shownIf) element.directives['v-if'] = outer.shownIf;
  outer.around.at(-1)?.children.push(element);
  const at: Lowering = { ...outer, around: [...outer.around, element], shownIf: undefined };
  return {
    type: 'element',
    tag: /^[^a-z]|\./.test(tag) ? dottedName(tag) : { type: 'literal', value: tag },
    props: opening?.attributes.map((attribute) => lowerAttribute(at, attribute, element)) ?? [],
    children: node.children.flatMap((child) => lowerChild(at, child, element)),
    element,
    ancestors: outer.around,
  };
}

const bindingOf = (at: Lowering, node: Babel.Node): Binding & { code: Expression } => ({
  text: written(at, node),
  line: lineOf(node),
  code: lower(at, node),
});

function lowerAttribute(at: Lowering, node: Babel.JSXAttribute | Babel.JSXSpreadAttribute, element: Element): Entry {
  if (node.type === 'JSXSpreadAttribute') {
    const binding = bindingOf(at, node.argument);
    element.directives[':'] = binding;
    return { value: binding.code };
  }
  const key = written(at, node.name);
  const name = key === 'htmlFor' ? 'for' : camelCase(key);
  const value = node.value?.type === 'JSXExpressionContainer' ? node.value.expression : node.value;
  if (!value || value.type === 'StringLiteral') {
    if (!/^class(Name)?$/.test(key)) element.attributes[name] = value?.value ?? '';
    return { key, value: { type: 'literal', value: value?.value ?? true } };
  }
  const binding = bindingOf(at, value);
  const event = /^on([A-Z])(.*)/.exec(key);
  element.directives[event ? `@${event[1]?.toLowerCase()}${event[2]}` : `:${name}`] = binding;
  return { key, value: binding.code };
}

function lowerChild(at: Lowering, node: Babel.JSXElement['children'][number], element: Element): Expression[] {
  if (node.type === 'JSXText') {
    if (node.value.trim()) element.children.push(node.value);
    return [];
  }
  if (node.type === 'JSXElement' && !isKept(at, node))
    return node.children.flatMap((child) => lowerChild(at, child, element));
  if (node.type === 'JSXElement' || node.type === 'JSXFragment') return [lowerElement(at, node)];
  if (node.expression.type === 'JSXEmptyExpression' || (at.keeps && isDottedName(written(at, node.expression))))
    return [];
  const before = element.children.length;
  const binding = bindingOf(at, node.expression);
  // Braces that hold elements have added those; any others are text.
  if (element.children.length === before) element.children.push(binding);
  return [binding.code];
}
