import type { Message, Stamped } from '../../page/bridge/protocol.ts';
import { Journal } from '../journal.ts';
import { Exchange, Traffic } from '../traffic.ts';

type MessageOf<Kind> = Extract<Message, { kind: Kind }>;

/** What is known of one document, from one snippet to the next. */
export class BridgedDocument {
  readonly journal = new Journal();
  readonly traffic = new Traffic();
  url = '';
  /** The running snippet's way to a reply, which stays in the page until it is wanted. */
  fetchReply: (request: number) => Promise<string | undefined> = async () => undefined;
  readonly #open = new Map<number, Exchange>();
  #heard = 0;

  constructor(readonly name: string) {}

  /** A blocked page sends again what may still be on its way. */
  isNew({ number }: Stamped<Message>): boolean {
    return number > this.#heard;
  }

  openRequest(id: number): Exchange | undefined {
    return this.#open.get(id);
  }

  /** `time` is when it happened, by this process's clock. */
  note(message: Stamped<Message>, time: number): void {
    this.#heard = message.number;
    this.url = message.url;
    if (message.kind === 'event') this.journal.add(message.event);
    if (message.kind === 'console')
      this.journal.add({ kind: 'console', level: message.level, source: 'script', text: message.text });
    if (message.kind === 'request') this.#start(message, time);
    if (message.kind === 'end') this.#end(message, time);
    if (message.kind === 'response') {
      const { id, status, streams } = message;
      Object.assign(this.#open.get(id) ?? {}, { status, streams, respondedAt: time });
    }
  }

  #start({ id, method, address: url, type, headers, body }: MessageOf<'request'>, startedAt: number): void {
    const started = { method, url, type, headers, startedAt, fetchReply: () => this.fetchReply(id) };
    const exchange = new Exchange(started, this.journal.redactor);
    exchange.setBody(body);
    this.#open.set(id, exchange);
    this.traffic.add(exchange);
  }

  #end({ id, failure = 'its status is hidden from the page' }: MessageOf<'end'>, time: number): void {
    const exchange = this.#open.get(id);
    this.#open.delete(id);
    if (!exchange) return;
    exchange.endedAt = Math.max(time, exchange.startedAt);
    if (!exchange.status) Object.assign(exchange, { status: 0, failure });
  }
}
