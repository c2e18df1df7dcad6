import type { Call, Fn, Node, PhpClass } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import { shortName } from '../php/names.ts';
import { argument, callsIn, isThis, stringOf } from '../php/walk.ts';

/** The Inertia pages that a handler renders, itself or through its controller's other methods. */
export function pagesOf(codebase: Codebase, handler: Fn, controller?: PhpClass): string[] {
  const pages = new Set<string>();
  const visited = new Set([handler]);
  for (const fn of visited) {
    for (const call of callsIn(fn.body)) {
      for (const page of namesIn(pageArgument(call))) pages.add(page);
      const helper = controller && isThis(call.receiver) ? codebase.method(controller, call.name) : undefined;
      if (helper) visited.add(helper.declaration);
    }
  }
  return [...pages];
}

function pageArgument({ receiver, name, args }: Call): Node | undefined {
  const isFacade = receiver?.kind === 'class' && shortName(receiver.name) === 'Inertia';
  const isFactory = receiver?.kind === 'call' && receiver.name === 'inertia';
  if (receiver ? !((isFacade || isFactory) && (name === 'render' || name === 'modal')) : name !== 'inertia')
    return undefined;
  // Jetstream::inertia()->render() takes the request first.
  return argument(args, isFactory && receiver.receiver ? 1 : 0, 'component');
}

function namesIn(node: Node | undefined): string[] {
  if (node?.kind === 'branch') return [...namesIn(node.whenTrue), ...namesIn(node.whenFalse)];
  const name = stringOf(node);
  return name ? [name] : [];
}
