import type { z } from 'zod';
import type { Plugin } from './definition.ts';

/** Types a plugin, inferring `context.options` from its `options` schema. */
export function definePlugin<Schema extends z.ZodType = z.ZodType<Record<string, unknown>>>(
  plugin: Plugin<z.output<Schema>> & { options?: Schema },
): Plugin<z.output<Schema>> {
  return plugin;
}

export { z } from 'zod';
export { createRouteMatcher } from '../host/route-matcher.ts';
export type * from './actions.ts';
export * from './answers.ts';
export type * from './context.ts';
export type * from './definition.ts';
export type * from './facts/index.ts';
export type * from './flows.ts';
export * from './nearest.ts';
