import { posix } from 'node:path';
import type { Context, Files } from '../../api/context.ts';
import { DOTENV_LAYERS, dotenvLayers } from '../../api/dotenv-layers.ts';
import type { Gap } from '../../api/facts/index.ts';
import { type Package, readPackage } from '../../api/package-json.ts';
import { digestOf } from '../../project/stamps.ts';
import { createRuntime, type Libraries, type Models, type Runtime } from '../libraries/runtime.ts';
import { addWayfinder, usesWayfinder } from '../libraries/wayfinder.ts';
import type { Machine } from '../machine/machine.ts';
import type { Value } from '../machine/values.ts';
import { importsOf } from '../syntax/ir.ts';
import { type Compiler, readerFor, readSource, type Source } from '../syntax/source.ts';
import { type Alias, configuredAliases, Imports, packageAliases } from './imports.ts';
import { aliasesIn, portIn, readConfig } from './settings.ts';
import { Sources } from './sources.ts';
import { specifiersIn } from './specifiers.ts';
import { under } from './under.ts';

/** An app's files, read and ready to be followed. */
export interface Project extends Runtime {
  dir: string;
  /** The folder that holds `pages`, `components` and the like. */
  sourceDir: string;
  manifest: Package;
  /** Every script and component under `dir`, read or not. */
  paths: string[];
  /** The app's own scripts and components. The machine also knows those that they import from elsewhere. */
  own: Source[];
  /** Makes more files, and what they import, known to the machine. */
  read(files: string[]): Promise<void>;
  /** Another machine on the same files, on which nothing has run. */
  restart<Known extends Models>(libraries: Libraries<Known>): Runtime & Known;
  /**
   * Keeps what a `run` makes of one file, on machines from `restart`, through edits to files that they never looked up.
   * `given` is what it uses beside the files and the configuration, as plain data. Its result must hold no machine, and stay unchanged.
   */
  keep<Result>(file: string, given: unknown, run: () => Result): Result;
  /** What the configuration files that exist export, by file, in the order of `configFiles`. */
  configs: Map<string, Value>;
  unread: Gap[];
}

/** All that a pack tells the analyser about its framework's files. */
export interface Dialect<Known extends Models> {
  /** By extension, such as `.vue`. Scripts, JSX and TSX need none. */
  compilers?: Record<string, Compiler>;
  libraries: Libraries<Known>;
  /** In the app's folder; read for aliases and the dev proxy. */
  configFiles: string[];
  /** The source folder, and the aliases that the framework defines without being told. */
  folders(found: Pick<Project, 'dir' | 'paths' | 'manifest' | 'machine' | 'configs'>): {
    sourceDir: string;
    aliases?: Alias[];
    /** Which files to read at once. By default all but tests, built files and `server/`. */
    isOwn?(file: string): boolean;
  };
  /** By default, what Vite reads from `.env` files. */
  environment?(context: Context): ReturnType<typeof dotenvLayers>;
  /** A package inside the app that this holds for is an app of its own. */
  isApp(manifest: Package): boolean;
}

const EXTENSIONS = ['js', 'ts', 'mjs', 'mts', 'cjs', 'jsx', 'tsx'];
const NOT_SOURCE = ['!**/node_modules/**', '!**/*.d.ts', '!**/*.min.js'];
const NOT_FRONT_END = /^(?:public|static|vendor|dist|server|docs|storage|\.[^/]+)\/|^[^/]+\.(?:config|mix)\.\w+$/;
const TESTS = /^(?:tests?|e2e|cypress|playwright)\/|(?:^|\/)__(?:tests|mocks)__\/|\.(?:spec|test|cy|stories|e2e)\.\w+$/;

/** A configuration without what it imports: for a detector, which may read marker files only, and for a quick look. */
export async function configAlone(
  files: Files,
  file: string,
  libraries: Libraries<Models>,
): Promise<{ machine: Machine; config: Value }> {
  const dir = posix.dirname(file);
  const source = readSource({ file, text: await files.read(file) });
  const { variables } = await dotenvLayers(files, dir, DOTENV_LAYERS.vite);
  const { machine } = createRuntime(
    { dir, sources: new Map(), imports: new Imports(dir, new Set()), variables },
    libraries,
  );
  return { machine, config: readConfig(machine, source) };
}

export async function configuredPort(
  files: Files,
  file: string,
  libraries: Libraries<Models>,
): Promise<string | undefined> {
  const { machine, config } = await configAlone(files, file, libraries);
  return portIn(machine, config);
}

/** `afresh` gives the project again, on a machine that has run only the configuration. */
export async function loadProject<Known extends Models>(
  context: Context,
  dialect: Dialect<Known>,
): Promise<Project & Known & { afresh(): Project & Known }> {
  const { files, dir } = context;
  const { compilers = {} } = dialect;
  const extensions = [...EXTENSIONS, ...Object.keys(compilers).map((extension) => extension.slice(1))];
  const [all, manifest, { variables, gaps: unread }, packages] = await Promise.all([
    files.glob([`**/*.{${extensions}}`, ...NOT_SOURCE]),
    readPackage(files, dir),
    dialect.environment?.(context) ?? dotenvLayers(files, dir, DOTENV_LAYERS.vite),
    otherPackages(context),
  ]);
  const paths = all.filter((file) => under(dir, file) !== undefined);
  const imports = new Imports(dir, new Set(all));
  const sources = new Sources();

  const ownFiles = new Set<string>();
  /** Such a file need not be parsed to find more. */
  const importsOnlyOwn = ({ file, text }: Source) =>
    ownFiles.has(file) && specifiersIn(text).every((from) => ownFiles.has(imports.resolve(from, file) ?? file));

  /** Reads files and whatever they import. */
  const readAll = async (wanted: string[]): Promise<void> => {
    const pending = new Set(wanted);
    for (const file of pending) {
      const reader = readerFor(compilers[posix.extname(file)]);
      const source = sources.get(file) ?? (await context.cachedFile(file, reader).catch((error: Error) => error));
      if (source instanceof Error) {
        unread.push({ file, line: 1, reason: `could not be read: ${source.message}` });
        continue;
      }
      sources.set(file, source);
      if (importsOnlyOwn(source)) continue;
      for (const { from } of [source, ...source.embedded].flatMap(({ script }) => [
        ...importsOf(script),
        ...script.loads,
      ])) {
        const target = imports.resolve(from, file);
        if (target && !sources.has(target)) pending.add(target);
      }
    }
  };
  // One at a time: a file counts as read only when its imports are too.
  let reading = Promise.resolve();
  const read = (wanted: string[]): Promise<void> => {
    const next = () => readAll(wanted);
    reading = reading.then(next, next);
    return reading;
  };

  const configFiles = dialect.configFiles.map((name) => posix.join(dir, name)).filter((file) => paths.includes(file));
  await read(configFiles);
  const configTexts = [...sources.values()].map(({ text }) => text);
  const restart: Project['restart'] = (libraries) => createRuntime({ dir, sources, imports, variables }, libraries);
  const configure = () => {
    const runtime = restart(dialect.libraries);
    const read = configFiles.flatMap((file) => sources.get(file) ?? []);
    return { ...runtime, configs: new Map(read.map((source) => [source.file, readConfig(runtime.machine, source)])) };
  };
  const first = configure();
  const { machine, configs } = first;
  const { sourceDir, aliases = [], isOwn } = dialect.folders({ dir, paths, manifest, machine, configs });
  const allAliases = [
    ...[...configs.values()].flatMap((config) => aliasesIn(machine, config, dir)),
    ...(await configuredAliases(files, posix.join(dir, 'tsconfig.json'))),
    ...(await configuredAliases(files, posix.join(dir, 'jsconfig.json'))),
    ...(await packageAliases(files, manifest.file)),
    ...aliases,
    ...(
      await Promise.all(packages.flatMap(({ file, name }) => (name ? packageAliases(files, file, name) : [])))
    ).flat(),
    ...packages.flatMap(({ name, dir }) => (name ? [dir, `${dir}/src`].map((target) => ({ name, target })) : [])),
  ];
  imports.aliases = allAliases;
  let setting: string | undefined;
  const keep: Project['keep'] = (file, given, run) => {
    setting ??= digestOf(JSON.stringify([dir, all, configTexts, allAliases, variables]));
    return sources.keep(file, setting + JSON.stringify(given), run);
  };

  const nestedApps = packages.filter((other) => under(dir, other.dir) && dialect.isApp(other));
  for (const file of paths) {
    const path = under(dir, file) ?? '';
    const isFrontEnd = isOwn?.(file) ?? !NOT_FRONT_END.test(path);
    if (isFrontEnd && !TESTS.test(path) && !nestedApps.some((app) => under(app.dir, file))) ownFiles.add(file);
  }
  await read([...ownFiles]);
  const routes = (await usesWayfinder(context, manifest)) ? await context.facts('route') : undefined;
  const own = [...ownFiles].flatMap((file) => sources.get(file) ?? []);
  const projectOn = (runtime: typeof first): Project & Known => {
    if (routes) addWayfinder(runtime.machine, routes);
    return { ...runtime, dir, sourceDir, manifest, paths, own, read, restart, keep, unread };
  };
  return { ...projectOn(first), afresh: () => projectOn(configure()) };
}

async function otherPackages({ files, dir }: Context): Promise<(Package & { dir: string })[]> {
  const manifests = await files.glob(['**/package.json', '!**/node_modules/**', '!**/vendor/**']);
  const folders = manifests.map((file) => posix.dirname(file)).filter((folder) => folder !== dir);
  return Promise.all(folders.map(async (folder) => ({ ...(await readPackage(files, folder)), dir: folder })));
}
