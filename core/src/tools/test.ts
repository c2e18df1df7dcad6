import { z } from 'zod';
import { defineTool } from '../host/tool.ts';

export const testTool = defineTool({
  name: 'test',
  description: 'Drive the app in Chrome.',
  input: z.object({ action: z.string(), tab: z.string().optional(), args: z.array(z.unknown()).optional() }),
  positional: ['action', 'args'],
  readOnly: false,
  async run(call, input) {
    call.quotesOutput = true;
    return (await import('../browser/run.ts')).runTest(call, input);
  },
});
