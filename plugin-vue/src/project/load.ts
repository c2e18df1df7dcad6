import { posix } from 'node:path';
import { type Context, DOTENV_LAYERS, dotenvLayers, type Files, type Gap } from 'webscope/plugin';
import { createRuntime, type Runtime } from '../libraries/index.ts';
import { member } from '../machine/members.ts';
import { exactly } from '../machine/text.ts';
import { UNKNOWN, type Value } from '../machine/values.ts';
import { readSource, type Source } from '../script/source.ts';
import { type Alias, configuredAliases, Imports } from './imports.ts';
import { CONFIG_FILES, nuxtOf, type Package, readPackage } from './package.ts';
import { under } from './paths.ts';
import { aliasesIn, portIn, readConfig } from './settings.ts';

/** An app's files, read and ready to be followed. */
export interface Project extends Runtime {
  dir: string;
  /** The folder that holds `pages`, `components` and the like. */
  sourceDir: string;
  manifest: Package;
  /** The app's own scripts and components. The machine also knows those that they import from elsewhere. */
  own: Source[];
  /** Makes more files, and what they import, known to the machine. */
  read(files: string[]): Promise<void>;
  configs: Value[];
  nuxtConfig: Value;
  unread: Gap[];
}

const SCRIPTS = ['**/*.{vue,js,ts,mjs,mts,cjs,jsx,tsx}', '!**/node_modules/**', '!**/*.d.ts', '!**/*.min.js'];
const NOT_FRONT_END = /^(?:public|static|vendor|dist|server|docs|storage|\.[^/]+)\/|^[^/]+\.(?:config|mix)\.\w+$/;
const TESTS = /^(?:tests?|e2e|cypress|playwright)\/|(?:^|\/)__(?:tests|mocks)__\/|\.(?:spec|test|cy|stories|e2e)\.\w+$/;

/** For the detector, which may read marker files only. */
export async function configuredPort(
  files: Files,
  dir: string,
  file: string,
  text: string,
): Promise<string | undefined> {
  const source = readSource({ file, text });
  const { variables } = await dotenvLayers(files, dir, DOTENV_LAYERS.vite);
  const { machine } = createRuntime({ dir, sources: new Map(), imports: new Imports(dir, new Set()), variables });
  return portIn(machine, readConfig(machine, source));
}

export async function loadProject(context: Context): Promise<Project> {
  const { files, dir } = context;
  const [all, manifest, { variables, gaps: unread }, packages] = await Promise.all([
    files.glob(SCRIPTS),
    readPackage(files, dir),
    dotenvLayers(files, dir, DOTENV_LAYERS.vite),
    otherPackages(context),
  ]);
  const paths = all.filter((file) => under(dir, file) !== undefined);
  const imports = new Imports(dir, new Set(all));
  const sources = new Map<string, Source>();

  /** Reads files and whatever they import. */
  const read = async (wanted: string[]): Promise<void> => {
    const pending = new Set(wanted);
    for (const file of pending) {
      const source = sources.get(file) ?? (await context.cachedFile(file, readSource).catch((error: Error) => error));
      if (source instanceof Error) {
        unread.push({ file, line: 1, reason: `could not be read: ${source.message}` });
        continue;
      }
      sources.set(file, source);
      const { imports: named, exports, exportsAllOf } = source.script;
      for (const link of [...named.values(), ...exports.values(), ...exportsAllOf]) {
        const target = typeof link === 'string' ? undefined : imports.resolve(link.from, file);
        if (target && !sources.has(target)) pending.add(target);
      }
    }
  };

  const configFiles = [...CONFIG_FILES, 'webpack.config.js']
    .map((name) => posix.join(dir, name))
    .filter((file) => paths.includes(file));
  await read(configFiles);
  const runtime = createRuntime({ dir, sources, imports, variables });
  const { machine } = runtime;
  const configs = configFiles.flatMap((file) => sources.get(file) ?? []).map((source) => readConfig(machine, source));
  const nuxtConfig = (nuxtOf(manifest) && configs[0]) || UNKNOWN;
  const sourceDir = findSourceDir(
    dir,
    paths,
    exactly(member(machine, nuxtConfig, 'srcDir')),
    Boolean(nuxtOf(manifest)),
  );
  imports.aliases = [
    ...configs.flatMap((config) => aliasesIn(machine, config, dir)),
    ...(await configuredAliases(files, posix.join(dir, 'tsconfig.json'))),
    ...(await configuredAliases(files, posix.join(dir, 'jsconfig.json'))),
    ...usualAliases(dir, sourceDir),
    ...packages.flatMap(({ name, dir }) => (name ? [dir, `${dir}/src`].map((target) => ({ name, target })) : [])),
  ];

  const nestedApps = packages.filter((other) => under(dir, other.dir) && (other.requires.vue ?? nuxtOf(other)));
  const ownFiles = paths.filter((file) => {
    const path = under(dir, file) ?? '';
    return !NOT_FRONT_END.test(path) && !TESTS.test(path) && !nestedApps.some((app) => under(app.dir, file));
  });
  await read(ownFiles);
  const own = ownFiles.flatMap((file) => sources.get(file) ?? []);
  return { ...runtime, dir, sourceDir, manifest, own, read, configs, nuxtConfig, unread };
}

async function otherPackages({ files, dir }: Context): Promise<(Package & { dir: string })[]> {
  const manifests = await files.glob(['**/package.json', '!**/node_modules/**', '!**/vendor/**']);
  const folders = manifests.map((file) => posix.dirname(file)).filter((folder) => folder !== dir);
  return Promise.all(folders.map(async (folder) => ({ ...(await readPackage(files, folder)), dir: folder })));
}

function findSourceDir(dir: string, paths: string[], configured: string | undefined, isNuxt: boolean): string {
  if (configured) return posix.join(dir, configured).replace(/\/$/, '');
  const folders = (isNuxt ? ['app'] : ['src', 'resources/js']).map((name) => posix.join(dir, name));
  return folders.find((folder) => paths.some((file) => under(folder, file)?.endsWith('.vue'))) ?? dir;
}

/** What Nuxt, Vue CLI, Quasar and Laravel's Vite plugin define without being told. */
function usualAliases(dir: string, sourceDir: string): Alias[] {
  return [
    ...['@', '~', 'src'].map((name) => ({ name, target: sourceDir })),
    ...['@@', '~~'].map((name) => ({ name, target: dir })),
    { name: '#shared', target: posix.join(dir, 'shared') },
    ...['components', 'layouts', 'pages', 'boot', 'stores'].map((name) => ({
      name,
      target: posix.join(sourceDir, name),
    })),
  ];
}
