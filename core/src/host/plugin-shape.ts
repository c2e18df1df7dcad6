import { z } from 'zod';
import type { Plugin } from '../api/definition.ts';
import { wordsSchema } from '../config/schema.ts';
import { validate } from '../config/validate.ts';

const API_VERSION = 1;

const handler = z.custom((value) => typeof value === 'function', 'expected a function');
const name = z.string().regex(/^[A-Za-z][\w.-]{0,63}$/, 'expected letters, digits, _, . or -');
const operations = z.record(name, z.looseObject({ description: z.string(), run: handler }));
// The plugin may bring its own copy of zod, so a schema is known by what it can do.
const schema = z.custom((value) => typeof Object(value).safeParse === 'function', 'expected a zod schema');

/** Made on use, since most hosts load only what is built in. */
const pluginShape = () =>
  z.looseObject({
    name: z.string().min(1),
    options: schema.optional(),
    project: z.record(z.string(), schema).optional(),
    detectors: z.array(z.looseObject({ stack: z.string(), detect: handler })).optional(),
    reads: z.array(z.string()).optional(),
    pure: z.boolean().optional(),
    narrows: z.array(z.enum(['screen', 'call'])).optional(),
    words: wordsSchema.optional(),
    adapters: operations.optional(),
    actions: operations.optional(),
    commands: operations.optional(),
    tools: z.record(name, z.looseObject({ description: z.string(), input: schema, run: handler })).optional(),
    facts: z.record(z.string(), handler.optional()).optional(),
    analyses: z.record(z.string(), handler).optional(),
    tracer: handler.optional(),
    requests: z
      .looseObject({
        operationOf: handler.optional(),
        csrf: z.array(z.looseObject({ header: z.string() })).optional(),
        perMachine: z.instanceof(RegExp).optional(),
      })
      .optional(),
    boot: handler.optional(),
    doctor: handler.optional(),
    close: handler.optional(),
  });

export function asPlugin(exported: unknown): Plugin {
  const { name, apiVersion }: Record<string, unknown> = Object(exported);
  if (name === undefined && apiVersion === undefined) {
    throw new Error('it needs "export default definePlugin({ name, apiVersion: 1, … })".');
  }
  if (apiVersion !== API_VERSION) {
    throw new Error(`its apiVersion is ${apiVersion}, and this Webscope speaks ${API_VERSION}. Update the older one.`);
  }
  validate(pluginShape(), exported, 'its definition is wrong');
  return exported as Plugin;
}
