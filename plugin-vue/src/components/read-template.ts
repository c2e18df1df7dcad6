import { callBack } from '../machine/calls.ts';
import type { Effects, Machine } from '../machine/machine.ts';
import { loadModule } from '../machine/modules.ts';
import { declared } from '../machine/names.ts';
import { exactly } from '../machine/text.ts';
import { alternatives, itemsOf, UNKNOWN, type Value } from '../machine/values.ts';
import { isDottedName } from '../script/parse.ts';
import type { Binding } from '../script/sfc.ts';
import { followAddress, hasAddress, isForm, runHandler } from './controls.ts';
import type { Instance } from './instance.ts';
import { componentFiles, isPlainHtml, type Tags } from './tags.ts';
import { attribute, boundValue, elementsIn, type Placed } from './template.ts';
import type { View } from './view.ts';

/** A component being read. `observe` gathers what a piece of it does. */
export interface Reading {
  machine: Machine;
  view: View;
  instance: Instance;
  observe(line: number, run: () => unknown): Effects;
}

/** A child component, with its tag when it has one. */
export interface Use {
  file: string;
  placed?: Placed;
}

/** Sets off everything in the template, and returns the components that it shows. */
export function readTemplate(reading: Reading, tags: Tags): Use[] {
  const { machine, instance, observe } = reading;
  const { source, scope } = instance;
  const registered = tags.registered(instance);
  const uses: Use[] = [];
  let choosesAtRunTime = !source.template || source.problems.length > 0;
  for (const placed of source.template ? elementsIn(machine, source.template, scope) : []) {
    const { tag, line } = placed.element;
    let components: Value[] = [];
    if (!isPlainHtml(tag))
      observe(line, () => {
        const find = (name: string) => tags.find(name, instance, registered) ?? [];
        const chosen =
          tag.toLowerCase() === 'component' ? alternatives(attribute(machine, placed, 'is') ?? UNKNOWN) : undefined;
        components =
          chosen?.flatMap((one) => (one.kind === 'text' ? find(exactly(one) ?? '') : one)) ?? [find(tag)].flat();
        choosesAtRunTime ||= chosen?.some((one) => one.kind === 'unknown') ?? false;
        uses.push(...components.flatMap((one) => componentFiles(machine, one)).map((file) => ({ file, placed })));
      });
    readControls(reading, placed, components[0]);
  }
  if (choosesAtRunTime) {
    const shown = new Set(uses.map(({ file }) => file));
    observe(1, () => uses.push(...importedComponents(reading).flatMap((file) => (shown.has(file) ? [] : [{ file }]))));
  }
  return uses;
}

function readControls(reading: Reading, placed: Placed, component: Value | undefined): void {
  const { machine, view, observe } = reading;
  const { element, ancestors } = placed;
  const addControl = (event: string, line: number, run: () => void) => {
    const { requests, notes, callsUnseen } = observe(line, run);
    view.controls.push({ element, event, ancestors, requests, notes, callsUnseen });
  };
  if (hasAddress(element) || (':' in element.directives && isForm(element, component)))
    addControl('link', element.line, () => followAddress(machine, placed, component));
  for (const [key, binding] of Object.entries(element.directives)) {
    if (key.startsWith('@') && binding.text)
      addControl(key.slice(1), binding.line, () => runHandler(machine, placed, key.slice(1), binding));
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

/** Where a render function or `:is` chooses, any component that the file imports may be shown. */
function importedComponents({ machine, instance: { source } }: Reading): string[] {
  const scope = loadModule(machine, source);
  return [...source.script.imports.keys()].flatMap((name) => {
    const value = declared(name, scope);
    return value?.kind === 'thing' && value.component ? [value.component] : [];
  });
}
