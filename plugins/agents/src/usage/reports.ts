import { type Context, count } from 'webscope/plugin';
import { type Lookup, lookupOf } from '../hook/lookup.ts';
import { type Message, messagesOf } from './messages.ts';
import type { Prices } from './prices.ts';
import { Tally } from './tally.ts';
import { entriesIn, findTranscripts } from './transcripts.ts';

const MOST_LINES = 20;

export const sessionCost = (context: Context, session?: string): Promise<string> =>
  tokensBy(context, session, 'session', ({ transcript }) => transcript.session.slice(0, 8));

export const agentUsage = (context: Context, session?: string): Promise<string> =>
  tokensBy(context, session, 'agent', ({ agent }) => agent);

async function tokensBy(
  context: Context,
  session: string | undefined,
  noun: string,
  keyOf: (message: Message) => string,
): Promise<string> {
  const prices = context.project.prices as Prices | undefined;
  const all = new Tally(prices);
  const groups = new Map<string, Tally>();
  for (const message of await messagesOf(context, await findTranscripts(context, session))) {
    const group = groups.get(keyOf(message)) ?? new Tally(prices);
    groups.set(keyOf(message), group);
    group.add(message);
    all.add(message);
  }
  const largest = [...groups].sort(([, a], [, b]) => b.total - a.total);
  const lines = largest.slice(0, MOST_LINES).map(([name, tally]) => `${name}: ${tally}`);
  if (largest.length > MOST_LINES) lines.push(`and ${largest.length - MOST_LINES} smaller, counted in the total`);
  if (!prices) lines.push('For money, set project.prices.');
  else if (all.unpriced.size > 0) lines.push(`No price in project.prices for ${[...all.unpriced].join(', ')}.`);
  return [`${count(groups.size, noun)}: ${all}`, ...lines].join('\n');
}

const WEBSCOPE_TOOL = /^mcp__.*webscope.*__(\w+)$/i;
const WEBSCOPE_LOOKUPS: Record<string, Lookup['kind']> = {
  read: 'read',
  leer: 'read',
  search: 'search',
  buscar: 'search',
};

export async function webscopeUsage(context: Context, session?: string): Promise<string> {
  const calls = { read: { ours: 0, all: 0 }, search: { ours: 0, all: 0 } };
  let otherCalls = 0;
  const seen = new Set<unknown>();
  for (const { path } of await findTranscripts(context, session)) {
    for await (const { message } of entriesIn(path, '"tool_use"', context.signal)) {
      for (const block of Array.isArray(message?.content) ? message.content : []) {
        if (block?.type !== 'tool_use' || seen.has(block.id)) continue;
        seen.add(block.id);
        const ours = WEBSCOPE_TOOL.exec(String(block.name))?.[1];
        const kind = ours ? WEBSCOPE_LOOKUPS[ours] : lookupOf(block.name, block.input)?.kind;
        if (kind) calls[kind].all++;
        if (ours && kind) calls[kind].ours++;
        else if (ours) otherCalls++;
      }
    }
  }
  const share = (ours: number, all: number) => `${ours} of ${all}${all ? ` (${Math.round((100 * ours) / all)}%)` : ''}`;
  const { read, search } = calls;
  return [
    `Webscope made ${share(read.ours + search.ours, read.all + search.all)} reads and searches.`,
    `reads: ${share(read.ours, read.all)}`,
    `searches: ${share(search.ours, search.all)}`,
    `other Webscope calls: ${otherCalls}`,
  ].join('\n');
}
