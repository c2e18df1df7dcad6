import { overridden } from '../libraries/http.ts';
import { INERTIA_FORM, INERTIA_LINK, targetOf } from '../libraries/inertia.ts';
import { destinationOf } from '../libraries/router.ts';
import { call, callBack } from '../machine/calls.ts';
import { evaluate } from '../machine/expressions.ts';
import { innerScope, type Machine, type Scope } from '../machine/machine.ts';
import { member } from '../machine/members.ts';
import { noteRequest } from '../machine/requests.ts';
import { NOTHING, thing, type Value } from '../machine/values.ts';
import { readHandler } from '../script/parse.ts';
import { type Binding, type Element, isElement } from '../script/sfc.ts';
import { attribute, boundValue, type Placed, slotProps } from './template.ts';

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

/** A form that goes to its `action` when it is submitted. */
export const isForm = (element: Element, component: Value | undefined): boolean =>
  component === INERTIA_FORM || (element.tag === 'form' && !element.preventsSubmit);

/** Follows a link or a form's action. `component` is what the tag stands for. */
export function followAddress(machine: Machine, placed: Placed, component: Value | undefined): void {
  const { element, scope } = placed;
  const spread = isForm(element, component) ? element.directives[':'] : undefined;
  // A wrapper's `v-bind="$attrs"` is aimed by its parent.
  const bound = spread && !/attrs\b/i.test(spread.text) ? boundValue(machine, spread, scope) : NOTHING;
  const read = (name: string) => attribute(machine, placed, name) ?? member(machine, bound, name);
  const at = {
    file: scope.source.file,
    line: (element.directives[':href'] ?? element.directives[':action'] ?? spread ?? element).line,
  };
  if (component === INERTIA_LINK) {
    const target = targetOf(machine, read('href'), read('method'));
    noteRequest(machine, { ...target, at, link: target.method === NOTHING });
  } else if (isForm(element, component)) {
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
