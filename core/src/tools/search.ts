import { z } from 'zod';
import { defineTool } from '../host/tool.ts';

export const searchTool = defineTool({
  name: 'search',
  description: 'Search code; hits by file and symbol. path: file, folder or glob.',
  input: z.object({
    query: z.string(),
    path: z.string().optional(),
    regex: z.boolean().optional(),
    mode: z.enum(['hits', 'files', 'defs']).optional(),
    page: z
      .int()
      .refine((page) => page >= 1, 'expected 1 or more')
      .optional(),
  }),
  positional: ['query'],
  readOnly: true,
  run: async (call, request) => (await import('./search/answer.ts')).search(call, request),
});
