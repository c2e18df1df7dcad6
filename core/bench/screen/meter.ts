import type { Connection } from '../../build/mcp-client.ts';
import { tokens } from '../measure.ts';

export interface Cost {
  calls: number;
  tokens: number;
  ms: number;
}

/** Calls a tool and gives its text. A failed call throws, so that no broken run is timed. */
export type Call = (tool: string, args?: Record<string, unknown>) => Promise<string>;

/** What a script's calls cost: the tokens of their arguments and answers, and the time spent waiting for them. */
export async function costOf(server: Connection, script: (call: Call) => Promise<unknown>): Promise<Cost> {
  const cost = { calls: 0, tokens: 0, ms: 0 };
  await script(async (tool, args = {}) => {
    const start = performance.now();
    const { text, isError } = await server.call(tool, args);
    cost.ms += performance.now() - start;
    if (isError) throw new Error(`${tool} ${JSON.stringify(args)} failed: ${text}`);
    cost.calls += 1;
    cost.tokens += tokens(JSON.stringify(args)) + tokens(text);
    return text;
  });
  return cost;
}

export function mustHold(text: string, pattern: RegExp): string {
  const match = pattern.exec(text);
  if (!match) throw new Error(`Expected ${pattern} in:\n${text}`);
  return match[1] ?? match[0];
}
