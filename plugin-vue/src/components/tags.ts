import { posix } from 'node:path';
import {
  camelCase,
  declared,
  entriesOf,
  INERTIA_LINK,
  isPlainHtml,
  member,
  thing,
  under,
  type Value,
} from 'webscope/script';
import { inSources, type VueProject } from '../project/load.ts';
import { inertiaOf } from '../project/package.ts';
import type { Instance } from './instance.ts';

const folded = (name: string): string => name.replace(/[-_./]/g, '').toLowerCase();

/** Finds the component behind a tag. */
export class Tags {
  /** By folded name; a name that two files share names neither. */
  readonly #automatic = new Map<string, Value | undefined>();

  constructor(private readonly project: VueProject) {
    const files = project.own.map(({ file }) => file).filter((file) => file.endsWith('.vue'));
    for (const file of files.filter((file) => !/(?:^|\/)(?:pages|layouts)\//.test(inSources(project, file)))) {
      const name = folded(posix.basename(withoutSuffix(file)));
      this.#automatic.set(name, this.#automatic.has(name) ? undefined : thing(undefined, { component: file }));
    }
    for (const folder of project.sourceDirs.toReversed())
      for (const file of files) {
        const path = under(posix.join(folder, 'components'), file);
        if (path) this.#automatic.set(nuxtName(withoutSuffix(path)), thing(undefined, { component: file }));
      }
    if (inertiaOf(project.manifest)) this.#automatic.set('inertialink', INERTIA_LINK);
    for (const [name, component] of project.registry.components) this.#automatic.set(folded(name), component);
    project.registry.automatic.fallback = (name) => this.#named(folded(name));
  }

  #named(name: string): Value | undefined {
    return this.#automatic.get(name) ?? this.#automatic.get(name.replace(/^lazy/, ''));
  }

  /** The file of the component that has this name everywhere. */
  fileOf(tag: string): string | undefined {
    const component = this.#named(folded(tag));
    return component?.kind === 'thing' ? component.component : undefined;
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
    return this.#named(name);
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
