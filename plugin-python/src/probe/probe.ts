import { posix } from 'node:path';
import type { Probe } from 'webscope/plugin';
import { environmentFiles, PRODUCTION_RULE } from '../live/production.ts';
import type { PythonContext } from '../options.ts';
import { loadProgram } from '../program.ts';
import { entryPointsOf } from '../stack.ts';
import forAlchemy from './for_alchemy.py?raw';
import forDjango from './for_django.py?raw';
import outgoing from './outgoing.py?raw';
import places from './places.py?raw';
import production from './production.py?raw';
import recording from './recording.py?raw';
import servers from './servers.py?raw';
import start from './start.py?raw';

const MODULES = { for_alchemy: forAlchemy, for_django: forDjango, outgoing, places, production, recording, servers };
/** What follows these lines runs only once the server has stopped. */
const STARTS_SERVER = /^(if\s+__name__\s*==|\w+\.run\()/m;

/** Python has no folder whose files all run, so the settings, or the file that makes the app, gains a few lines. */
export async function probeFacts(context: PythonContext): Promise<Probe[]> {
  const { dir } = context;
  const files = {
    'python/start.py': start,
    'python/production.json': JSON.stringify({
      ...PRODUCTION_RULE,
      files: environmentFiles(dir).map((file) => posix.relative(dir, file)),
    }),
    ...Object.fromEntries(Object.entries(MODULES).map(([name, text]) => [`python/webscope_probe/${name}.py`, text])),
  };
  return Object.entries(entryPointsOf(await context.cached(loadProgram))).flatMap(([stack, entryPoints]) => {
    const served = entryPoints.filter((file) => !/(^|\/)(tests?\/|test_|conftest\.py)|_test\.py$/.test(file));
    const needs = `${stack === 'Django' ? 'DEBUG = True, ' : ''}no variable such as APP_ENV that says production or staging`;
    return (stack === 'Django' ? served.slice(0, 1) : served).map((file) => ({
      stack,
      dir,
      files,
      loader: { file, text: loaderFor(stack, posix.relative(posix.dirname(file), dir) || '.'), before: STARTS_SERVER },
      ifSilent: `The ${stack} probe needs the server to have restarted since "webscope probe", ${needs}, and to be able to write in .webscope-probe/traces.`,
    }));
  });
}

/** It binds no name, since settings are read from a module's names. */
const loaderFor = (
  stack: string,
  toApp: string,
) => `try:  # For development. "webscope probe --remove" takes these lines out.
    __import__("runpy").run_path(
        __import__("os").path.dirname(__import__("os").path.realpath(__file__))
        + ${JSON.stringify(`/${toApp}/.webscope-probe/python/start.py`)},
        {"STACK": "${stack}"},
    )
except Exception:
    pass
`;
