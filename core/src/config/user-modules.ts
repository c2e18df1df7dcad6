import type { Jiti, JitiOptions } from 'jiti';
import { importsInTurn } from './imports-in-turn.ts';
import { packageFile } from './package.ts';

const OPTIONS: JitiOptions = {
  alias: { 'webscope/plugin': packageFile('dist/plugin.js'), 'webscope/script': packageFile('dist/script.js') },
  // A file that failed to load is read again once the user has mended it.
  moduleCache: false,
};

const createLoader = async (more?: JitiOptions): Promise<Jiti> =>
  (await import('jiti')).createJiti(import.meta.url, { ...OPTIONS, ...more });

let loader: Promise<Jiti> | undefined;

/** jiti, set up so that `webscope/plugin` resolves in a project with no node_modules. */
export function userModules(): Promise<Jiti> {
  loader ??= createLoader();
  return loader;
}

export const importDefault = async (file: string): Promise<unknown> =>
  (await createLoader(importsInTurn(await userModules()))).import(file, { default: true });
