import type { Context, Gap } from 'webscope/plugin';
import { Instance, PhpArray, textOf, textsOf, type Value } from '../evaluate/values.ts';
import type { PhpClass } from '../php/ast.ts';
import { readComposer } from '../php/autoload.ts';
import { codebaseOf } from '../php/codebase.ts';
import { shortName } from '../php/names.ts';
import { registeredAmong } from '../routes/providers.ts';
import { argumentsOf, Part } from './parts.ts';
import { Reader } from './reader.ts';

export interface Panel {
  /** What its provider called on it. */
  settings: Part;
  /** Classes, the project's or a package's. */
  resources: string[];
  pages: string[];
  widgets: string[];
}

export const panelsOf = (context: Context) => context.cached(findPanels);

async function findPanels(context: Context): Promise<{ panels: Panel[]; reader: Reader; gaps: Gap[] }> {
  const codebase = await codebaseOf(context);
  const reader = new Reader(codebase);
  const files = codebase.files(codebase.hierarchy.filesBelow(['PanelProvider']));
  const declared = files.flatMap(({ classes }) => classes).filter(({ isAbstract }) => !isAbstract);
  const providers = declared.filter((each) => codebase.foreignParent(each) === 'Filament\\PanelProvider');
  const panels: Panel[] = [];
  const gaps: Gap[] = [];
  const unread = (file: string, line: number, reason: string) =>
    gaps.push({ file, line, reason, unread: true, within: context.dir });

  for (const provider of await registeredAmong(codebase, providers)) {
    const settings = new Part('Filament\\Panel', { file: provider.file, line: provider.line });
    reader.evaluator.results(new Instance(provider), 'panel', [settings]);
    for (const call of settings.calls) {
      const [given] = argumentsOf(call);
      if (/^(authenticated(Tenant)?R|tenantR|r)outes$/.test(call.name))
        unread(call.at.file, call.at.line, `a panel's ${call.name}()`);
      for (const plugin of /^plugins?$/.test(call.name) ? listOf(given) : []) {
        if (plugin instanceof Instance && reader.evaluator.results(plugin, 'register', [settings])) continue;
        unread(
          call.at.file,
          call.at.line,
          `Filament plugin ${plugin instanceof Part ? plugin.type : 'that is computed'}`,
        );
      }
    }
    const classes = (kind: string, base: RegExp) => classesOf(reader, settings, kind, base);
    const clustered = (base: RegExp) => classes('Clusters', base);
    const [resource, page] = [
      /\\Resource$/,
      /^(?!Filament\\Resources\\|.*\\(Auth|Tenancy)\\).*\\(Pages\\\w+|Cluster)$/,
    ];
    panels.push({
      settings,
      resources: [...new Set([...classes('Resources', resource), ...clustered(resource)])],
      pages: [...new Set([...classes('Pages', page), ...clustered(page)])],
      widgets: classes('Widgets', /Widget$/),
    });
  }
  const file = codebase.path('composer.json');
  if (panels.length === 0 && (await readComposer(context.files, file))?.require['filament/filament'])
    unread(file, 1, 'filament/filament (no panel provider was found)');
  return { panels, reader, gaps };
}

const listOf = (value: Value | undefined): Value[] => (value instanceof PhpArray ? value.values : value ? [value] : []);

/** Those that `resources([…])` lists and `discoverResources(in: …)` finds, and the same for the other kinds. */
function classesOf({ codebase, evaluator }: Reader, panel: Part, kind: string, base: RegExp): string[] {
  const names: string[] = [];
  for (const call of panel.calls) {
    const given = call.named.get('in') ?? argumentsOf(call)[0];
    if (call.name === kind.toLowerCase()) {
      names.push(...textsOf(given));
      if (!(given instanceof PhpArray) || given.incomplete) evaluator.gap(call.at, `computed ${call.name}`);
    }
    if (call.name !== `discover${kind}`) continue;
    const folder = textOf(given)?.replace(/\/$/, '');
    if (folder === undefined) evaluator.gap(call.at, `${call.name}() in a computed folder`);
    const inside = new RegExp(`^${folder?.replaceAll(/[^\w/*]/g, '\\$&').replaceAll('*', '[^/]+')}/`);
    const files = codebase.files(codebase.phpFiles.filter((file) => inside.test(`/${file}`)));
    const classes: PhpClass[] = files.flatMap((each) => each.classes).filter((each) => !each.isAbstract);
    for (const each of classes) {
      const hidden = codebase.property(each, 'isDiscovered')?.declaration.value;
      const isHidden = hidden?.kind === 'literal' && hidden.value === false;
      const parent = codebase.foreignParent(each) ?? '';
      const extendsPlugins = !parent.startsWith('Filament\\') && shortName(parent).endsWith(kind.slice(0, -1));
      if (!isHidden && (base.test(parent) || extendsPlugins)) names.push(each.name);
    }
  }
  return names;
}
