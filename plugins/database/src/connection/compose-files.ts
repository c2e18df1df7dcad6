// Which files Compose may have been started with.
import { existsSync } from 'node:fs';
import { delimiter, join, posix, relative, resolve } from 'node:path';
import type { Context, ProjectSettings } from 'webscope/plugin';
import type { Variables } from './variables.ts';

export interface ComposeFile {
  file: string;
  /** Where its relative paths start. */
  folder: string;
}

/** The files of one `docker compose up`, each laid over those before it. */
export type ComposeStack = ComposeFile[];

// Compose takes the first of each list that exists.
const BASES = ['compose.yaml', 'compose.yml', 'docker-compose.yml', 'docker-compose.yaml'];
const OVERRIDES = ['compose', 'docker-compose'].flatMap((name) => [`${name}.override.yml`, `${name}.override.yaml`]);
/** These count only when a person names them with `-f`, which nothing records. */
const VARIANTS = BASES.flatMap((name) => ['.dev.', '.local.'].map((layer) => name.replace('.', layer)));
const NAMES = [...BASES, ...OVERRIDES, ...VARIANTS];
const NOT_FOR_DEVELOPMENT = /(^|\/)(tests?|e2e|ci|\.github|examples?|docs?|fixtures|prod(uction)?|staging)\//;
const APP_MARKERS = ['package.json', 'composer.json', 'pyproject.toml', 'manage.py'];
const FOLDERS_KEPT_MS = 10_000;

/** Finding them scans the project, which takes far longer than a query. */
const recent = new WeakMap<ProjectSettings, { until: number; files: string[] }>();

/** Those in the root and below it, apart from another app's. `sources` are the files that state the connection. */
export async function composeStacks(context: Context, sources: string[]): Promise<ComposeStack[]> {
  const { files, project } = context;
  const chosen = await chosenStack(context, '.');
  if (chosen) return [chosen];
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
  return (await Promise.all([...folders].map((folder) => stacksIn(context, folder)))).flat();
}

async function stacksIn(context: Context, folder: string): Promise<ComposeStack[]> {
  const chosen = folder !== '.' && (await chosenStack(context, folder));
  if (chosen) return [chosen];
  // By name, since an override is often in an ignore file.
  const existing = async (names: string[]) => {
    // Each statement asks, and most are missing, which is quicker to see than whether the sandbox admits them.
    const present = names
      .map((name) => posix.join(folder, name))
      .filter((file) => existsSync(join(context.root, file)));
    const admitted = await Promise.all(present.map((file) => context.files.exists(file)));
    return present.filter((_, index) => admitted[index]).map((file) => ({ file, folder }));
  };
  const [bases, overrides, variants] = await Promise.all([existing(BASES), existing(OVERRIDES), existing(VARIANTS)]);
  return [[...bases.slice(0, 1), ...overrides.slice(0, 1)], ...variants.map((file) => [file])];
}

/** Compose's own variables: those of the shell, over the .env beside its files. */
export async function variablesIn(context: Context, folder: string): Promise<Variables> {
  return { ...(await dotenvIn(context, folder)), ...process.env };
}

const dotenvIn = ({ files }: Context, folder: string): Promise<Variables> =>
  files.dotenv(posix.join(folder, '.env')).catch(() => ({}));

/** The files that `COMPOSE_FILE` names. Their paths all start at the first. */
async function chosenStack(context: Context, folder: string): Promise<ComposeStack | undefined> {
  // Each statement asks, and copying the whole environment is slow.
  const written = await dotenvIn(context, folder);
  const [list, separator] = ['COMPOSE_FILE', 'COMPOSE_PATH_SEPARATOR'].map(
    (name) => process.env[name] ?? written[name],
  );
  if (!list) return undefined;
  const paths = list.split(separator || delimiter).map((path) => locate(context, folder, path));
  return paths.map((file) => ({ file, folder: posix.dirname(paths[0] ?? '') }));
}

export const locate = ({ root }: Context, folder: string, path: string): string =>
  relative(root, resolve(root, folder, path)).replaceAll('\\', '/') || '.';
