// The variables and ports that Compose gives to the app's containers.
import { delimiter, posix, relative, resolve } from 'node:path';
import type { Context, FileReader, ProjectSettings } from 'webscope/plugin';
import type { Variables } from './variables.ts';

export type Setting = [name: string, value: string | undefined];

type EnvFile = string | { path: string };
type Port = string | number | { target: number | string; published?: number | string; host_ip?: string };
interface Service {
  image?: string;
  container_name?: string;
  network_mode?: string;
  ports?: Port[] | null;
  environment?: string[] | object | null;
  env_file?: EnvFile | EnvFile[] | null;
  extends?: string | { file?: string; service: string };
}
interface Model {
  services?: Record<string, Service | null> | null;
  include?: (string | { path: string | string[]; project_directory?: string })[] | null;
}

/** A service with what it extends. Any `environment` wins over any `env_file`. */
interface Merged extends Pick<Service, 'image' | 'container_name' | 'network_mode' | 'ports'> {
  fromFiles: Variables;
  given: object;
}

export interface Container {
  /** The host names that it has inside the network. */
  names: string[];
  /** What an app in it gets. A value that the shell must fill in is left out. */
  settings: Setting[];
  /** Each as `[address:][published:]inner`, if the file speaks of ports. */
  ports?: string[];
  sharesHostNetwork: boolean;
}

export interface ComposeFile {
  file: string;
  /** Where its relative paths start. */
  folder: string;
}

const NAMES = ['compose', 'docker-compose'].flatMap((name) =>
  ['', '.override', '.dev', '.local'].flatMap((layer) => [`${name}${layer}.yaml`, `${name}${layer}.yml`]),
);
const NOT_FOR_DEVELOPMENT = /(^|\/)(tests?|e2e|ci|\.github|examples?|docs?|fixtures|prod(uction)?|staging)\//;
const APP_MARKERS = ['package.json', 'composer.json', 'pyproject.toml', 'manage.py'];
/** Its variables say what to create, and not what the app opens. */
const DATABASE_IMAGE = /(^|\/)(postgres(ql)?|postgis|pgvector|timescaledb|mysql(-server)?|mariadb)([:@]|$)/;
const FOLDERS_KEPT_MS = 10_000;
const DEEPEST_NESTING = 20;
const REFERENCE = /\$\{(\w+)(?::?(?:-([^}]*)|\?[^}]*))?\}|\$(\w+)/g;

/** Finding them scans the project, which takes far longer than a query. */
const recent = new WeakMap<ProjectSettings, { until: number; files: string[] }>();

/** Those in the root and below it, apart from another app's. `sources` are the files that state the connection. */
export async function composeFiles(context: Context, sources: string[]): Promise<ComposeFile[]> {
  const { files, project } = context;
  let found = recent.get(project);
  if (!found || found.until < Date.now()) {
    found = { files: await files.glob(NAMES.map((name) => `**/${name}`)), until: Date.now() + FOLDERS_KEPT_MS };
    recent.set(project, found);
  }
  const folders = new Set(['.']);
  for (const folder of found.files.filter((file) => !NOT_FOR_DEVELOPMENT.test(file)).map(posix.dirname)) {
    const markers = await Promise.all(APP_MARKERS.map((name) => files.exists(posix.join(folder, name))));
    if (!markers.includes(true) || sources.some((file) => file.startsWith(`${folder}/`))) folders.add(folder);
  }
  // By name, since an override is often in an ignore file.
  const paths = [...folders].flatMap((folder) => NAMES.map((name) => posix.join(folder, name)));
  const exist = await Promise.all(paths.map(files.exists));
  const byName = paths.filter((_, index) => exist[index]).map((file) => ({ file, folder: posix.dirname(file) }));
  const chosen = await Promise.all([...folders].map((folder) => chosenFiles(context, folder)));
  return [...byName, ...chosen.flat()];
}

/** Compose's own variables: those of the shell, over the .env beside its files. */
async function variablesIn({ files }: Context, folder: string): Promise<Variables> {
  return { ...(await files.dotenv(posix.join(folder, '.env')).catch(() => ({}))), ...process.env };
}

/** Those that `COMPOSE_FILE` names. Their paths all start at the first. */
async function chosenFiles(context: Context, folder: string): Promise<ComposeFile[]> {
  const { COMPOSE_FILE: list, COMPOSE_PATH_SEPARATOR: separator } = await variablesIn(context, folder);
  if (!list || (process.env.COMPOSE_FILE && folder !== '.')) return [];
  const paths = list.split(separator || delimiter).map((path) => locate(context, folder, path));
  return paths.map((file) => ({ file, folder: posix.dirname(paths[0] ?? '') }));
}

const locate = ({ root }: Context, folder: string, path: string): string =>
  relative(root, resolve(root, folder, path)).replaceAll('\\', '/') || '.';

/** A file's services, also through `include` and `extends`. */
export async function containersOf(context: Context, start: ComposeFile, ofApp: Variables): Promise<Container[]> {
  const variables = { ...ofApp, ...(await variablesIn(context, start.folder)) };
  const fill = (text: string) =>
    text.replace(REFERENCE, (whole, braced, fallback, bare) => variables[braced ?? bare] || (fallback ?? whole));
  const at = (folder: string, path: string): ComposeFile => {
    const file = locate(context, folder, fill(path));
    return { file, folder: posix.dirname(file) };
  };
  const modelOf = (file: string, depth: number) => {
    if (depth > DEEPEST_NESTING) throw new Error(`${file} leads back to itself.`);
    return context.cachedFile(file, readModel);
  };

  async function serviceIn(place: ComposeFile, name: string, depth: number): Promise<Merged> {
    const service = (await modelOf(place.file, depth)).services?.[name];
    if (service === undefined) throw new Error(`${place.file} has no service ${name}.`);
    const { environment, env_file, extends: parent, ...own } = service ?? {};
    const { file, service: baseName } = typeof parent === 'object' ? parent : { file: undefined, service: parent };
    const base = baseName ? await serviceIn(file ? at(place.folder, file) : place, baseName, depth + 1) : undefined;
    const fromFiles = { ...base?.fromFiles };
    for (const entry of [env_file ?? []].flat())
      Object.assign(
        fromFiles,
        await readEnvFile(context, at(place.folder, typeof entry === 'string' ? entry : entry.path).file),
      );
    const given = { ...base?.given, ...(Array.isArray(environment) ? pairsOf(environment) : environment) };
    return { ...base, ...own, fromFiles, given };
  }

  async function containersIn(place: ComposeFile, depth: number): Promise<Container[]> {
    const { services, include } = await modelOf(place.file, depth);
    const containers: Container[] = [];
    for (const name of Object.keys(services ?? {})) {
      const { image = '', fromFiles, given, ...service } = await serviceIn(place, name, depth);
      containers.push({
        names: [name, fill(service.container_name ?? name)],
        settings: Object.entries(DATABASE_IMAGE.test(image) ? {} : { ...fromFiles, ...given })
          .map(([variable, written]): Setting => [variable, fill(String(written ?? ''))])
          .filter(([, value = '']) => /^[^$]+$/.test(value)),
        ports: service.ports?.map((port) => fill(shortFormOf(port))),
        sharesHostNetwork: service.network_mode === 'host',
      });
    }
    for (const entry of include ?? []) {
      const { path, project_directory: own } =
        typeof entry === 'string' ? { path: entry, project_directory: '' } : entry;
      const parts = [path].flat().map((one) => at(place.folder, one));
      const folder = own ? at(place.folder, own).file : (parts[0]?.folder ?? '.');
      for (const { file } of parts) containers.push(...(await containersIn({ file, folder }, depth + 1)));
    }
    return containers;
  }
  return containersIn(start, 0);
}

const shortFormOf = (port: Port): string =>
  typeof port === 'object' ? [port.host_ip, port.published, port.target].filter(Boolean).join(':') : String(port);

const pairsOf = (lines: string[]): Variables => Object.fromEntries(lines.map((line) => line.split(/=(.*)/s)));

async function readEnvFile({ files }: Context, path: string): Promise<Variables> {
  if (/(^|\/)\.env(\.[^/]*)?$|\.env$/i.test(path)) return files.dotenv(path);
  if (!(await files.exists(path))) return {};
  const lines = (await files.read(path)).split('\n');
  return pairsOf(lines.map((line) => line.trim().replace(/=(["'])(.*)\1$/, '=$2')));
}

const readModel: FileReader<Model> = async ({ text }) => {
  const { load } = await import('js-yaml');
  // Compose's own tags say how files merge.
  const untagged = text.replace(/(?<=:\s+)!(reset|override)\b/g, '');
  return /^\s*[^\s#]/m.test(untagged) ? ((load(untagged) ?? {}) as Model) : {};
};
