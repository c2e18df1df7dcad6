import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { packageFile } from '../../../config/package.ts';
import { LARGEST_BATCH_BYTES, type Order } from '../../page/bridge/protocol.ts';
import { WAITS } from '../../page/waits.ts';
import { BridgedDocument } from './document.ts';
import { parseBatch } from './messages.ts';
import { BridgeTransport, type Reply } from './transport.ts';

const MOST_DOCUMENTS = 10;

/** What a snippet does once it runs. It gives the snippet's text, and never throws. */
export type Work = (transport: BridgeTransport, signal: AbortSignal) => Promise<string>;

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<unknown> | unknown;

/** The loopback server that snippets reach. Each of its addresses is a random token, for one origin. */
export class BridgeServer {
  readonly #handlers = new Map<string, Handler>();
  readonly #documents = new Map<string, BridgedDocument>();
  readonly #server = createServer((request, response) =>
    this.#handle(request, response).catch(() =>
      response.headersSent ? response.destroy() : response.writeHead(400).end('That is not a message of a snippet.'),
    ),
  );
  #listening?: Promise<unknown>;
  #named = 0;

  constructor(
    private readonly origin: string,
    private readonly answerMs: number,
  ) {}

  /** Gives the address of a module whose default export runs the work in the page that imports it. */
  async offer(work: Work): Promise<string> {
    this.#listening ??= once(this.#server.listen(0, '127.0.0.1').unref(), 'listening');
    await this.#listening;
    const expiry = AbortSignal.timeout(WAITS.snippetLife);
    return this.#serve(expiry, async (request, response) => {
      if (request.method === 'POST') return this.#run(work, await text(request), response);
      const script = await readFile(packageFile('dist/bridge.js'));
      return response.writeHead(200, { 'content-type': 'text/javascript; charset=utf-8' }).end(script);
    });
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  #serve(until: AbortSignal, handler: Handler): string {
    const path = `/${randomBytes(16).toString('hex')}`;
    this.#handlers.set(path, handler);
    until.addEventListener('abort', () => this.#handlers.delete(path));
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}${path}`;
  }

  async #handle(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { headers, method, url = '' } = request;
    if (headers.origin !== this.origin) return response.writeHead(403).end("Only the base URL's origin is served.");
    response.setHeader('access-control-allow-origin', this.origin);
    response.setHeader('access-control-allow-credentials', 'true');
    response.setHeader('cache-control', 'no-store');
    const handler = this.#handlers.get(url);
    if (!handler) return response.writeHead(404).end('This snippet is unknown or has expired. Call emit again.');
    if (method === 'OPTIONS') return response.writeHead(204, { 'access-control-allow-private-network': 'true' }).end();
    // A body of unstated length could grow without end.
    if (headers['transfer-encoding'] || Number(headers['content-length']) > LARGEST_BATCH_BYTES)
      return response.writeHead(413).end(`A snippet sends at most ${LARGEST_BATCH_BYTES / 2 ** 20} MB at once.`);
    return handler(request, response);
  }

  /** Orders go down this response, a line each, and the page's messages come to an address of their own. */
  async #run(work: Work, documentId: string, stream: ServerResponse): Promise<void> {
    const over = new AbortController();
    const send = (order: Order) => void (stream.writable && stream.write(`${JSON.stringify(order)}\n`));
    const offer = (reply: Reply) => this.#serve(over.signal, (_, response) => simulate(reply, response));
    const transport = new BridgeTransport(this.#documentOf(documentId), { send, offer }, this.answerMs);
    stream.writeHead(200, { 'content-type': 'application/x-ndjson' }).on('close', () => {
      transport.end(new Error('The page has gone.'));
      over.abort();
    });
    const outcome = work(transport, over.signal);
    const channel = this.#serve(over.signal, async (request, response) => {
      const batch = parseBatch(await text(request));
      const answer = await transport.receive(batch);
      const isLeaving = batch.question?.kind === 'leaving';
      response.end(
        JSON.stringify(isLeaving ? { text: await outcome, stay: transport.departure?.isHeldBack } : (answer ?? {})),
      );
    });
    send({ channel });
    send({ text: await outcome });
    transport.end(new Error('The snippet has ended.'));
    stream.end();
  }

  #documentOf(id: string): BridgedDocument {
    const document = this.#documents.get(id) ?? new BridgedDocument(`snippet${++this.#named}`);
    this.#documents.delete(id);
    this.#documents.set(id, document);
    for (const old of this.#documents.keys()) if (this.#documents.size > MOST_DOCUMENTS) this.#documents.delete(old);
    return document;
  }
}

function simulate({ status, contentType, body }: Reply, response: ServerResponse): void {
  if (status === 0) response.destroy();
  else response.writeHead(status, 'Simulated', { 'content-type': contentType }).end(body);
}
