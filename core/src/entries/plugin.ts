import type { z } from 'zod';
import type { Context } from '../api/context.ts';
import type { Plugin } from '../api/definition.ts';
import type { Location, Route } from '../api/facts/index.ts';
import { createRouteMatcher as createMatcher } from '../host/route-matcher.ts';
import { writeWhole as writeInOneStep } from '../project/write-whole.ts';

/** Types a plugin, inferring `context.options` from its `options` schema. */
export function definePlugin<Schema extends z.ZodType = z.ZodType<Record<string, unknown>>>(
  plugin: Plugin<z.output<Schema>> & { options?: Schema },
): Plugin<z.output<Schema>> {
  return plugin;
}

// The type is spelled out here because the host's declarations are not published.
/**
 * Finds the route that serves a URL or a path, as `context.matchRoute` does, among routes of your own.
 * `onDoubt` is told of a route that was passed over because its pattern ran out of time.
 */
export const createRouteMatcher: (
  routes: Route[],
) => (method: string, url: string, onDoubt?: (reason: string) => void) => Route | undefined = createMatcher;

/** Replaces a file so that a reader finds the old one or the new one, never a part. It keeps its mode. */
export const writeWhole: (path: string, content: string | Uint8Array) => void = writeInOneStep;

/** Where a file declares a function, class or method, such as `show` or `Posts.show`; nothing if either is missing. */
export const declarationOf = async (
  context: Pick<Context, 'files' | 'parse'>,
  file: string,
  name: string,
): Promise<Location | undefined> =>
  (await import('../project/symbols/declaration.ts')).findDeclaration(context, file, name);

/** One GET to the app, for a `doctor`. It follows no redirect, and accepts a self-signed certificate of this machine. */
export const firstReply = async (
  url: string,
  headers?: Record<string, string>,
): Promise<{ status: number; body: string }> => (await import('../browser/first-reply.ts')).firstReply(url, headers);

export { z } from 'zod';
export type * from '../api/actions.ts';
export * from '../api/answers.ts';
export * from '../api/boot.ts';
export type * from '../api/context.ts';
export * from '../api/database-url.ts';
export type * from '../api/definition.ts';
export * from '../api/dotenv-layers.ts';
export type * from '../api/facts/index.ts';
export type * from '../api/flows.ts';
export * from '../api/gaps.ts';
export * from '../api/markup.ts';
export * from '../api/nearest.ts';
export { Nesting } from '../api/nesting.ts';
export * from '../api/package-json.ts';
export * from '../api/paths.ts';
export type * from '../api/requests.ts';
export {
  isSecretValue,
  maskData,
  maskDocument,
  maskText,
  maskWriting,
  secretsOfEnvironment,
} from '../api/secrets/mask.ts';
export { isKeyColumn, isSecretName, isValueColumn, MASK } from '../api/secrets/names.ts';
export { isPasswordHash } from '../api/secrets/shapes.ts';
export * from '../api/syntax.ts';
export type * from '../api/trace.ts';
export * from '../api/typed-arguments.ts';
export type { Words } from '../api/words.ts';
