import type { Context, Gap } from 'webscope/plugin';
import { type Template, templatesOf } from '../blade/templates.ts';
import { Evaluator } from '../evaluate/evaluator.ts';
import { setting } from '../evaluate/settings.ts';
import { textEntries } from '../evaluate/values.ts';
import type { PhpClass } from '../php/ast.ts';
import { type Codebase, codebaseOf } from '../php/codebase.ts';
import { callsIn, classNamedBy, stringOf } from '../php/walk.ts';
import { kebab } from '../php/words.ts';
import { voltClass } from './volt.ts';

export interface Component {
  /** Unique in the app: `Posts\Edit`, or `pages.posts.edit` for one that has no named class. */
  label: string;
  class: PhpClass;
  /** The package's class that it extends. */
  base: string;
  /** What tags and routes call it. */
  names: string[];
  /** The name of the template that it shows when it has no `render()`. */
  view?: string;
}

const LIVEWIRE_BASE = /^Livewire\\(Volt\\)?Component$|\\(Modal|SlideOver)Component$/;
const FILAMENT_BASE = /^Filament\\(.*\\)?(Pages|Widgets|RelationManagers|Clusters)\\/;
const IN_ITS_FOLDER = /(^|\/)(Livewire|Filament\/(.*\/)?(Pages|Widgets))\//;

export const isFilament = ({ base }: Component): boolean => FILAMENT_BASE.test(base);

/** Its parent, such as a data table's, brings actions and a template of its own. */
export const hasUnreadBase = (component: Component): boolean =>
  !LIVEWIRE_BASE.test(component.base) && !isFilament(component);

/** The app's Livewire components, Filament's pages and widgets among them. */
export class Components {
  private readonly byName = new Map<string, Component>();

  constructor(
    readonly all: Component[],
    readonly gaps: Gap[],
  ) {
    for (const each of all) this.byName.set(each.class.name, each);
    for (const each of all) for (const name of [...each.names, each.class.name]) this.alias(name, each);
  }

  alias(name: string, component: Component | undefined): void {
    if (component && !this.byName.has(fold(name))) this.byName.set(fold(name), component);
  }

  ofClass(name: string | undefined): Component | undefined {
    const found = this.byName.get(name ?? '');
    return found?.class.name === name ? found : undefined;
  }

  /** By class or by name. A module's namespace, as in `blog::posts`, may be left out of the names. */
  find(name: string): Component | undefined {
    return this.ofClass(name) ?? this.byName.get(fold(name)) ?? this.byName.get(fold(name.replace(/.*::/, '')));
  }
}

const fold = (name: string): string =>
  name
    .toLowerCase()
    .replaceAll(/::|[/\\]/g, '.')
    .replaceAll(/[-_]/g, '');

export const componentsOf = (context: Context): Promise<Components> => context.cached(findComponents);

async function findComponents(context: Context): Promise<Components> {
  const codebase = await codebaseOf(context);
  const using = await codebase.templatesMatching(String.raw`Livewire\\`);
  const seeds = [...codebase.filesWith('components'), ...codebase.phpFiles.filter((file) => IN_ITS_FOLDER.test(file))];
  if (seeds.length + using.length === 0) return new Components([], []);

  const roots = classesIn(codebase, seeds);
  const heirs = codebase.hierarchy.filesBelow(roots.map(({ name }) => name));
  const inTemplates = (await templatesOf(context)).all().flatMap(classesOfTemplate);
  for (const declared of inTemplates) codebase.adopt(declared);
  const classes = [...new Set([...roots, ...classesIn(codebase, heirs), ...inTemplates])].filter(
    (each) => !each.isAbstract && isComponent(codebase, each),
  );
  const components = new Components(
    classes.map((each) => describe(each, codebase.foreignParent(each) ?? '', classes)),
    codebase.faultsIn([...seeds, ...heirs]),
  );
  addAliases(codebase, components);
  return components;
}

const classesOfTemplate = (template: Template): PhpClass[] =>
  template.classes.length === 0 && template.usesVolt ? [voltClass(template)] : template.classes.slice(-1);

function classesIn(codebase: Codebase, paths: string[]): PhpClass[] {
  const files = codebase.files(paths.filter((path) => !path.endsWith('.blade.php')));
  const classes = files.flatMap((file) => file.classes).filter(({ kind }) => kind === 'class');
  return classes.filter((each) => isComponent(codebase, each));
}

function isComponent(codebase: Codebase, declared: PhpClass): boolean {
  const base = codebase.foreignParent(declared) ?? '';
  if (LIVEWIRE_BASE.test(base) || FILAMENT_BASE.test(base)) return true;
  return IN_ITS_FOLDER.test(declared.file) && /\\/.test(base) && !/^(Illuminate|Livewire|Filament)\\/.test(base);
}

function describe(declared: PhpClass, base: string, all: PhpClass[]): Component {
  const withoutIndex = (name: string) => [name, name.replace(/\.index$|(?<=(?:^|\.)([\w-]+))\.\1$/, '')];
  if (declared.name.includes('@')) {
    const view = viewName(declared.file);
    const label = withoutIndex(view.replace(/^((livewire|components)\.)+/, '')).at(-1) ?? view;
    return { label, class: declared, base, view, names: [view, view.replace(/^\w+\./, '')].flatMap(withoutIndex) };
  }
  const steps = declared.name.split('\\');
  const below = steps.slice(steps.lastIndexOf('Livewire') + 1);
  const name = below.map(kebab).join('.');
  let length = below.length < steps.length ? below.length : 1;
  const ending = () => `\\${steps.slice(-length).join('\\')}`;
  const isTaken = (other: PhpClass) =>
    other !== declared && other.name.endsWith(`${length === below.length ? '\\Livewire' : ''}${ending()}`);
  while (length < steps.length && all.some(isTaken)) length++;
  return { label: ending().slice(1), class: declared, base, view: `livewire.${name}`, names: withoutIndex(name) };
}

/** The names that providers and config/livewire.php give. Last comes any end of a template's path that only one has. */
function addAliases(codebase: Codebase, components: Components): void {
  for (const { classes: providers } of codebase.files(codebase.filesWith('componentAliases')))
    for (const { name, args } of providers.flatMap(({ methods }) =>
      [...methods.values()].flatMap(({ body }) => callsIn(body)),
    ))
      if (name === 'component') components.alias(stringOf(args[0]) ?? '', components.ofClass(classNamedBy(args[1])));
  const namespaces = textEntries(setting(new Evaluator(codebase), 'livewire.component_namespaces'));
  const endings = new Map<string, Component | undefined>();
  for (const component of components.all.filter((each) => each.class.name.includes('@'))) {
    const [, path = ''] = component.names;
    for (const [namespace, folder] of namespaces) {
      const start = `${viewName(folder)}.`;
      if (path.startsWith(start)) components.alias(`${namespace}::${path.slice(start.length)}`, component);
    }
    for (const { index } of path.matchAll(/\./g)) {
      const ending = path.slice(index + 1);
      endings.set(ending, endings.has(ending) ? undefined : component);
    }
  }
  for (const [ending, component] of endings) components.alias(ending, component);
}

const viewName = (path: string): string =>
  path.replaceAll(/^(.*?\/)?views\/|⚡[\uFE0E\uFE0F]?|(\.blade)?\.php$/gi, '').replaceAll('/', '.');
