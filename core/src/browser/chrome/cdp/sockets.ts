import type { Protocol } from 'devtools-protocol';
import { fieldsOf } from '../bodies.ts';
import type { Session } from '../connection.ts';
import { MESSAGE, type Message, readMessage, readReply } from '../operations/messages.ts';
import type { Redactor } from '../redact.ts';
import { Exchange, type Traffic } from '../traffic.ts';

const TEXT_OPCODE = 1;
const SWITCHED_PROTOCOLS = 101;
const LARGEST_HEARTBEAT_BYTES = 4;
const LONGEST_KEPT = 256 * 1024;
const MOST_REPLIES = 10;
const MOST_FOLLOWED = 20;

interface Sent {
  exchange: Exchange;
  id?: unknown;
  replies: unknown[];
}

interface Socket {
  url: string;
  /** Its opening, and then the latest messages. */
  sent: Sent[];
}

/** With the scheme of the app's pages, and without the query, which holds tokens and session ids. */
export const socketAddress = (url: string): string => url.replace(/^ws/, 'http').split('?')[0] ?? '';

/** Adds each message that a page sends to `Traffic`, with what the server said next as its reply. */
export class SocketWatch {
  constructor(
    private readonly traffic: Traffic,
    private readonly redactor: Redactor,
    private readonly tab: { onChange(): void; wants(url: string): boolean; url(): string },
  ) {}

  watch(session: Session): void {
    const sockets = new Map<string, Socket>();
    session.on('Network.webSocketCreated', ({ requestId, url }) => {
      const socket = { url: socketAddress(url), sent: [] };
      sockets.set(requestId, socket);
      // Many servers start by sending what the page is to show.
      this.#add(socket, { operation: { name: 'open', isRead: true }, content: undefined });
    });
    session.on('Network.webSocketHandshakeResponseReceived', ({ requestId }) => {
      const [opening] = sockets.get(requestId)?.sent ?? [];
      if (opening) opening.exchange.respondedAt = performance.now();
    });
    session.on('Network.webSocketFrameSent', ({ requestId, response }) => {
      // Chrome does not tell the address of a socket that was open before the tab was first touched.
      const socket = sockets.get(requestId) ?? { url: `${new URL(this.tab.url()).origin}/…`, sent: [] };
      sockets.set(requestId, socket);
      const message = messageIn(response);
      if (message) this.#add(socket, message);
    });
    session.on('Network.webSocketFrameReceived', ({ requestId, response }) =>
      this.#receive(sockets.get(requestId)?.sent ?? [], response),
    );
    session.on('Network.webSocketClosed', ({ requestId }) => {
      for (const { exchange } of sockets.get(requestId)?.sent ?? []) {
        if (exchange.operation?.name === 'open' && exchange.respondedAt === undefined) this.traffic.drop(exchange);
        exchange.end();
      }
      sockets.delete(requestId);
      this.tab.onChange();
    });
  }

  #add({ url, sent }: Socket, { operation, content, id }: Message): void {
    if (!/^https?:/.test(url) || !this.tab.wants(url)) return;
    const replies: unknown[] = [];
    const fetchReply = async () => (replies.length > 0 ? JSON.stringify(replies) : undefined);
    const started = { method: MESSAGE, url, type: 'Message', headers: {}, operation, fetchReply };
    const exchange = new Exchange(started, this.redactor);
    exchange.status = SWITCHED_PROTOCOLS;
    exchange.setBody((typeof content === 'string' ? content : JSON.stringify(content))?.slice(0, LONGEST_KEPT));
    // A kind of message that got no reply last time, such as a cursor's place, is not waited for again.
    const twin = sent.findLast((one) => one.exchange.operation?.name === operation.name);
    exchange.streams = twin !== undefined && twin.exchange.endedAt === undefined;
    if (sent.push({ exchange, id, replies }) > MOST_FOLLOWED) sent.shift();
    this.traffic.add(exchange);
    this.tab.onChange();
  }

  #receive(sent: Sent[], { opcode, payloadData }: Protocol.Network.WebSocketFrame): void {
    const isReadable = opcode === TEXT_OPCODE && payloadData.length < LONGEST_KEPT;
    const reply = isReadable ? readReply(payloadData) : '(not read)';
    const { id } = fieldsOf(reply);
    const asked = sent.findLast((one) => id !== undefined && one.id === id && !one.exchange.endedAt) ?? sent.at(-1);
    if (reply === undefined || !asked) return;
    if (asked.replies.length < MOST_REPLIES) asked.replies.push(reply);
    asked.exchange.end();
    this.tab.onChange();
  }
}

function messageIn({ opcode, payloadData }: Protocol.Network.WebSocketFrame): Message | undefined {
  if (opcode === TEXT_OPCODE) return readMessage(payloadData);
  const bytes = Buffer.byteLength(payloadData, 'base64');
  return bytes > LARGEST_HEARTBEAT_BYTES ? { operation: { name: 'binary' }, content: undefined } : undefined;
}
