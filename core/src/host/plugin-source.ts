import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Plugin } from '../api/definition.ts';
import { messageOf } from '../api/errors.ts';
import { nearest } from '../api/nearest.ts';
import { parseJsonc } from '../config/jsonc.ts';
import { packageFile, packageRoot } from '../config/package.ts';
import { importDefault, userModules } from '../config/user-modules.ts';
import { ancestors } from '../project/folders.ts';
import { withDeadline } from './deadline.ts';
import { asPlugin } from './plugin-shape.ts';
import { stacks } from './stacks.ts';

export interface PluginSource {
  origin: 'bundled' | 'carried' | 'installed' | 'local';
  /** A file, or a package's folder. */
  path: string;
  /** Which one, in the file of all that are bundled or carried. */
  name?: string;
}

/** What the build puts into one file, since Node pays for each. */
type BuiltIn = Record<'bundled' | 'carried', Record<string, Plugin>>;

const BUILT_IN = packageFile('dist/built-in.js');
const LOAD_MS = 20_000;

const firstPartyPacks = Object.values(stacks).map(({ pack }) => pack);

let loading: Promise<BuiltIn> | undefined;

function builtIn(): Promise<BuiltIn> {
  loading ??= import(pathToFileURL(BUILT_IN).href);
  return loading;
}

export const bundledSources = async (): Promise<Required<PluginSource>[]> =>
  Object.keys((await builtIn()).bundled).map((name) => ({ origin: 'bundled', path: BUILT_IN, name }));

export const carriedSource = (name: string): PluginSource => ({ origin: 'carried', path: BUILT_IN, name });

export const isBuiltIn = ({ origin }: PluginSource): boolean => origin === 'bundled' || origin === 'carried';

export const isPathSpecifier = (specifier: string): boolean => specifier.startsWith('.') || isAbsolute(specifier);

/** A path starts from the first of `folders`. A name resolves from them, then beside the host, then to a carried pack. */
export function locatePlugin(specifier: string, folders: [string, ...string[]]): PluginSource {
  if (isPathSpecifier(specifier)) {
    const path = resolve(folders[0], specifier);
    if (!existsSync(path)) throw new Error(`${path} does not exist.`);
    return { origin: 'local', path };
  }
  const installed = [...folders, dirname(packageRoot)]
    .flatMap(ancestors)
    .map((folder) => join(folder, 'node_modules', specifier))
    .find((path) => existsSync(path));
  if (installed) return { origin: 'installed', path: installed };
  if (firstPartyPacks.includes(specifier)) return carriedSource(specifier);
  if (existsSync(resolve(folders[0], specifier))) throw new Error(`a path starts with a dot: write "./${specifier}".`);
  const [meant] = nearest(specifier.replace('webscope-plugin-', ''), Object.keys(stacks));
  const remedy = meant ? `Did you mean ${stacks[meant]?.pack}?` : 'Install it in the project with npm.';
  throw new Error(`it is not installed. ${remedy}`);
}

export async function importPlugin({ origin, path, name = '' }: PluginSource): Promise<Plugin> {
  // These were compiled against the host's own types, so start-up need not check their shape.
  if (origin === 'bundled' || origin === 'carried') return (await builtIn())[origin][name] as Plugin;
  const exported = await withDeadline(entryOf(path).then(importDefault), LOAD_MS, 'loading').catch((error) => {
    if (origin === 'local') throw error;
    const remedy = firstPartyPacks.includes(basename(path)) ? ' to use the copy that Webscope carries' : '';
    throw new Error(`${messageOf(error).split('\n')[0]}. Install a working copy at ${path}, or uninstall it${remedy}.`);
  });
  return asPlugin(exported);
}

export async function entryOf(path: string): Promise<string> {
  const packageJson = join(path, 'package.json');
  if (!statSync(path).isDirectory() || !existsSync(packageJson)) return path;
  const { name, exports } = Object(parseJsonc(readFileSync(packageJson, 'utf8')));
  if (!exports) return path;
  // A package resolves its own name through its exports. Failing that, the name would lead to another copy.
  const entry = (await userModules()).esmResolve(name, { parentURL: pathToFileURL(packageJson), try: true });
  if (entry && realpathSync(fileURLToPath(entry)).startsWith(realpathSync(path) + sep)) return entry;
  throw new Error('the file that its package.json exports is missing, so it may not have been built');
}
