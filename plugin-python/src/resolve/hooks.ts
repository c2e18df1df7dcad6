import { isA } from './classes.ts';
import type { Resolver } from './resolver.ts';
import type { Func, Value } from './values.ts';

/** The project's functions that pluggy runs for `manager.hook.name(…)`. */
export function hookImplementations(callee: Value, resolver: Resolver): Func[] {
  if (callee.kind !== 'member' || callee.of.kind !== 'member' || callee.of.name !== 'hook') return [];
  const isMarker = (decorator: Value): boolean =>
    isA(decorator, /^pluggy\b.*HookimplMarker$/) || (decorator.kind === 'made' && isMarker(decorator.by));
  return [...resolver.sources.parsed].flatMap(([file, { body }]) => {
    if (!body.some((node) => node.kind === 'def' && node.name === callee.name)) return [];
    const func = resolver.moduleOfFile(file).scope.own(callee.name);
    return func?.kind === 'function' && func.decorators.some(isMarker) ? [func] : [];
  });
}
