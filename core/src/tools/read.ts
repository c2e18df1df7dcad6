import { z } from 'zod';
import { defineTool } from '../host/tool.ts';

export const readTool = defineTool({
  name: 'read',
  description: 'Read a symbol (Class.method; file optional), lines ("12-80"), or a file (outline if long).',
  input: z.object({ file: z.string().optional(), symbol: z.string().optional(), lines: z.string().optional() }),
  positional: ['file'],
  readOnly: true,
  run: async (call, request) => (await import('./read/answer.ts')).read(call, request),
});
