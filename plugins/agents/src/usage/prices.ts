import { z } from 'webscope/plugin';

const perMillion = z.number().min(0);

/** By part of a model's name, for a million tokens. */
export const pricesSchema = z.record(
  z.string(),
  z.object({ input: perMillion, output: perMillion, cache_write: perMillion, cache_read: perMillion }),
);

export type Prices = z.output<typeof pricesSchema>;

export type Tokens = Prices[string];

export const TOKEN_KINDS = ['input', 'output', 'cache_write', 'cache_read'] as const;

/** The price under the longest key that the model's name contains. */
export function costOf(model: string, tokens: Tokens, prices: Prices): number | undefined {
  const [, price] =
    Object.entries(prices)
      .filter(([part]) => model.toLowerCase().includes(part.toLowerCase()))
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return price && TOKEN_KINDS.reduce((sum, kind) => sum + (tokens[kind] * price[kind]) / 1e6, 0);
}
