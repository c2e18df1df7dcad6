import type { Gap } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import { djangoRoutes } from '../django/urls.ts';
import type { PythonContext } from '../options.ts';
import { loadProgram } from '../program.ts';
import { findRegistrations } from '../registrations.ts';
import { newestMajor, requirementsAround } from '../requirements.ts';
import type { Endpoint, RouteTable } from './endpoint.ts';
import { fastapiRoutes } from './fastapi.ts';
import { flaskRoutes } from './flask.ts';
import { unaccountedRoutes } from './unaccounted.ts';

export async function loadRoutes(context: PythonContext): Promise<RouteTable & { all: Endpoint[] }> {
  const resolver = await context.cached(loadProgram);
  const required = await requirementsAround(context.files, context.dir);
  const release = newestMajor(required.find(({ framework }) => framework === 'Django')?.version ?? '');
  const tables = [djangoRoutes(resolver, context.dir, release), fastapiRoutes(resolver), flaskRoutes(resolver)];
  // A factory that two entry points call declares everything twice.
  const all = tables.flatMap((table) => table.endpoints);
  const endpoints = distinct(
    all,
    ({ route }) => `${route.method} ${route.path} ${route.name} ${route.file}:${route.line}`,
  );
  const gaps: Gap[] = [...resolver.sources.gaps, ...resolver.gaps, ...tables.flatMap((table) => table.gaps)];
  return { all, endpoints, gaps: distinct(gaps, (gap) => JSON.stringify(gap)) };
}

export async function routeFacts(context: PythonContext) {
  const [{ all, endpoints, gaps }, { routes }] = await Promise.all([
    context.cached(loadRoutes),
    context.cached(findRegistrations),
  ]);
  const unaccounted = await unaccountedRoutes(context, routes, { endpoints: all, gaps });
  return { facts: endpoints.map(({ route }) => route), gaps: [...gaps, ...unaccounted] };
}
