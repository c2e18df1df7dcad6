import { overridden } from '../libraries/http.ts';
import { INERTIA_FORM, INERTIA_LINK, targetOf } from '../libraries/inertia.ts';
import { destinationOf } from '../libraries/navigation.ts';
import { call, callBack } from '../machine/calls.ts';
import type { Placed } from '../machine/elements.ts';
import { evaluate } from '../machine/expressions.ts';
import { innerScope, type Machine } from '../machine/machine.ts';
import { member, orElse } from '../machine/members.ts';
import { noteRequest } from '../machine/requests.ts';
import { exactly } from '../machine/text.ts';
import { itemsOf, NOTHING, text, thing, type Value } from '../machine/values.ts';
import { isDottedName } from '../syntax/ir.ts';
import { type Binding, type Element, isElement, isPlainHtml } from '../syntax/markup.ts';
import { readHandler } from '../syntax/parse.ts';
import { attribute, boundValue } from './attributes.ts';
import type { Reading } from './views.ts';

/** `payload` is the event, where it is known. */
function runHandler(machine: Machine, { scope: outer }: Placed, binding: Binding, payload?: Value): void {
  const scope = payload ? { ...innerScope(outer), variables: thing({ $event: payload }) } : outer;
  const code = scope.source.expression(binding, readHandler);
  const result = machine.paths.maybe(() => evaluate(machine, code, scope));
  // In a template `save(row)` is the handler; in JSX it makes one.
  if (!binding.code && (code.type === 'call' || code.type === 'assign')) return;
  const at = { file: scope.source.file, line: binding.line };
  if (payload) machine.paths.maybe(() => call(machine, result, { args: [payload], at }));
  else callBack(machine, result, at);
  // `@click="remove"`, where a package made `remove`.
  if (isDottedName(binding.text) && result.kind === 'unknown' && !payload) call(machine, result, { args: [], at });
}

const ADDRESSES = ['href', 'action', 'to', 'url'];
const BOUND_ADDRESSES = ADDRESSES.map((name) => `:${name}`);

/** Whether an element may lead somewhere by its attributes alone. */
export const hasAddress = ({ attributes, directives }: Element): boolean =>
  ADDRESSES.some((name) => name in attributes) || BOUND_ADDRESSES.some((name) => name in directives);

/** A form that goes to its `action` when it is submitted. */
export const isForm = (element: Element, component: Value | undefined): boolean =>
  component === INERTIA_FORM || (element.tag === 'form' && !element.preventsSubmit);

/** A package's component that posts files by itself: `<el-upload action="/api/files">`. */
const isUploader = ({ tag, directives }: Element, component: Value | undefined): boolean =>
  /upload/i.test(tag) &&
  component?.kind !== 'thing' &&
  !/:(httpRequest|customRequest)\b/.test(Object.keys(directives).join());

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
    const written = read('method');
    machine.paths.each(read('href'), (href) => {
      const { url, method } = targetOf(machine, href, written);
      // A route's own method may be unknown, when the route is a package's.
      const link = written === NOTHING && (exactly(method) ?? 'get').toLowerCase() === 'get';
      noteRequest(machine, { url, method, at, link });
      return NOTHING;
    });
  } else if (isForm(element, component)) {
    const { url, method } = targetOf(machine, read('action'), read('method'));
    const override = element.children.filter(isElement).find(({ attributes }) => attributes.name === '_method');
    const body =
      override && thing({ _method: attribute(machine, { ...placed, element: override }, 'value') ?? NOTHING });
    if (url.kind !== 'text' || !url.text.startsWith('#'))
      noteRequest(machine, { url, method: overridden(machine, method, body), at });
  } else if (isUploader(element, component)) {
    const url = orElse(read('action'), read('url'));
    if (exactly(url) !== '#') noteRequest(machine, { url, method: orElse(read('method'), text('POST')), at });
  } else if (element.tag === 'a') {
    noteRequest(machine, { url: read('href'), method: NOTHING, at, link: true, isAnchor: true });
  } else {
    const destination = destinationOf(machine, read('to'));
    if (destination) machine.effects.notes.push(destination);
  }
}

/** Sets off an element's address and handlers, and adds them to the view. `component` is what its tag stands for. */
export function readControls(
  reading: Reading,
  placed: Placed,
  component: Value | undefined,
  payloadOf?: (event: string) => Value | undefined,
): void {
  const { machine, view, observe } = reading;
  const { element, ancestors } = placed;
  const addControl = (event: string, line: number, run: () => void) => {
    const { requests, notes, unseen } = observe(line, run);
    view.controls.push({ element, event, ancestors, requests, notes, unseen });
  };
  if (hasAddress(element) || (':' in element.directives && isForm(element, component)))
    addControl('link', element.line, () => followAddress(machine, placed, component));
  for (const [key, binding] of Object.entries(element.directives)) {
    if (key.startsWith('@') && binding.text)
      addControl(key.slice(1), binding.line, () => runHandler(machine, placed, binding, payloadOf?.(key.slice(1))));
    else if (key.startsWith(':') && key !== ':is' && !isPlainHtml(element.tag)) handOver(reading, placed, binding);
  }
}

/** A function passed as a prop, alone or in a list of items, is taken to be called by the child. */
function handOver({ machine, view, observe }: Reading, { scope }: Placed, binding: Binding): void {
  if (!isDottedName(binding.text) && !binding.text.includes('=>')) return;
  const { requests } = observe(binding.line, () => {
    const value = boundValue(machine, binding, scope);
    const inItems = itemsOf(value).flatMap((item) => (item.kind === 'thing' ? [...item.slots.values()] : []));
    for (const one of [value, ...inItems])
      if (one.kind !== 'lazy') callBack(machine, one, { file: view.file, line: binding.line });
  });
  view.indirect.push(...requests);
}
