import { classesDefining } from '../resolve/classes.ts';
import type { Resolver } from '../resolve/resolver.ts';
import type { Func } from '../resolve/values.ts';
import { print } from '../syntax/print.ts';

/** The route behind `{{ item.get_cart_url }}`, when every method of that name only reverses that one route. */
export function routeOfMethod(address: string, resolver: Resolver): string | undefined {
  const name = /^\{\{\s*[\w.]+\.(\w+)(\(\))?\s*\}\}$/.exec(address.trim())?.[1];
  const methods = name ? classesDefining(name, resolver).flatMap(({ scope }) => scope.own(name) ?? []) : [];
  const [only, ...others] = new Set(
    methods.map((method) => (method.kind === 'function' ? reversedBy(method) : undefined)),
  );
  return others.length === 0 ? only : undefined;
}

function reversedBy({ node: { body } }: Func): string | undefined {
  const [first] = body;
  const call = first?.kind === 'return' && first.value?.kind === 'call' ? first.value : undefined;
  const name = call?.args[0]?.value;
  return call && name?.kind === 'literal' && /\b(reverse(_lazy)?|url_for)$/.test(print(call.callee))
    ? String(name.value)
    : undefined;
}
