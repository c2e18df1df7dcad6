import type { Location } from 'webscope/plugin';
import type { Fn, Node } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import { attributesNamed, childrenOf, itemsOf, stringOf } from '../php/walk.ts';
import type { Scope } from '../tracer/scope.ts';
import type { Tracer } from '../tracer/tracer.ts';
import { type Component, isFilament } from './components.ts';

/** What the browser can make a component do. */
export interface Action extends Location {
  name: string;
  /** The events that set it off. */
  events: string[];
  /** Where a library puts its button on the screen, with no template of the project's. */
  offered?: Location;
  method?: Fn;
  /** Plays the library, when the action is no method of the project's. */
  run?(tracer: Tracer, scope: Scope): void;
}

export const STARTS = /^(boot|mount|hydrate)(ed|[A-Z]\w*)?$/;
const CALLED_BY_LIVEWIRE =
  /^(__\w+|render(ing|ed)?|dehydrate\w*|exception|placeholder|with|rules|messages|validationAttributes|queryString|getListeners|get\w+Property|pagination\w*View)$/;
const CALLED_BY_FILAMENT =
  /^((get|is|has|can|should|mutate|handle|before|after|default|resolve)[A-Z]\w*|form|table|infolist|content|\w+(Action|Form|Infolist|Schema))$/;

export const isComputed = (method: Fn): boolean => attributesNamed(method, 'Computed').length > 0;

/** Every public method can be called from the browser, unless it is there for the framework. */
export function actionsOf(codebase: Codebase, component: Component): Action[] {
  const listeners = listenersOf(codebase, component);
  const usesFilament =
    isFilament(component) ||
    ['HasForms', 'HasSchemas', 'HasTable', 'HasActions'].some((contract) =>
      codebase.inherits(component.class, contract),
    );
  return codebase.methodsOf(component.class).flatMap(({ declaration: method }) => {
    const { name, file, line } = method;
    const events = [
      ...attributesNamed(method, 'On').flatMap(({ args }) => itemsOf(args[0]).flatMap((each) => stringOf(each) ?? [])),
      ...listeners.flatMap(([event, handler]) => (handler === name ? event : [])),
    ];
    const isOwnedByFilament =
      usesFilament && (CALLED_BY_FILAMENT.test(name) || method.returns?.name.startsWith('Filament\\'));
    const isCallable =
      !method.isHidden &&
      !method.isStatic &&
      !isComputed(method) &&
      !STARTS.test(name) &&
      !CALLED_BY_LIVEWIRE.test(name);
    return events.length > 0 || (isCallable && !isOwnedByFilament) ? { name, file, line, events, method } : [];
  });
}

/** `$listeners` and `getListeners()`, as events and their methods. */
function listenersOf(codebase: Codebase, { class: declared }: Component): [string, string][] {
  const pairsIn = (node: Node | undefined): [string, string][] => {
    if (node?.kind !== 'array') return node ? childrenOf(node).flatMap(pairsIn) : [];
    return node.items.flatMap(({ key, value }) => {
      const [event, method] = [stringOf(key ?? value), stringOf(value)];
      return event && method ? [[event, method] as [string, string]] : [];
    });
  };
  return [
    codebase.property(declared, 'listeners')?.declaration.value,
    codebase.method(declared, 'getListeners')?.declaration.body,
  ].flatMap(pairsIn);
}

/** Whether a change of this property runs the hook, as `form.title` runs `updatedFormTitle` and `updatedForm`. */
export function isHookOf({ name }: Action, property: string): boolean {
  const watched = /^updat(?:ed|ing)(\w*)$/.exec(name)?.[1]?.toLowerCase().replaceAll('_', '');
  const steps = property.toLowerCase().replaceAll('_', '').split('.');
  return watched === '' || steps.some((_, index) => steps.slice(0, index + 1).join('') === watched);
}
