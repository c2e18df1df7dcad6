import protobuf from 'protobufjs/light.js';

const list = (id: number, type: string) => ({ id, type, rule: 'repeated' });
const one = (id: number, type: string) => ({ id, type });

/** The fields of OTLP's trace messages that are read, by their numbers in that specification. */
const MESSAGES = {
  Request: { resourceSpans: list(1, 'ResourceSpans') },
  ResourceSpans: { scopeSpans: list(2, 'ScopeSpans') },
  ScopeSpans: { spans: list(2, 'Span') },
  Span: {
    traceId: one(1, 'bytes'),
    parentSpanId: one(4, 'bytes'),
    name: one(5, 'string'),
    kind: one(6, 'int32'),
    startTimeUnixNano: one(7, 'fixed64'),
    endTimeUnixNano: one(8, 'fixed64'),
    attributes: list(9, 'KeyValue'),
    events: list(11, 'Event'),
  },
  Event: { name: one(2, 'string'), attributes: list(3, 'KeyValue') },
  KeyValue: { key: one(1, 'string'), value: one(2, 'Value') },
  Value: { stringValue: one(1, 'string'), intValue: one(3, 'int64'), doubleValue: one(4, 'double') },
};

const request = protobuf.Root.fromJSON({
  nested: Object.fromEntries(Object.entries(MESSAGES).map(([name, fields]) => [name, { fields }])),
}).lookupType('Request');

export const decode = (body: Buffer): unknown => request.toObject(request.decode(body), { longs: Number });
