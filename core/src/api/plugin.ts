import type { z } from 'zod';
import { createRouteMatcher as createMatcher } from '../host/route-matcher.ts';
import type { Plugin } from './definition.ts';
import type { Route } from './facts/index.ts';

/** Types a plugin, inferring `context.options` from its `options` schema. */
export function definePlugin<Schema extends z.ZodType = z.ZodType<Record<string, unknown>>>(
  plugin: Plugin<z.output<Schema>> & { options?: Schema },
): Plugin<z.output<Schema>> {
  return plugin;
}

// The type is spelled out here because the host's declarations are not published.
/** Finds the route that serves a URL or a path, as `context.matchRoute` does, among routes of your own. */
export const createRouteMatcher: (routes: Route[]) => (method: string, url: string) => Route | undefined =
  createMatcher;

export { z } from 'zod';
export type * from './actions.ts';
export * from './answers.ts';
export type * from './context.ts';
export type * from './definition.ts';
export type * from './facts/index.ts';
export type * from './flows.ts';
export * from './nearest.ts';
