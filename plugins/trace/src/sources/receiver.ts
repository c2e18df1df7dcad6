import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import type { ServerTrace } from 'webscope/plugin';
import { TraceBuilder } from '../spans/builder.ts';
import { spansOf } from '../spans/otlp.ts';

const MOST_BYTES = 16 * 2 ** 20;
const MOST_EXPECTED = 500;
const POLL_MS = 20;
/** An SDK may send a request's own span a moment before the last of its children. */
const STRAGGLERS_MS = 100;

/** OTLP/HTTP on loopback. It keeps only the spans of requests that Webscope tagged. */
export class Receiver {
  readonly #expected = new Map<string, { builder: TraceBuilder; heardAt: number }>();
  readonly #server = createServer((request, response) =>
    this.#receive(request, response).catch(() => response.writeHead(400).end()),
  ).unref();

  static async listen(port: number): Promise<Receiver> {
    const receiver = new Receiver();
    await once(receiver.#server.listen(port, '127.0.0.1'), 'listening').catch(({ code }) => {
      throw new Error(
        `project.otlp_port ${port} cannot be opened (${code}). Is another Webscope or a collector on it?`,
      );
    });
    return receiver;
  }

  expect(traceId: string, parentId: string, root: string): (ms: number) => Promise<ServerTrace | undefined> {
    const expected = { builder: new TraceBuilder({ root, dir: '.', parentId }), heardAt: 0 };
    this.#expected.set(traceId, expected);
    if (this.#expected.size > MOST_EXPECTED) this.#expected.delete(this.#expected.keys().next().value as string);
    const isWhole = () => expected.builder.hasEnded && performance.now() - expected.heardAt > STRAGGLERS_MS;
    return async (ms) => {
      const giveUpAt = performance.now() + ms;
      while (!isWhole() && performance.now() < giveUpAt) await sleep(POLL_MS);
      return expected.builder.result();
    };
  }

  async close(): Promise<void> {
    this.#server.closeAllConnections();
    await once(this.#server.close(), 'close');
  }

  async #receive(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const [type = ''] = (request.headers['content-type'] ?? '').split(';');
    if (request.method !== 'POST' || !/^\/v1\/(traces|metrics|logs)$/.test(request.url ?? ''))
      return response.writeHead(404).end();
    if (!['application/json', 'application/x-protobuf'].includes(type)) return response.writeHead(415).end();
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of request) {
      size += chunk.length;
      if (size > MOST_BYTES) return response.writeHead(413, { connection: 'close' }).end();
      chunks.push(chunk);
    }
    const isJson = type === 'application/json';
    // An SDK sends its metrics and logs to the same address, and complains if they are refused.
    if (request.url === '/v1/traces') {
      const sent = Buffer.concat(chunks);
      const isZipped = request.headers['content-encoding'] === 'gzip';
      const body = isZipped ? gunzipSync(sent, { maxOutputLength: MOST_BYTES }) : sent;
      const spans = spansOf(isJson ? JSON.parse(body.toString()) : (await import('../spans/protobuf.ts')).decode(body));
      for (const span of spans) {
        const expected = this.#expected.get(span.traceId);
        expected?.builder.add([span]);
        if (expected) expected.heardAt = performance.now();
      }
    }
    return response.writeHead(200, { 'content-type': type }).end(isJson ? '{}' : '');
  }
}
