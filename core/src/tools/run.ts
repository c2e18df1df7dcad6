import { z } from 'zod';
import { unknownName } from '../api/nearest.ts';
import { defineTool } from './tool.ts';

export const runTool = defineTool({
  name: 'run',
  description: 'Run an adapter or project script. script "help" lists them.',
  input: z.object({ script: z.string(), args: z.array(z.string()).optional() }),
  positional: ['script', 'args'],
  readOnly: true,
  async run(call, { script, args = [] }) {
    const adapter = call.host.adapters.get(script);
    if (!adapter)
      throw new Error([unknownName('script', script, call.host.adapters.keys()), ...call.host.problems].join('\n'));
    return (await import('./run/adapter.ts')).runAdapter(call, adapter, args);
  },
});
