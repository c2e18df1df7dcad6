import { posix } from 'node:path';
import type { Context } from 'webscope/plugin';
import { Evaluator } from '../code/evaluator.ts';
import { Modules } from '../code/modules.ts';
import { MARKDOWN } from '../code/read-module.ts';
import { type Config, readConfig } from './config.ts';

/** From the weakest to the strongest, as in development. */
const ENV_FILES = ['.env.example', '.env', '.env.local', '.env.development'];

/** A file under `pages/` and the path that it answers at. */
export interface FileRoute {
  file: string;
  path: string;
}

export interface Site {
  config: Config;
  modules: Modules;
  evaluator: Evaluator;
  pages: FileRoute[];
  endpoints: FileRoute[];
}

export const loadSite = (context: Context): Promise<Site> => context.cached(readSite);

async function readSite(context: Context): Promise<Site> {
  const modules = await Modules.open(context);
  const config = await readConfig(context, modules);
  const env = { ...(await publicVariables(context)), BASE_URL: config.baseUrl };
  const folder = `${posix.join(config.srcDir, 'pages')}/`;
  const routed = (await context.files.glob('**'))
    .filter((file) => file.startsWith(folder) && !/(^|\/)(_|\.(?!well-known\/))/.test(file.slice(folder.length)))
    .map((file) => ({ file, path: withBase(config, file.slice(folder.length - 1).replace(/(\/index)?\.\w+$/, '')) }));
  return {
    config,
    modules,
    evaluator: new Evaluator({ imported: (from, source) => modules.imported(from, source), env }),
    pages: routed.filter(({ file }) => /\.(astro|html)$/.test(file) || MARKDOWN.test(file)),
    endpoints: routed.filter(({ file }) => /(?<!\.d)\.[jt]s$/.test(file)),
  };
}

export const withBase = ({ base }: Config, path: string): string => base + path || '/';

/** Only these reach the browser, so only these are safe to show. */
async function publicVariables({ files, dir }: Context): Promise<Record<string, string>> {
  const all = await Promise.all(ENV_FILES.map((name) => files.dotenv(posix.join(dir, name))));
  return Object.fromEntries(all.flatMap(Object.entries).filter(([name, value]) => name.startsWith('PUBLIC_') && value));
}
