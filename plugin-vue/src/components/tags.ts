import { posix } from 'node:path';
import { INERTIA_LINK } from '../libraries/inertia.ts';
import { call } from '../machine/calls.ts';
import type { Machine } from '../machine/machine.ts';
import { entriesOf, member, ownMember } from '../machine/members.ts';
import { declared } from '../machine/names.ts';
import { alternatives, isFunction, thing, type Value } from '../machine/values.ts';
import type { Project } from '../project/load.ts';
import { inertiaOf } from '../project/package.ts';
import { under } from '../project/paths.ts';
import { camelCase } from '../script/sfc.ts';
import type { Instance } from './instance.ts';

const HTML = new Set(
  `a article aside b br button code dd details dialog div dl dt em fieldset figure footer form h1 h2 h3 h4 h5 h6 header hr
  i iframe img input label legend li link main menu nav ol option p pre progress section select slot small span strong
  summary table tbody td template textarea tfoot th thead time tr transition ul video`.split(/\s+/),
);

export const isPlainHtml = (tag: string): boolean => HTML.has(tag);

const folded = (name: string): string => name.replace(/[-_./]/g, '').toLowerCase();

/** The files of the components that a value stands for, also through a loader or a module. */
export function componentFiles(machine: Machine, value: Value, depth = 0): string[] {
  return alternatives(value).flatMap((one) => {
    if (one.kind !== 'thing' || depth > 3) return [];
    if (one.component) return [one.component];
    const at = { file: one.closure?.file ?? '', line: 1 };
    const inner = isFunction(one) ? call(machine, one, { args: [], at }) : ownMember(machine, one, 'default');
    return inner ? componentFiles(machine, inner, depth + 1) : [];
  });
}

/** Finds the component behind a tag. */
export class Tags {
  /** By folded name; a name that two files share names neither. */
  readonly #automatic = new Map<string, Value | undefined>();

  constructor(private readonly project: Project) {
    const files = project.own.map(({ file }) => file).filter((file) => file.endsWith('.vue'));
    for (const file of files.filter(
      (file) => !/(?:^|\/)(?:pages|layouts)\//.test(under(project.sourceDir, file) ?? ''),
    )) {
      const name = folded(posix.basename(withoutSuffix(file)));
      this.#automatic.set(name, this.#automatic.has(name) ? undefined : thing(undefined, { component: file }));
    }
    for (const file of files) {
      const path = under(posix.join(project.sourceDir, 'components'), file);
      if (path) this.#automatic.set(nuxtName(withoutSuffix(path)), thing(undefined, { component: file }));
    }
    if (inertiaOf(project.manifest)) this.#automatic.set('inertialink', INERTIA_LINK);
    for (const [name, component] of project.registry.components) this.#automatic.set(folded(name), component);
  }

  /** The components that an instance lists in its options, by folded name. */
  registered({ options }: Instance): Map<string, Value> {
    const { machine } = this.project;
    const entries = options.flatMap((part) => entriesOf(machine, member(machine, part, 'components')));
    return new Map(entries.map(([name, component]) => [folded(name), component]));
  }

  find(tag: string, instance: Instance, registered: Map<string, Value>): Value | undefined {
    if (isPlainHtml(tag)) return undefined;
    const camel = camelCase(tag);
    const { imports } = instance.source.script;
    const pascal = camel.charAt(0).toUpperCase() + camel.slice(1);
    const name = folded(tag);
    const local = registered.get(name) ?? declared(imports.has(camel) ? camel : pascal, instance.scope);
    if (local && (local.kind === 'thing' || imports.has(pascal) || registered.has(name))) return local;
    return this.#automatic.get(name) ?? this.#automatic.get(name.replace(/^lazy/, ''));
  }
}

const withoutSuffix = (file: string): string => file.replace(/(?:\/index)?(?:\.client|\.server|\.global)?\.vue$/i, '');

/** Nuxt puts the folders before the file's name, except those that the name already starts with. */
function nuxtName(path: string): string {
  const folders = path.split('/').map(folded);
  const name = folders.pop() ?? '';
  const repeated = folders.findIndex((_, index) => name.startsWith(folders.slice(index).join('')));
  return (repeated < 0 ? folders : folders.slice(0, repeated)).join('') + name;
}
