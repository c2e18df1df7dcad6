import { randomUUID } from 'node:crypto';
import {
  type BootedApp,
  inDir,
  lastWords,
  MODE_VARIABLE,
  PRODUCTION,
  type Route,
  secretsOfEnvironment,
} from 'webscope/plugin';
import { connectionFacts } from '../connections/index.ts';
import { pathFromRegex } from '../django/regex-path.ts';
import type { PythonContext } from '../options.ts';
import { loadProgram } from '../program.ts';
import { FASTAPI_APP, FLASK_APP } from '../resolve/attributes.ts';
import { describeMethods } from '../routes/endpoint.ts';
import { findApps } from '../routes/factories.ts';
import { pythonCommand } from './interpreter.ts';
import lists from './lists.py?raw';
import { DJANGO_LEDGER } from './migrations.ts';
import { environmentFiles, PRODUCTION_RULE } from './production.ts';

/** This machine, a socket, or a name without dots, as a container has. */
const NEARBY = /^(\/.*|[\w-]*|([\w-]+\.)+localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1\]?|host\.docker\.internal)$/i;

interface Place {
  file: string;
  line: number;
  isInPackage: boolean;
}

interface Listed extends Place {
  /** None when it takes any. */
  methods: string[];
  /** The path in pieces, one for each level of URL patterns. */
  parts: { text: string; isRegex?: boolean; constraints?: Record<string, string> }[];
  name: string | null;
  handler: string;
}

interface Report {
  error?: string;
  routes: Listed[];
  migrations?: (Place & { name: string; replaces: string[] })[];
}

interface Entries {
  settings?: string;
  apps: { module: string; line: number }[];
}

/** It throws where nothing may be booted. */
export async function whatToBoot(context: PythonContext): Promise<Entries> {
  const resolver = await context.cached(loadProgram);
  const { index } = resolver.sources;
  const { settings } = resolver.surroundings;
  const apps = [FASTAPI_APP, FLASK_APP]
    .flatMap((appClass) => findApps(resolver, appClass))
    .map(({ file, line }) => ({ module: index.nameOf(index.pathOf(file)), line }));
  if (!settings && apps.length === 0) throw new Error('no Django settings, and no Flask or FastAPI app, was found');
  await requireDevelopment(context, settings);
  return { settings, apps };
}

export async function boot(context: PythonContext, seconds: number): Promise<BootedApp> {
  const { settings, apps } = await context.analyse<Entries>('whatToBoot');
  const mark = randomUUID();
  const job = { settings, apps, mark, ...PRODUCTION_RULE };
  const python = await pythonCommand(context);
  const blamePython = (reason: string): never => {
    throw new Error(`with "${python.join(' ')}" (the pack's python option sets another), ${reason}`);
  };
  const ran = await context
    .exec([...python, '-B', '-', JSON.stringify(job)], {
      input: lists,
      timeout: seconds,
      // A question must not install packages.
      env: { UV_NO_SYNC: '1' },
    })
    .catch((error: Error) => blamePython(error.message));
  if (ran.timedOut) throw new Error(lastWords(ran, seconds));
  const [, printed] = ran.stdout.split(mark);
  if (!printed) return blamePython(lastWords(ran, seconds));
  const { error, routes, migrations }: Report = JSON.parse(printed);
  if (error && /^(ModuleNotFound|Import)Error/.test(error)) blamePython(error);
  if (error) throw new Error(error);
  const placeOf = ({ file, line, isInPackage }: Place) => ({
    file: isInPackage ? file : inDir(context.dir, file),
    line,
  });
  return {
    routes: routes.map((listed) => ({ ...routeOf(listed), ...placeOf(listed), ...(settings && { ordered: true }) })),
    migrations: migrations?.map(({ name, replaces, ...at }) => ({
      name,
      replaces,
      ledger: DJANGO_LEDGER,
      ...placeOf(at),
    })),
    isEntryGuessed: apps.length > 0,
  };
}

/** Before any of the app's code runs. Importing an app often connects to its database, and may create tables. */
async function requireDevelopment(context: PythonContext, settings = ''): Promise<void> {
  if (PRODUCTION.test(settings)) throw new Error(`its settings are ${settings}`);
  const connections = [await connectionFacts(context)].flatMap((stated) => ('facts' in stated ? stated.facts : stated));
  const written = await Promise.all(environmentFiles(context.dir).map((file) => context.files.dotenv(file)));
  for (const secret of written.flatMap((variables) => secretsOfEnvironment(variables))) context.mask(secret);
  for (const variables of [...written, ...connections.map(({ variables = {} }) => variables)]) {
    const mode = Object.entries(variables).find(
      ([name, value = '']) => MODE_VARIABLE.test(name) && PRODUCTION.test(value),
    );
    if (mode) throw new Error(`${mode[0]} is "${mode[1]}"`);
  }
  const remote = connections.find(({ host = '' }) => !NEARBY.test(host));
  if (remote && !context.project.allow_remote)
    throw new Error(`its database is on ${remote.host}. A person can set project.allow_remote to true.`);
}

function routeOf({ methods, parts, name, handler, isInPackage }: Listed): Omit<Route, 'file' | 'line'> {
  let path = '';
  const constraints: Record<string, string> = {};
  for (const { text, isRegex, constraints: own } of parts) {
    const unnamed = Object.keys(constraints).filter((key) => /^arg\d+$/.test(key)).length;
    const piece = isRegex ? pathFromRegex(text, unnamed) : { path: text, constraints: own };
    path += piece.path;
    Object.assign(constraints, piece.constraints);
  }
  return {
    method: describeMethods(methods) || 'ANY',
    path,
    handler,
    ...(name && { name }),
    ...(Object.keys(constraints).length > 0 && { constraints }),
    ...(isInPackage && { isInPackage }),
  };
}
