import { z } from 'zod';
import { defineTool } from '../host/tool.ts';

/** One promise for all calls, so that they come out of it in the order sent. */
let loading: Promise<typeof import('../browser/run.ts')> | undefined;

export const testTool = defineTool({
  name: 'test',
  description: 'Drive the app in Chrome.',
  input: z.object({ action: z.string(), tab: z.string().optional(), args: z.array(z.unknown()).optional() }),
  positional: ['action', 'args'],
  readOnly: false,
  async run(call, input) {
    call.quotesOutput = true;
    loading ??= import('../browser/run.ts');
    return (await loading).runTest(call, input);
  },
});
