import { readFile } from 'node:fs/promises';
import { packageFile } from '../../../config/package.ts';
import type { Answers, Batch, Commands, Order, Question, Sent } from '../../page/bridge/protocol.ts';
import { type Click, type Point, type Ref, STALE } from '../../page/protocol.ts';
import { WAITS } from '../../page/waits.ts';
import { AS_JSON } from '../as-json.ts';
import type { Mock } from '../cdp/mocks.ts';
import type { Keystroke } from '../keys.ts';
import { DialogOpen, type Frame, type NativeDialog, Stale, type Transport } from '../transport.ts';
import type { BridgedDocument } from './document.ts';

const MOST_CAVEATS = 5;

/** Counted across snippets, so that a late result of one is not taken for the next one's. */
let ordered = 0;

export type Reply = Pick<Mock, 'status' | 'contentType' | 'body'>;

/** The server's end of one running snippet. */
export interface Line {
  send(order: Order): void;
  /** The address at which the page gets this reply. */
  offer(reply: Reply): string;
}

/** The document is about to be replaced; or would be, had that not been a request to simulate. */
export interface Departure extends Sent {
  isHeldBack: boolean;
}

/** One snippet's way into its document, with synthetic input. */
export class BridgeTransport implements Transport {
  /** A navigation ends the snippet, so there is none to wait for. */
  readonly loading = false;
  readonly lastsOneDocument = true;
  dialog: NativeDialog | undefined;
  departure?: Departure;
  readonly caveats = new Set<string>();
  #mocks: Mock[] = [];
  #ended?: Error;
  #isReady = false;
  /** How far this clock is ahead of the page's, by the quickest message so far. */
  #lead = Number.POSITIVE_INFINITY;
  #answerDialog?: (answer: Answers['dialog']) => void;
  readonly #waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  readonly #sleepers = new Set<() => void>();

  constructor(
    private readonly document: BridgedDocument,
    private readonly line: Line,
    private readonly answerMs: number,
  ) {
    document.fetchReply = (request) =>
      this.#order('replyOf', [request]).then(
        (reply) => (typeof reply === 'string' ? reply : undefined),
        () => undefined,
      );
  }

  get url() {
    return this.document.url;
  }
  get journal() {
    return this.document.journal;
  }
  get traffic() {
    return this.document.traffic;
  }

  /** Waits for what the page has kept since the last snippet, and so for its address. */
  async ready(): Promise<void> {
    const giveUpAt = performance.now() + this.answerMs;
    while (!this.#isReady) {
      if (performance.now() > giveUpAt) throw this.#silence();
      await this.pause(WAITS.recheck);
    }
  }

  /** Takes the page's messages, and answers its question. */
  async receive({ now, messages, question }: Batch): Promise<Answers['mock' | 'dialog'] | undefined> {
    this.#lead = Math.min(this.#lead, performance.now() - now);
    for (const message of messages) {
      if (!this.document.isNew(message)) continue;
      this.document.note(message, message.at + this.#lead);
      if (message.kind === 'ready') this.#isReady = true;
      if (message.kind === 'caveat' && this.caveats.size < MOST_CAVEATS) this.caveats.add(message.text);
      if (message.kind !== 'result') continue;
      const waiter = this.#waiting.get(message.id);
      if (message.error === undefined) waiter?.resolve(message.value);
      else waiter?.reject(message.error.includes(STALE) ? new Stale() : new Error(message.error));
    }
    const answer = question && !this.#ended ? this.#answer(question) : undefined;
    this.#wake();
    return answer;
  }

  /** From now on everything fails with this error. A dialog that is still open is cancelled. */
  end(reason: Error): void {
    this.#ended ??= reason;
    this.#answerDialog?.({ accept: false, intercepts: false });
    this.dialog = undefined;
    this.#interrupt(this.#ended);
    this.#wake();
  }

  async frames(): Promise<Frame[]> {
    return [{ name: this.document.name }];
  }

  ask(frame: string, primitive: string, args: unknown[]): Promise<unknown> {
    const extraMs = primitive === 'quiet' ? Number(args[1]) : 0;
    return this.#order('ask', [frame, primitive, args], extraMs).catch((error: Error) => {
      error.message = error.message.replace(/^Error: /, '');
      throw error;
    });
  }

  async load(_frame: string, script: string): Promise<void> {
    const body = await readFile(packageFile(`dist/${script}`), 'utf8');
    await this.#order('load', [this.line.offer({ status: 200, contentType: 'text/javascript; charset=utf-8', body })]);
  }

  async pointer(action: 'move' | Click, point: Point): Promise<void> {
    await this.#order('pointer', [action, point]);
  }

  async keys(strokes: Keystroke[]): Promise<void> {
    for (const stroke of strokes) await this.#order('keys', [[stroke]]);
  }

  async insertText(text: string): Promise<void> {
    await this.#order('insertText', [text]);
  }

  async evaluate(expression: string, extraMs = 0): Promise<unknown> {
    const script = expression.includes('await') ? (await import('./script.ts')).forEval(expression) : expression;
    return this.#apply(`() => (0, eval)(${JSON.stringify(script)})`, null, extraMs);
  }

  evaluateOn(ref: Ref, functionSource: string): Promise<unknown> {
    return this.#apply(functionSource, ref);
  }

  async navigate(): Promise<void> {
    throw new Error('This needs the page loaded again, and a snippet lasts one document. Run it without emit.');
  }

  async setFiles(): Promise<void> {
    throw new Error('A snippet cannot give files to a page. Run it without emit.');
  }

  async answerDialog(accept: boolean): Promise<void> {
    this.#answerDialog?.({ accept, reply: this.dialog?.reply, intercepts: this.#mocks.length > 0 });
    this.dialog = undefined;
  }

  /** Answers requests in the server's place; the last mock that fits wins. */
  async intercept(mocks: Mock[]): Promise<void> {
    this.#mocks = mocks;
    if (!this.dialog) await this.#order('intercept', [mocks.length > 0]);
  }

  async pause(ms: number): Promise<void> {
    if (this.#ended) throw this.#ended;
    await new Promise<void>((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.#sleepers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      this.#sleepers.add(wake);
    });
  }

  async #apply(functionSource: string, ref: Ref | null, extraMs = 0): Promise<unknown> {
    const asJson = `async (element) => (${AS_JSON})(await (${functionSource}\n)(element))`;
    const json = await this.#order('apply', [asJson, ref], extraMs);
    return typeof json === 'string' ? JSON.parse(json) : undefined;
  }

  #order<Name extends keyof Commands>(command: Name, args: Parameters<Commands[Name]>, extraMs = 0): Promise<unknown> {
    const obstacle = this.#ended ?? (this.dialog && new DialogOpen(this.dialog));
    if (obstacle) return Promise.reject(obstacle);
    const id = ++ordered;
    let timer: NodeJS.Timeout;
    return new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(this.#silence()), this.answerMs + extraMs);
      this.#waiting.set(id, { resolve, reject });
      this.line.send({ id, command, args });
    }).finally(() => {
      clearTimeout(timer);
      this.#waiting.delete(id);
    });
  }

  #answer(question: Question): Promise<Answers['dialog']> | Answers['mock'] | undefined {
    const mockFor = (...request: Parameters<Mock['matches']>) =>
      this.#mocks.findLast(({ matches }) => matches(...request));
    if (question.kind === 'leaving') {
      const { method, address } = question;
      const isHeldBack = mockFor(method, address) !== undefined;
      this.departure = { ...question, isHeldBack };
      this.end(new Error(isHeldBack ? 'A snippet cannot simulate a page load.' : 'The page navigated away.'));
      return undefined;
    }
    if (question.kind === 'dialog') {
      const { type, message, reply } = question;
      this.dialog = { type, message, reply };
      this.#interrupt(new DialogOpen(this.dialog));
      return new Promise((resolve) => {
        this.#answerDialog = resolve;
      });
    }
    const exchange = this.document.openRequest(question.id);
    if (!exchange) return {};
    const { url, headers, body = '' } = exchange.unmasked();
    const mock = mockFor(exchange.method, url, { body, headers, isPageLoad: false });
    if (!mock) return {};
    mock.hits++;
    exchange.simulated = true;
    return { address: this.line.offer(mock) };
  }

  #interrupt(reason: Error): void {
    for (const { reject } of this.#waiting.values()) reject(reason);
  }

  #wake(): void {
    for (const wake of [...this.#sleepers]) wake();
  }

  #silence(): Error {
    return new Error(`The page gave no answer within ${Math.round(this.answerMs / 100) / 10} s.`);
  }
}
