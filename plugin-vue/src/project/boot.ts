import { posix } from 'node:path';
import {
  call,
  camelCase,
  dig,
  entriesOf,
  exactly,
  exportOf,
  identity,
  isFunction,
  loadModule,
  member,
  NOTHING,
  namespaceOf,
  native,
  orElse,
  partial,
  type Source,
  type Thing,
  thing,
  UNKNOWN,
  under,
  unknownArguments,
  type Value,
  walk,
} from 'webscope/script';
import { inSources, type VueProject } from './load.ts';
import { isNuxt2, nuxtOf } from './package.ts';

/** Only picks the files that may set something up for the whole app; what they do is then followed properly. */
const SETS_UP =
  /\b(?:create(?:App|SSRApp|InertiaApp|Router|Store)|new (?:Vue|VueRouter|Router|Vuex\.Store)|addRoutes?|registerModule)\s*[(<]|globalProperties|Vue\.(?:prototype|component|mixin)|defaults\.baseURL|\bwindow\.[\w$]+\s*=[^=]/;

/** A component that sets up something for good: what its hooks and handlers assign is undone once it is read. */
export const setsUpLater = (source: Source): boolean =>
  source.isComponent &&
  SETS_UP.test(source.text) &&
  (/registerModule|\.mixin\(/.test(source.text) || source.script.body.some(({ type }) => type !== 'declare'));

/** Follows what the app does before it shows a screen: globals, base URLs, plugins, stores and routers. */
export function boot(project: VueProject): void {
  const { machine, own, manifest } = project;
  const inBackground = (source: Source, run: () => unknown) =>
    machine.observe({ file: source.file, line: 1 }, run, { effects: machine.background });

  if (nuxtOf(manifest) ?? manifest.requires['unplugin-auto-import']) addAutoImports(project);
  if (nuxtOf(manifest)) applyNuxtConfig(project);
  const entries = own.filter(({ file, text }) => !file.endsWith('.vue') && SETS_UP.test(text));
  for (const source of entries) loadModule(machine, source);

  for (const source of own) {
    const path = inSources(project, source.file);
    const isPlugin = path.startsWith('boot/') || (nuxtOf(manifest) && path.startsWith('plugins/'));
    if (isPlugin) inBackground(source, () => runPlugin(project, source));
    if (isNuxt2(manifest) && path.startsWith('store/')) inBackground(source, () => addStoreFile(project, source, path));
  }

  // Set-up is often wrapped in a function that a page's own script calls.
  const files = new Map(entries.map((source) => [source.file, source]));
  for (const made of [...machine.background.closures]) {
    const source = files.get(made.closure?.file ?? '');
    if (!source || !made.closure || machine.called.has(made.closure.code)) continue;
    const { start, end } = made.closure.code;
    if (!SETS_UP.test(source.text.slice(start, end))) continue;
    inBackground(source, () =>
      call(machine, made, { args: unknownArguments(made), at: { file: source.file, line: 1 } }),
    );
  }
}

/** The `dirs` of Nuxt's `imports` and of unplugin-auto-import, up to their first wildcard. */
function configuredFolders({ machine, configs }: VueProject): string[] {
  const folders: string[] = [];
  for (const file of configs.keys())
    walk(machine.world.sources.get(file)?.script.body, (node) => {
      const listed = node.type === 'object' && node.entries.find(({ key }) => key === 'dirs')?.value;
      for (const item of listed && listed.type === 'array' ? listed.items : [])
        if (item.type === 'literal') folders.push(`${item.value}`.replace(/^[.~@/]+|\/?[*{].*|\/$/g, ''));
    });
  return folders;
}

function addAutoImports(project: VueProject): void {
  const { machine, own, autoImports } = project;
  const folders = configuredFolders(project);
  for (const source of own.filter(({ isComponent }) => !isComponent)) {
    const isUsual = /^(?:composables|utils|stores?)\//.test(inSources(project, source.file));
    if (!isUsual && !folders.some((folder) => `/${source.file}`.includes(`/${folder}/`))) continue;
    const fileName = camelCase(posix.parse(source.file).name);
    for (const name of source.script.exports.keys()) {
      const global = name === 'default' ? fileName : name;
      const isOverridden =
        autoImports.has(global) && under(project.sourceDir, source.file) !== inSources(project, source.file);
      if (!isOverridden) autoImports.set(global, { file: source.file, read: () => exportOf(machine, source, name) });
    }
  }
}

/** Texts in Nuxt's runtime configuration are defaults that the environment may replace. */
function asDefaults(project: VueProject, value: Value, name: string): Value {
  if (value.kind === 'text') return { ...value, assumed: value.assumed ?? `${name} as in nuxt.config` };
  if (value.kind !== 'thing') return value;
  return thing(undefined, {
    open: true,
    fallback: (key) => asDefaults(project, member(project.machine, value, key), key),
  });
}

function applyNuxtConfig(project: VueProject): void {
  const { machine, nuxtConfig, registry } = project;
  const setting = (path: string) => dig(machine, nuxtConfig, ...path.split('.'));
  registry.properties.slots.set(
    '$config',
    asDefaults(project, orElse(setting('runtimeConfig'), setting('publicRuntimeConfig')), ''),
  );
  const base = ['publicRuntimeConfig.axios.browserBaseURL', 'axios.browserBaseURL', 'axios.baseURL', 'axios.prefix']
    .map(setting)
    .find((value) => value.kind === 'text');
  const defaults = dig(machine, registry.properties, '$axios', 'defaults');
  if (base && defaults.kind === 'thing') defaults.slots.set('baseURL', base);
}

/** A Nuxt plugin or a Quasar boot file. */
function runPlugin({ machine, registry }: VueProject, source: Source): void {
  const { properties } = registry;
  const inject = native(([name, value = UNKNOWN]) => {
    properties.slots.set(`$${exactly(name)}`, value);
    return NOTHING;
  });
  const vueApp = machine.world.global('Vue', source.file) ?? UNKNOWN;
  const app: Thing = thing(
    { config: member(machine, vueApp, 'config'), use: identity() },
    { parent: properties, open: true },
  );
  const context = partial({ provide: inject, vueApp, app });
  context.parent = properties;
  const plugin = exportOf(machine, source, 'default') ?? UNKNOWN;
  const setup = isFunction(plugin) ? plugin : member(machine, plugin, 'setup');
  const result = call(machine, setup, { args: [context, inject], at: { file: source.file, line: 1 } });
  for (const [name, value] of entriesOf(machine, member(machine, result, 'provide')))
    properties.slots.set(`$${name}`, value);
}

/** In Nuxt 2, each file under `store/` is a namespaced Vuex module, or one part of one. */
function addStoreFile({ machine, vuex }: VueProject, source: Source, path: string): void {
  const [, folder = '', name = ''] = /^store\/(.*?)([^/]+)\.\w+$/.exec(path) ?? [];
  const exported = source.script.exports.has('default')
    ? (exportOf(machine, source, 'default') ?? UNKNOWN)
    : namespaceOf(machine, source);
  if (name === 'actions') vuex.register(thing({ actions: exported }), folder);
  else vuex.register(exported, name === 'index' ? folder : `${folder}${name}/`);
}
