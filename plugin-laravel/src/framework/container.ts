import type { Node, PhpFile } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import { filesNaming, firstArgumentOf } from '../php/files-naming.ts';
import { hierarchyOf } from '../php/hierarchy.ts';
import { callsIn, classNamedBy, stringOf } from '../php/walk.ts';

const BINDS = /^(bind|singleton|scoped)(If)?$/;
const MAY_BIND = String.raw`->(bind|singleton|scoped)(If)?\(|\b(public|protected|private|static|var)\s[^(]*\$(bindings|singletons)\s*(=\s*(\[|array\b|$)|$)`;
const IN_LIST = String.raw`\$(bindings|singletons)\s*=[^]*?[\])]\s*;(?=\s*($|\}|//))`;
const UNDER_ALIAS = String.raw`\b\w+(?=\s+as\s+(?<alias>\w+)\b[^]*?\b\k<alias>\s*::\s*class)`;
const KEYS = new RegExp([firstArgumentOf('(bind|singleton|scoped)(If)?'), IN_LIST, UNDER_ALIAS].join('|'), 'gim');

/** Fortify's and Jetstream's, which the app implements. */
const PACKAGE_CONTRACT = /^Laravel\\\w+\\Contracts\\/;

/** What the container gives for a name. An interface that nothing binds stands for its implementation, if it has just one. */
export async function containerOf(codebase: Codebase): Promise<(name: string) => string | undefined> {
  const [declared, hierarchy] = await Promise.all([bindingsOf(codebase), hierarchyOf(codebase.context)]);
  const bindings = new Map<string, string | undefined>();
  const onlyImplementation = (name: string) => {
    if (!PACKAGE_CONTRACT.test(name) && codebase.find(name)?.kind !== 'interface') return undefined;
    const [file, other] = hierarchy.filesBelow([name]);
    const classes = file && !other ? codebase.file(file)?.classes : undefined;
    return classes?.find(({ interfaces }) => interfaces.includes(name))?.name;
  };
  return (name) => {
    if (!bindings.has(name)) bindings.set(name, declared(name) ?? onlyImplementation(name));
    return bindings.get(name);
  };
}

/** What providers bind an interface or a key to. A file is parsed once a name is asked for that it may bind. */
async function bindingsOf(codebase: Codebase): Promise<(name: string) => string | undefined> {
  const naming = await filesNaming(codebase, await codebase.filesMatching(MAY_BIND), KEYS);
  const byFile = new Map<string, Map<string, string>>();
  return (name) =>
    naming(name)
      .flatMap((path) => {
        const bindings = byFile.get(path) ?? bindingsIn(codebase.file(path));
        byFile.set(path, bindings);
        return bindings.get(name) ?? [];
      })
      .at(-1);
}

export function bindingsIn(file: PhpFile | undefined): Map<string, string> {
  const bindings = new Map<string, string>();
  const bind = (key: Node | undefined, value: Node | undefined) => {
    const [name, target] = [stringOf(key) ?? classNamedBy(key), classNamedBy(value)];
    if (name && target) bindings.set(name, target);
  };
  const classes = file?.classes ?? [];
  for (const node of [file?.body, ...classes.flatMap(({ methods }) => [...methods.values()].map(({ body }) => body))])
    for (const { name, args } of callsIn(node)) if (BINDS.test(name)) bind(args[0], args[1]);
  for (const list of classes.flatMap(({ properties }) =>
    ['bindings', 'singletons'].map((name) => properties.get(name)?.value),
  )) {
    for (const { key, value } of list?.kind === 'array' ? list.items : []) bind(key, value);
  }
  return bindings;
}
