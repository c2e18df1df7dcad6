import { overridden } from '../libraries/http.ts';
import { INERTIA_FORM, INERTIA_LINK, targetOf } from '../libraries/inertia.ts';
import { destinationOf } from '../libraries/router.ts';
import { call, callBack } from '../machine/calls.ts';
import { evaluate } from '../machine/expressions.ts';
import { innerScope, type Machine, type Scope } from '../machine/machine.ts';
import { bindItems, lookup } from '../machine/names.ts';
import { noteRequest } from '../machine/requests.ts';
import { NOTHING, oneOf, text, thing, UNKNOWN, unknown, type Value, visitedIn } from '../machine/values.ts';
import { readExpression, readHandler } from '../script/parse.ts';
import { type Binding, type Element, isElement } from '../script/sfc.ts';

/** An element with the names that its expressions see. */
export interface Placed {
  element: Element;
  scope: Scope;
  ancestors: Element[];
}

export function* elementsIn(
  machine: Machine,
  element: Element,
  outer: Scope,
  ancestors: Element[] = [],
): Generator<Placed> {
  const { 'v-for': loop, 'v-slot': slot } = element.directives;
  const [, aliases, source] = /^(.*?)\s+(?:in|of)\s+(.*)$/s.exec(loop?.text ?? '') ?? [];
  const items = (line: number) =>
    evaluate(machine, readExpression(outer.source.inTemplate({ text: source ?? '', line })), outer);
  const looping = loop && aliases && withLocals(machine, outer, aliases, () => oneOf(visitedIn(items(loop.line))));
  const scope = narrowed(machine, element, looping || outer);
  yield { element, scope, ancestors };
  const locals = slot?.text || element.attributes.slotScope;
  const inner = locals ? withLocals(machine, scope, locals, () => slotProps(machine, ancestors.at(-1), scope)) : scope;
  const around = [...ancestors, element];
  for (const child of element.children) if (isElement(child)) yield* elementsIn(machine, child, inner, around);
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
function slotProps(machine: Machine, owner: Element | undefined, scope: Scope): Value {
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
    const list = parameters.replace(/^\(|\)$/g, '');
    const code = readExpression(outer.source.inTemplate({ text: `(${list}) => 0`, line: 1 }));
    if (code.type === 'function') bindItems(machine, code.params, [first(), UNKNOWN, UNKNOWN], scope);
    const slot = scope.variables.slots.get(name);
    return slot?.kind === 'lazy' ? undefined : slot;
  };
  return scope;
}

export const boundValue = (machine: Machine, binding: Binding, scope: Scope): Value =>
  evaluate(machine, scope.source.expression(binding), scope);

/** An attribute's value, plain or bound; undefined when the element has neither. */
export function attribute(machine: Machine, { element, scope }: Placed, name: string): Value | undefined {
  const isModel = name === 'modelValue' || name === 'value';
  const binding = element.directives[`:${name}`] ?? (isModel ? element.directives['v-model'] : undefined);
  if (binding) return boundValue(machine, binding, scope);
  const written = element.attributes[name];
  return written === undefined ? undefined : text(written);
}

export function runHandler(machine: Machine, { element, scope: outer }: Placed, event: string, binding: Binding): void {
  const payload = event === 'change' && /draggable/i.test(element.tag) ? dragged(machine, element, outer) : undefined;
  const scope = payload ? { ...innerScope(outer), variables: thing({ $event: payload }) } : outer;
  const code = scope.source.expression(binding, readHandler);
  const result = machine.paths.maybe(() => evaluate(machine, code, scope));
  if (code.type === 'call' || code.type === 'assign') return;
  const at = { file: scope.source.file, line: binding.line };
  if (payload) machine.paths.maybe(() => call(machine, result, { args: [payload], at }));
  else callBack(machine, result, at);
}

/** vuedraggable's `change` event holds the item that it happened to. */
function dragged(machine: Machine, list: Element, scope: Scope): Value {
  const change = slotProps(machine, list, scope);
  return thing({ moved: change, added: change, removed: change }, { open: true });
}

/** Whether an element may lead somewhere by its attributes alone. */
export const hasAddress = ({ attributes, directives }: Element): boolean =>
  ['href', 'action', 'to'].some((name) => name in attributes || `:${name}` in directives);

/** Follows a link or a form's action. `component` is what the tag stands for. */
export function followAddress(machine: Machine, placed: Placed, component: Value | undefined): void {
  const { element, scope } = placed;
  const read = (name: string) => attribute(machine, placed, name) ?? NOTHING;
  const at = {
    file: scope.source.file,
    line: (element.directives[':href'] ?? element.directives[':action'] ?? element).line,
  };
  if (component === INERTIA_LINK) {
    const target = targetOf(machine, read('href'), read('method'));
    noteRequest(machine, { ...target, at, link: target.method === NOTHING });
  } else if (component === INERTIA_FORM || (element.tag === 'form' && !element.preventsSubmit)) {
    const { url, method } = targetOf(machine, read('action'), read('method'));
    const override = element.children.filter(isElement).find(({ attributes }) => attributes.name === '_method');
    const body =
      override && thing({ _method: attribute(machine, { ...placed, element: override }, 'value') ?? NOTHING });
    if (url.kind !== 'text' || !url.text.startsWith('#'))
      noteRequest(machine, { url, method: overridden(machine, method, body), at });
  } else if (element.tag === 'a') {
    noteRequest(machine, { url: read('href'), method: NOTHING, at, link: true, isAnchor: true });
  } else {
    const destination = destinationOf(machine, read('to'));
    if (destination) machine.effects.notes.push(destination);
  }
}
