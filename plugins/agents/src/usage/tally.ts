import { count } from 'webscope/plugin';
import type { Message } from './messages.ts';
import { costOf, type Prices, TOKEN_KINDS, type Tokens } from './prices.ts';

/** The sum of some messages' usage. */
export class Tally {
  readonly tokens: Tokens = { input: 0, output: 0, cache_write: 0, cache_read: 0 };
  readonly unpriced = new Set<string>();
  messages = 0;
  cost = 0;

  constructor(private readonly prices: Prices | undefined) {}

  get total(): number {
    return TOKEN_KINDS.reduce((sum, kind) => sum + this.tokens[kind], 0);
  }

  add(message: Message): void {
    this.messages++;
    for (const kind of TOKEN_KINDS) this.tokens[kind] += message[kind];
    const cost = this.prices && costOf(message.model, message, this.prices);
    if (cost !== undefined) this.cost += cost;
    else if (TOKEN_KINDS.some((kind) => message[kind] > 0)) this.unpriced.add(message.model);
  }

  toString(): string {
    const parts = TOKEN_KINDS.map((kind) => `${kind} ${this.tokens[kind]}`);
    if (this.prices) parts.push(`cost ${this.unpriced.size > 0 ? 'at least ' : ''}${this.cost.toFixed(2)}`);
    return [count(this.messages, 'message'), ...parts].join(', ');
  }
}
