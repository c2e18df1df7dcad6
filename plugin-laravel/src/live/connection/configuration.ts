import { join } from 'node:path';
import { type Context, inDir } from 'webscope/plugin';
import { Evaluator } from '../../evaluate/evaluator.ts';
import { APP_FOLDERS } from '../../evaluate/file-functions.ts';
import { derive, isScalar, PhpArray, phpString, plain, textOf, type Value } from '../../evaluate/values.ts';
import { codebaseOf } from '../../php/codebase.ts';
import type { Environment } from '../environment.ts';
import { CACHE_FILE } from './cached.ts';

export const BOOTSTRAP_FILE = 'bootstrap/app.php';

/** Only running the app would tell. */
export const COMPUTED = Symbol('computed');

export type Setting = string | undefined | typeof COMPUTED | Settings;
export type Settings = { [key: string]: Setting };

export const section = (setting: Setting): Settings => (typeof setting === 'object' ? setting : {});

export const text = (setting: Setting): string | undefined => (typeof setting === 'string' ? setting : undefined);

/** Where the app's settings come from. */
export interface Origin {
  environment: Environment;
  cached?: PhpArray;
  /** Gathers the variables that the settings ask for. */
  asked: Set<string>;
}

/** A file of config/, with the app's .env applied. No PHP runs. */
export async function readConfiguration(
  context: Context,
  { environment, cached, asked }: Origin,
  name: string,
): Promise<{ file: string; settings: Settings }> {
  if (cached) return { file: inDir(context.dir, CACHE_FILE), settings: section(toSetting(cached.get(name))) };
  const codebase = await codebaseOf(context);
  const usual = codebase.path('config', `${name}.php`);
  const moved = codebase.path('app', 'Config', `${name}.php`);
  const file = !codebase.has(usual) && codebase.has(moved) ? moved : usual;
  // It runs before the settings, so they can call the functions that it declares.
  if (codebase.has(codebase.path(BOOTSTRAP_FILE))) codebase.file(codebase.path(BOOTSTRAP_FILE));
  const evaluator = new Evaluator(codebase, (receiver, { name: called, args }) => {
    if (receiver !== undefined) return undefined;
    const first = textOf(args[0]) ?? '';
    if (called === 'env') asked.add(first);
    if (called === 'env') return environment.has(first) ? environment.get(first) : (args[1] ?? null);
    if (called === 'count' && args[0] instanceof PhpArray && !args[0].incomplete) return args[0].entries.size;
    if (called === 'intval' || called === '(int)')
      return derive(args, (text) => Number.parseInt(phpString(text), 10) || 0);
    const folder = APP_FOLDERS.get(called);
    return folder && join(context.root, context.dir, folder, first);
  });
  const value = evaluator.include(file);
  const [fault] = codebase.faultsIn([file]);
  if (fault) throw new Error(`${file}:${fault.line} ${fault.reason}`);
  return { file, settings: section(toSetting(value)) };
}

function toSetting(value: Value | undefined): Setting {
  const known = plain(value) ?? null;
  if (isScalar(known)) return phpString(known) || undefined;
  if (!(known instanceof PhpArray)) return COMPUTED;
  return Object.fromEntries([...known.entries].map(([key, entry]) => [key, toSetting(entry.value)]));
}

/** Since Laravel 11 the framework supplies the connections that the app's own file leaves out. */
export function frameworkDefaults({ environment, cached, asked }: Origin): Settings {
  if (cached) return {};
  const env = (name: string, fallback?: string): Setting => {
    asked.add(name);
    return environment.has(name) ? toSetting(environment.get(name)) : fallback;
  };
  const url = env('DB_URL');
  const server = (driver: string): Settings => ({
    driver,
    url,
    host: env('DB_HOST', '127.0.0.1'),
    port: env('DB_PORT'),
    database: env('DB_DATABASE', 'laravel'),
    username: env('DB_USERNAME', 'root'),
    password: env('DB_PASSWORD'),
    unix_socket: driver === 'pgsql' ? undefined : env('DB_SOCKET'),
  });
  return {
    default: env('DB_CONNECTION', 'sqlite'),
    connections: {
      sqlite: { driver: 'sqlite', url, database: env('DB_DATABASE', 'database/database.sqlite') },
      mysql: server('mysql'),
      mariadb: server('mariadb'),
      pgsql: { ...server('pgsql'), search_path: 'public' },
    },
  };
}
