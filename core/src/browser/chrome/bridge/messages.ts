import { z } from 'zod';
import type { Batch } from '../../page/bridge/protocol.ts';

const [text, id] = [z.string(), z.number()];
const sent = { method: text, address: z.url(), headers: z.record(text, text), body: text.optional() };
const of = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.object({ kind: z.literal(kind), ...shape });

const event = z.union([
  of('invalid', { label: text, message: text }),
  ...(['notice', 'secret', 'alert', 'download', 'chooser'] as const).map((kind) => of(kind, { text })),
]);

const message = z.discriminatedUnion('kind', [
  of('ready', {}),
  of('result', { id, value: z.unknown().optional(), error: text.optional() }),
  of('event', { event }),
  of('console', { level: z.enum(['error', 'warning']), text }),
  of('caveat', { text }),
  of('request', { id, type: z.enum(['Fetch', 'XHR']), ...sent }),
  of('response', { id, status: z.number(), streams: z.boolean() }),
  of('end', { id, failure: text.optional() }),
]);

const question = z.discriminatedUnion('kind', [
  of('mock', { id }),
  of('dialog', { type: z.enum(['confirm', 'prompt']), message: text, reply: text.optional() }),
  of('leaving', sent),
]);

const batch = z.object({
  now: z.number(),
  messages: z.array(message.and(z.object({ number: z.number(), at: z.number(), url: text }))),
  question: question.nullish().transform((asked) => asked ?? undefined),
});

/** The app's own scripts can reach the server too, so nothing is taken on trust. */
export const parseBatch = (json: string): Batch => batch.parse(JSON.parse(json));
