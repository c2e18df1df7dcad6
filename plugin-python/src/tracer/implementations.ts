import { memoize } from '../memoize.ts';
import { isA, isDecorated, mentions, methodOf } from '../resolve/classes.ts';
import type { Class, Func } from '../resolve/values.ts';

/** The methods that may run for an abstract one, when a hint names only the interface. None for any other method. */
export function implementationsOf(func: Func, declared: Class): [Func, Class][] {
  if (!isAbstract(func)) return [];
  return classesFitting(declared).flatMap((cls): [Func, Class][] => {
    const own = methodOf(cls, func.name);
    return own && !isAbstract(own) ? [[own, cls]] : [];
  });
}

const classesFitting = memoize((declared: Class): Class[] => {
  const members = [...declared.scope.names.keys()].filter((name) => methodOf(declared, name));
  return declared.scope.resolver.classes.filter(
    (cls) => cls.lineage.includes(declared) || (isProtocol(declared) && members.every((name) => methodOf(cls, name))),
  );
});

const isProtocol = (cls: Class): boolean => cls.bases.some((base) => base.kind !== 'class' && isA(base, /\.Protocol$/));

export const isAbstract = (func: Func): boolean =>
  isDecorated(func, /^abstractmethod$/) ||
  (func.owner !== undefined && isProtocol(func.owner)) ||
  (func.owner !== undefined && func.node.body.length === 0) ||
  (func.node.body[0]?.kind === 'raise' && mentions(func, 'NotImplementedError'));
