import { posix } from 'node:path';
import { type Context, DOTENV_LAYERS, dotenvLayers, type Gap } from 'webscope/plugin';
import { Evaluator } from '../code/evaluator.ts';
import { Modules } from '../code/modules.ts';
import { MARKDOWN } from '../code/read-module.ts';
import { type Config, readConfig } from './config.ts';

/** From the weakest to the strongest, as in development. */
const ENV_FILES = ['.env.example', ...DOTENV_LAYERS.vite];

/** A file under `pages/` and the path that it answers at. */
export interface FileRoute {
  file: string;
  path: string;
}

export interface Site {
  config: Config;
  /** The .env files that could not be read. */
  envGaps: Gap[];
  modules: Modules;
  evaluator: Evaluator;
  pages: FileRoute[];
  endpoints: FileRoute[];
}

export const loadSite = (context: Context): Promise<Site> => context.cached(readSite);

async function readSite(context: Context): Promise<Site> {
  const modules = await Modules.open(context);
  const config = await readConfig(context, modules);
  const { variables, gaps } = await dotenvLayers(context.files, context.dir, ENV_FILES);
  const env = { ...publicOnes(variables), BASE_URL: config.baseUrl };
  const folder = `${posix.join(config.srcDir, 'pages')}/`;
  const routed = (await context.files.glob('**'))
    .filter((file) => file.startsWith(folder) && !/(^|\/)(_|\.(?!well-known\/))/.test(file.slice(folder.length)))
    .map((file) => ({ file, path: withBase(config, file.slice(folder.length - 1).replace(/(\/index)?\.\w+$/, '')) }));
  return {
    config,
    envGaps: gaps,
    modules,
    evaluator: new Evaluator({ imported: (from, source) => modules.imported(from, source), env }),
    pages: routed.filter(({ file }) => /\.(astro|html)$/.test(file) || MARKDOWN.test(file)),
    endpoints: routed.filter(({ file }) => /(?<!\.d)\.[jt]s$/.test(file)),
  };
}

export const withBase = ({ base }: Config, path: string): string => base + path || '/';

/** Only these reach the browser, so only these are safe to show. */
const publicOnes = (variables: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(variables).filter(([name, value]) => name.startsWith('PUBLIC_') && value));
