import type { Node } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import { callsIn, classNamedBy, stringOf } from '../php/walk.ts';

const BINDS = /^(bind|singleton|scoped)(If)?$/;

/** What providers bind each interface or key to. */
export async function bindingsOf(codebase: Codebase): Promise<Map<string, string>> {
  const bindings = new Map<string, string>();
  const bind = (key: Node | undefined, value: Node | undefined) => {
    const [name, target] = [stringOf(key) ?? classNamedBy(key), classNamedBy(value)];
    if (name && target) bindings.set(name, target);
  };
  const files = await codebase.files(
    await codebase.filesMatching(String.raw`->(bind|singleton|scoped)(If)?\(|\$(bindings|singletons)\b`),
  );
  for (const { body, classes } of files) {
    for (const node of [
      body,
      ...classes.flatMap(({ methods }) => [...methods.values()].map((method) => method.body)),
    ]) {
      for (const { name, args } of callsIn(node)) if (BINDS.test(name)) bind(args[0], args[1]);
    }
    for (const list of classes.flatMap(({ properties }) =>
      ['bindings', 'singletons'].map((name) => properties.get(name)?.value),
    )) {
      for (const { key, value } of list?.kind === 'array' ? list.items : []) bind(key, value);
    }
  }
  return bindings;
}
