import { type Adapter, definePlugin, z } from 'webscope/plugin';
import { pricesSchema } from './usage/prices.ts';

const report = (name: 'sessionCost' | 'agentUsage' | 'webscopeUsage', description: string): Adapter => ({
  description,
  usage: '[session]',
  details: "Reads this project's Claude Code transcripts. A session is the start of its id, or latest.",
  extra: true,
  run: async (context, [session]) => (await import('./usage/reports.ts'))[name](context, session),
});

export default definePlugin({
  name: 'agents',
  apiVersion: 1,
  project: { prices: pricesSchema.optional(), transcripts: z.string().optional() },
  adapters: {
    session_cost: report('sessionCost', 'tokens by session'),
    agent_usage: report('agentUsage', 'tokens by subagent'),
    webscope_usage: report('webscopeUsage', 'share of reads and searches made through Webscope'),
  },
});
