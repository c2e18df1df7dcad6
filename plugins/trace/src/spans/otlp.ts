import { z } from 'webscope/plugin';

export const SpanKind = { server: 2, client: 3, producer: 4 };

export type Attributes = Record<string, string | undefined>;

export interface Span {
  traceId: string;
  parentId: string;
  name: string;
  kind: number;
  ms: number;
  attributes: Attributes;
  /** The attributes of its `exception` events. */
  exceptions: Attributes[];
}

const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).default([]);
// JSON spells an id in hex and a 64-bit number as text; protobuf gives bytes and numbers.
const id = z.union([
  z.string().toLowerCase(),
  z.instanceof(Uint8Array).transform((b) => Buffer.from(b).toString('hex')),
]);
const scalar = z.coerce.string().optional();
const value = z.object({ stringValue: scalar, intValue: scalar, doubleValue: scalar }).default({});
const attributes = listOf(z.object({ key: z.string(), value })).transform(
  (pairs): Attributes =>
    Object.fromEntries(pairs.map(({ key, value }) => [key, value.stringValue ?? value.intValue ?? value.doubleValue])),
);
const span = z.object({
  traceId: id,
  parentSpanId: id.nullish(),
  name: z.string().default(''),
  kind: z.number().default(0),
  startTimeUnixNano: z.coerce.number().default(0),
  endTimeUnixNano: z.coerce.number().default(0),
  attributes,
  events: listOf(z.object({ name: z.string().default(''), attributes })),
});
const request = z.object({
  resourceSpans: listOf(z.object({ scopeSpans: listOf(z.object({ spans: listOf(span) })) })),
});

/** The spans of an OTLP export request. Throws on anything else. */
export const spansOf = (sent: unknown): Span[] =>
  request
    .parse(sent)
    .resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans))
    .map(({ parentSpanId, startTimeUnixNano, endTimeUnixNano, events, ...same }) => ({
      ...same,
      parentId: parentSpanId ?? '',
      ms: Math.max(0, endTimeUnixNano - startTimeUnixNano) / 1e6,
      exceptions: events.filter(({ name }) => name === 'exception').map(({ attributes }) => attributes),
    }));
