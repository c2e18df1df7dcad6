import { type Route, z } from 'webscope/plugin';
import { readComposer } from '../php/autoload.ts';
import type { Codebase } from '../php/codebase.ts';

const lock = z.object({ packages: z.array(z.object({ name: z.string(), version: z.string() })) });
const FRAMEWORK = 'laravel/framework';

/** Takes a name away from the routes that `route()` does not lead to, since another address has it too. */
export async function settleNames(codebase: Codebase, routes: Route[]): Promise<void> {
  const ranked = (await firstNameWins(codebase)) ? routes : routes.toReversed();
  const paths = new Map<string, string>();
  for (const route of ranked) {
    if (!route.name) continue;
    if (!paths.has(route.name)) paths.set(route.name, route.path);
    else if (paths.get(route.name) !== route.path) delete route.name;
  }
}

/** Before Laravel 12.29, the last did. With no lock, Composer installs the newest release of the major version. */
async function firstNameWins(codebase: Codebase): Promise<boolean> {
  const { files } = codebase.context;
  const locked = await files
    .read(codebase.path('composer.lock'))
    .then((text) => lock.parse(JSON.parse(text)).packages.find(({ name }) => name === FRAMEWORK)?.version)
    .catch(() => undefined);
  const version = locked ?? (await readComposer(files, codebase.path('composer.json')))?.require[FRAMEWORK];
  const [major = Infinity, minor = Infinity] = version?.match(/\d+/g)?.map(Number) ?? [];
  return major > 12 || (major === 12 && (!locked || minor >= 29));
}
