import {
  bindItems,
  boundValue,
  type Element,
  evaluate,
  innerScope,
  isElement,
  lookup,
  type Machine,
  oneOf,
  type Pattern,
  type Placed,
  readExpression,
  type Scope,
  thing,
  UNKNOWN,
  unknown,
  type Value,
  visitedIn,
} from 'webscope/script';

/** The element and all below it, in the order of the text. No expression is evaluated until a name is read. */
export function elementsIn(machine: Machine, root: Element, scope: Scope): Placed[] {
  const found: Placed[] = [];
  const visit = (element: Element, outer: Scope, ancestors: Element[]) => {
    const scope = narrowed(machine, element, looping(machine, element, outer));
    found.push({ element, scope, ancestors });
    const locals = element.directives['v-slot']?.text || element.attributes.slotScope;
    const given = () => slotProps(machine, ancestors.at(-1), scope);
    const inner = locals ? withLocals(machine, scope, locals, given) : scope;
    const around = [...ancestors, element];
    for (const child of element.children) if (isElement(child)) visit(child, inner, around);
  };
  visit(root, scope, []);
  return found;
}

const LOOP = /^(.*?)\s+(?:in|of)\s+(.*)$/s;

function looping(machine: Machine, { directives: { 'v-for': loop } }: Element, outer: Scope): Scope {
  const parts = loop && LOOP.exec(loop.text);
  if (!loop || !parts?.[1]) return outer;
  const items = () => outer.source.expression(loop, (code) => readExpression({ ...code, text: parts[2] ?? '' }));
  return withLocals(machine, outer, parts[1], () => oneOf(visitedIn(evaluate(machine, items(), outer))));
}

/** Under `v-if="block.type === 'notes'"`, a `block` that the server gave is one of that type. */
function narrowed(machine: Machine, { directives }: Element, outer: Scope): Scope {
  const condition = directives['v-if'] ?? directives['v-else-if'];
  if (!condition?.text.includes('==')) return outer;
  const scope = innerScope(outer);
  scope.variables.fallback = (name) => {
    if (!condition.text.includes(`${name}.`)) return undefined;
    const test = outer.source.expression(condition);
    if (test.type !== 'equals') return undefined;
    const [field, tag] = test.left.type === 'literal' ? [test.right, test.left] : [test.left, test.right];
    if (field.type !== 'member' || typeof field.key !== 'string' || tag.type !== 'literal') return undefined;
    if (field.object.type !== 'name' || field.object.name !== name) return undefined;
    const value = lookup(machine, name, outer);
    if (value.kind !== 'unknown' || !value.prop || !/^[\w-]+$/.test(`${tag.value}`)) return undefined;
    return unknown(value.name, `${value.prop}.[${field.key}=${tag.value}]`);
  };
  return scope;
}

/** List components, such as vuedraggable and data tables, hand each of their items to a slot. */
export function slotProps(machine: Machine, owner: Element | undefined, scope: Scope): Value {
  const { ':list': list, ':items': items, 'v-model': model } = owner?.directives ?? {};
  const source = list ?? items ?? model;
  if (!source) return UNKNOWN;
  const item = oneOf(visitedIn(boundValue(machine, source, scope)));
  return thing({ element: item, item }, { open: true });
}

/** The variables of a loop or a slot. They are bound when one is first read, which for most is never. */
function withLocals(machine: Machine, outer: Scope, parameters: string, first: () => Value): Scope {
  const scope = innerScope(outer);
  scope.variables.fallback = (name) => {
    if (!parameters.includes(name)) return undefined;
    scope.variables.fallback = undefined;
    bindItems(machine, patternsIn(parameters, outer), [first(), UNKNOWN, UNKNOWN], scope);
    const slot = scope.variables.slots.get(name);
    return slot?.kind === 'lazy' ? undefined : slot;
  };
  return scope;
}

function patternsIn(parameters: string, { source }: Scope): Pattern[] {
  const list = parameters.replace(/^\(|\)$/g, '');
  // Most are plain names, which are not worth starting a parser for.
  if (/^[\w$,\s]+$/.test(list)) return list.split(',').map((name) => ({ type: 'name', name: name.trim() }));
  const code = readExpression(source.inTemplate({ text: `(${list}) => 0`, line: 1 }));
  return code.type === 'function' ? code.params : [];
}
