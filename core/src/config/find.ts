import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { inspect } from 'node:util';
import { cosmiconfig, type Loader } from 'cosmiconfig';
import { messageOf } from '../api/errors.ts';
import { parseJsonc } from './jsonc.ts';
import { MANIFEST_NAMES } from './manifest-names.ts';
import { foldersToSearch } from './manifest-path.ts';
import { packageFile } from './package.ts';
import { importDefault } from './user-modules.ts';

export interface ManifestFile {
  path: string;
  content: unknown;
}

const naming =
  (load: Loader): Loader =>
  async (path, text) => {
    try {
      return await load(path, text);
    } catch (error) {
      throw new Error(`${path}: ${messageOf(error).split('\n').slice(0, 2).join(' ').trim()}`);
    }
  };

// A broken package.json that holds no manifest is none of our business.
const json: Loader = (path, text) =>
  basename(path) === 'package.json' && !text.includes('"webscope"') ? {} : parseJsonc(text);
const yaml: Loader = async (_path, text) => (await import('js-yaml')).load(text);
const jsonOrYaml: Loader = (path, text) => (/^\s*[{/]/.test(text) ? json : yaml)(path, text);

/**
 * cosmiconfig's factory looks for settings of its own in the working folder. It would run a `.config/config.js` that
 * nobody has trusted, and stop at a BOM in package.json, so it is shown a folder that has neither.
 */
function outsideProject<Made>(make: () => Made): Made {
  const { cwd } = process;
  process.cwd = () => packageFile('dist');
  try {
    return make();
  } finally {
    process.cwd = cwd;
  }
}

const explorer = outsideProject(() =>
  cosmiconfig('webscope', {
    searchPlaces: MANIFEST_NAMES,
    searchStrategy: 'none',
    loaders: {
      '.json': naming(json),
      '.jsonc': naming(json),
      '.yaml': naming(yaml),
      '.yml': naming(yaml),
      noExt: naming(jsonOrYaml),
      default: naming(jsonOrYaml),
      '.ts': naming(importDefault),
      '.js': naming(importDefault),
      '.mjs': naming(importDefault),
      '.cjs': naming(importDefault),
    },
    cache: false,
    ignoreEmptySearchPlaces: false,
  }),
);

export async function loadManifestFile(path: string): Promise<ManifestFile> {
  if (!existsSync(path)) throw new Error(`The manifest ${path} does not exist. "webscope --init" writes one.`);
  return withContent(path, (await explorer.load(path))?.config);
}

export async function manifestIn(folder: string): Promise<ManifestFile | undefined> {
  const found = await explorer.search(folder);
  if (!found || (found.isEmpty && basename(found.filepath) === 'package.json')) return undefined;
  return withContent(found.filepath, found.config);
}

// An interrupted save leaves an empty file, and serving the defaults would hide that.
function withContent(path: string, content: unknown): ManifestFile {
  if (content === undefined || content === null) throw new Error(`${path}: it is empty. The least manifest is {}.`);
  const whole = inspect(content, { depth: null, maxArrayLength: null, maxStringLength: null });
  if (whole.includes('\uFFFD')) throw new Error(`${path}: it holds text that is not UTF-8. Save it as UTF-8.`);
  return { path, content };
}

export async function findManifestFile(cwd: string): Promise<ManifestFile | undefined> {
  for (const folder of foldersToSearch(cwd)) {
    const found = await manifestIn(folder);
    if (found) return found;
  }
  return undefined;
}
