import type { Location } from '../../api/facts/index.ts';
import type { Import } from '../syntax/ir.ts';
import type { Source } from '../syntax/source.ts';
import type { Machine, Scope } from './machine.ts';
import { member, ownMember } from './members.ts';
import { declared } from './names.ts';
import { runBody } from './statements.ts';
import { SENDS_NOTHING } from './unseen.ts';
import { ACCOUNTED, lazy, type Thing, thing, unknown, type Value } from './values.ts';

/** Runs a module's top level, once. In an import cycle the second visit sees what is declared so far. */
export function loadModule(machine: Machine, source: Source): Scope {
  const { file, script } = source;
  const loaded = machine.modules.get(file);
  if (loaded) return loaded;
  const scope = moduleScope(machine, source);
  machine.modules.set(file, scope);
  const run = () => machine.paths.unconditionally(() => runBody(machine, script.body, scope));
  machine.observe({ file, line: 1 }, run, { effects: machine.background });
  return scope;
}

/** The names that a module starts with. */
export function moduleScope(machine: Machine, source: Source): Scope {
  const { file, script } = source;
  const scope: Scope = { variables: thing(), source };
  for (const [local, imported] of script.imports) {
    let value: Value | undefined;
    // In an import cycle the name may not be declared yet, so an unknown one is looked up again.
    const binding = lazy(() => {
      if (!value || value.kind === 'unknown') value = importValue(machine, imported, file);
      return value.kind === 'unknown' && value.name === 'default' ? { ...value, name: local } : value;
    });
    scope.variables.slots.set(local, binding);
  }
  if (script.exports.size === 0 && !source.isComponent) {
    const exports = thing();
    scope.variables.slots.set('exports', exports).set('module', thing({ exports }));
  }
  return scope;
}

function importValue(machine: Machine, { from, name, line }: Import, file: string): Value {
  const module = importModule(machine, from, { file, line });
  if (name === '*') return module;
  if (module.kind !== 'thing') return module.kind === 'unknown' ? { ...module, name } : unknown(name);
  return ownMember(machine, module, name) ?? (name === 'default' && module.open ? module : unknown(name));
}

const isLocal = (specifier: string): boolean => /^(?:\.|[@~]+\/)/.test(specifier);

const SCRIPT_LIKE = /(?:^|\/)[^./]+$|\.(?:vue|astro|svelte|[cm]?[jt]sx?)$/;

export function importModule(machine: Machine, specifier: string, at: Location): Value {
  const { world } = machine;
  const library = world.library(specifier) ?? world.generated?.(specifier, at.file);
  if (library) return library;
  const source = world.sources.get(world.resolve(specifier, at.file) ?? '');
  if (source) return namespaceOf(machine, source);
  if (isLocal(specifier) && SCRIPT_LIKE.test(specifier))
    machine.gaps.push({ ...at, reason: `import of ${specifier} not found` });
  return !isLocal(specifier) && SENDS_NOTHING.test(specifier) ? ACCOUNTED : unknown('');
}

export function namespaceOf(machine: Machine, source: Source): Thing {
  const namespace = thing(undefined, { fallback: (name) => exportOf(machine, source, name) });
  // A router names every page, and naming one must not parse it.
  for (const name of source.isComponent ? ['default'] : source.script.exports.keys())
    namespace.slots.set(
      name,
      lazy(() => exportOf(machine, source, name) ?? unknown(name)),
    );
  return namespace;
}

/** A compiled file's default export only names the component: its script runs when the component is used. */
export function exportOf(machine: Machine, source: Source, name: string): Value | undefined {
  const { file } = source;
  if (name === 'default' && source.isComponent) return thing(undefined, { component: file, open: true });
  const value = writtenExport(machine, source, name);
  if (
    name === 'default' &&
    value?.kind === 'thing' &&
    ['render', 'template', 'setup'].some((key) => value.slots.has(key))
  )
    value.component ??= file;
  return value;
}

export function writtenExport(machine: Machine, source: Source, name: string): Value | undefined {
  const { file, script } = source;
  const key = `${file} ${name}`;
  // Modules may pass a name on in a circle.
  if (machine.resolving.has(key)) return undefined;
  machine.resolving.add(key);
  try {
    const exported = script.exports.get(name);
    if (typeof exported === 'string') return declared(exported, loadModule(machine, source));
    if (exported) return importValue(machine, exported, file);
    if (script.exports.size === 0 && script.exportsAllOf.length === 0) return commonJsExport(machine, source, name);
    for (const { from, line } of name === 'default' ? [] : script.exportsAllOf) {
      const module = importModule(machine, from, { file, line });
      const value = module.kind === 'thing' ? ownMember(machine, module, name) : undefined;
      if (value) return value;
    }
    return undefined;
  } finally {
    machine.resolving.delete(key);
  }
}

function commonJsExport(machine: Machine, source: Source, name: string): Value | undefined {
  const module = declared('module', loadModule(machine, source));
  const exports = module && member(machine, module, 'exports');
  if (exports?.kind !== 'thing' || source.problems.length > 0) return undefined;
  return name === 'default' ? exports : ownMember(machine, exports, name);
}
