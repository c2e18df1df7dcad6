import type { Codebase } from '../php/codebase.ts';
import { filesNaming } from '../php/files-naming.ts';
import { argument, attributesNamed, classNamedBy } from '../php/walk.ts';
import { type Binding, bindingsIn, KEYS } from './bindings.ts';

/** Fortify's and Jetstream's, which the app implements. */
const PACKAGE_CONTRACT = /^Laravel\\\w+\\Contracts\\/;

export type Container = (name: string) => Binding;

const UNBOUND: Binding = {};

/** What the container gives for a name. An interface that nothing binds stands for its implementation, if it has just one. */
export function containerOf(codebase: Codebase): Container {
  const declared = bindingsOf(codebase);
  const known = new Map<string, Binding>();

  function onlyImplementation(name: string): string | undefined {
    if (!PACKAGE_CONTRACT.test(name) && codebase.find(name)?.kind !== 'interface') return undefined;
    const [file, other] = codebase.hierarchy.filesBelow([name]);
    const classes = file && !other ? codebase.file(file)?.classes : undefined;
    return classes?.find(({ interfaces }) => interfaces.includes(name))?.name;
  }

  /** `#[Bind]`, which is repeated for other environments. */
  function byAttribute(name: string): Binding[] {
    const attributes = attributesNamed(codebase.find(name) ?? {}, 'Bind');
    return attributes
      .map(({ args }) => ({ target: classNamedBy(argument(args, 0, 'concrete')), varies: attributes.length > 1 }))
      .reverse();
  }

  /** A class that takes what it stands for is a decorator, around a class that is not known. */
  function wraps(target: string, name: string): boolean {
    const found = codebase.find(target);
    const parameters = found && codebase.method(found, '__construct')?.declaration.parameters;
    return parameters?.some(({ type }) => type?.name === name) ?? false;
  }

  function resolve(name: string, before: string[]): Binding {
    const stated = declared(name);
    const all = stated.some(({ target }) => target) ? stated : [...byAttribute(name), ...stated];
    const target = all.findLast((binding) => binding.target)?.target ?? onlyImplementation(name);
    const varies = all.some((binding) => binding.varies);
    if (!target || target === name || before.includes(target)) return varies ? { target, varies } : UNBOUND;
    const next = resolve(target, [...before, name]);
    const isClass = target.includes('\\') || codebase.find(target);
    return {
      target: next.target ?? (isClass ? target : undefined),
      varies: varies || next.varies || wraps(target, name),
    };
  }

  return (name) => {
    const binding = known.get(name) ?? resolve(name, []);
    known.set(name, binding);
    return binding;
  };
}

/** What providers bind an interface or a key to. A file is parsed once a name is asked for that it may bind. */
function bindingsOf(codebase: Codebase): (name: string) => Binding[] {
  const naming = filesNaming(codebase, codebase.filesWith('bindings'), KEYS);
  const byFile = new Map<string, Map<string, Binding>>();
  return (name) =>
    naming(name).flatMap((path) => {
      const bindings = byFile.get(path) ?? bindingsIn(codebase.file(path));
      byFile.set(path, bindings);
      return bindings.get(name) ?? [];
    });
}
