// The variables that Compose gives to the app's containers.
import { posix } from 'node:path';
import type { Context, FileReader, ProjectSettings } from 'webscope/plugin';
import type { Variables } from './variables.ts';

export type Setting = [name: string, value: string | undefined];

type EnvFile = string | { path: string };
interface Service {
  image?: string;
  environment?: string[] | object | null;
  env_file?: EnvFile | EnvFile[] | null;
}

const NAMES = ['compose', 'docker-compose'].flatMap((name) =>
  ['', '.override', '.dev', '.local'].flatMap((layer) => [`${name}${layer}.yaml`, `${name}${layer}.yml`]),
);
const NOT_FOR_DEVELOPMENT = /(^|\/)(tests?|e2e|ci|\.github|examples?|docs?|fixtures|prod(uction)?|staging)\//;
const APP_MARKERS = ['package.json', 'composer.json', 'pyproject.toml', 'manage.py'];
/** Its variables say what to create, and not what the app opens. */
const DATABASE_IMAGE = /(^|\/)(postgres(ql)?|postgis|pgvector|timescaledb|mysql(-server)?|mariadb)([:@]|$)/;
const FOLDERS_KEPT_MS = 10_000;

/** Finding them scans the project, which takes far longer than a query. */
const recent = new WeakMap<ProjectSettings, { until: number; files: string[] }>();

/** Those in the root and below it, apart from another app's. `sources` are the files that state the connection. */
export async function composeFiles({ files, project }: Context, sources: string[]): Promise<string[]> {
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
  return paths.filter((_, index) => exist[index]);
}

/** What services get as plain text. A value with a `$` comes from .env after all. */
export async function composeSettings(context: Context, file: string, variables: Variables): Promise<Setting[]> {
  const settings: Setting[] = [];
  for (const { environment, env_file } of await context.cachedFile(file, appServices)) {
    const given: Record<string, unknown> = {};
    for (const entry of [env_file ?? []].flat()) {
      const path = (typeof entry === 'string' ? entry : entry.path).replace(
        /\$\{(\w+)(?::?-([^}]*))?\}/g,
        (_whole, name: string, fallback = '') => process.env[name] || variables[name] || fallback,
      );
      Object.assign(given, await readEnvFile(context, posix.join(posix.dirname(file), path)));
    }
    Object.assign(given, Array.isArray(environment) ? pairsOf(environment) : environment);
    for (const [name, value] of Object.entries(given))
      if (/^[^$]+$/.test(String(value ?? ''))) settings.push([name, String(value)]);
  }
  return settings;
}

const pairsOf = (lines: string[]): Variables => Object.fromEntries(lines.map((line) => line.split(/=(.*)/s)));

async function readEnvFile({ files }: Context, path: string): Promise<Variables> {
  if (/(^|\/)\.env(\.[^/]*)?$|\.env$/i.test(path)) return files.dotenv(path);
  if (!(await files.exists(path))) return {};
  const lines = (await files.read(path)).split('\n');
  return pairsOf(lines.map((line) => line.trim().replace(/=(["'])(.*)\1$/, '=$2')));
}

const appServices: FileReader<Service[]> = async ({ text }) => {
  const { load } = await import('js-yaml');
  // Compose's own tags say how files merge.
  const untagged = text.replace(/(?<=:\s+)!(reset|override)\b/g, '');
  if (!/^\s*[^\s#]/m.test(untagged)) return [];
  const { services } = (load(untagged) ?? {}) as { services?: Record<string, Service | null> | null };
  return Object.values(services ?? {}).flatMap((service) =>
    service && !DATABASE_IMAGE.test(service.image ?? '') ? [service] : [],
  );
};
