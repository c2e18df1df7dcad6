import { existsSync } from 'node:fs';
import { type Context, definePlugin, z } from 'webscope/plugin';
import { receiptFile } from './probe/paths.ts';

let loaded: typeof import('./tracer.ts') | undefined;

const hasSource = (context: Context) => context.project.otlp_port !== undefined || existsSync(receiptFile(context));

export default definePlugin({
  name: 'trace',
  apiVersion: 1,
  project: { otlp_port: z.int().min(1).max(65535).optional() },
  actions: {
    trace: {
      description: "Runs an action, and adds the server's queries, jobs and exceptions, each with its line",
      usage: '[{sql, slow_ms}?, action?, …args]',
      run: async (context, args) => (await import('./trace.ts')).trace(context, args, hasSource(context)),
    },
  },
  commands: {
    probe: {
      description: 'Puts a probe for trace into the app, or takes it out',
      usage: '[--remove]',
      run: async (context, args) => (await import('./probe/command.ts')).probe(context, args),
    },
  },
  async tracer(context) {
    if (!hasSource(context)) return undefined;
    loaded ??= await import('./tracer.ts');
    return loaded.tracerFor(context);
  },
  async doctor(context) {
    if (!hasSource(context)) return [];
    loaded ??= await import('./tracer.ts');
    return (await import('./doctor.ts')).doctor(context);
  },
  close: () => loaded?.closeSources(),
});
