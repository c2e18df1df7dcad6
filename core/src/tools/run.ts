import { z } from 'zod';
import { defineTool } from '../host/tool.ts';
import { catalogue, declaresWrites } from './run/catalogue.ts';

const input = z.object({ script: z.string(), args: z.array(z.string()).optional() });

export const runTool = defineTool({
  name: 'run',
  description: 'Run an adapter or project script. "help" lists them.',
  input,
  positional: ['script', 'args'],
  readOnly: true,
  // What a project's script does is beyond our sight; what it declares as writing goes through run_write.
  readOnlyIn: (host) => Object.keys(host.settings.manifest.scripts).length === 0,
  destructive: false,
  run: async (call, request) => (await import('./run/dispatch.ts')).dispatch(call, { ...request, mayWrite: false }),
});

export const runWriteTool = defineTool({
  name: 'run_write',
  description: 'As run, for calls that write.',
  input,
  positional: ['script', 'args'],
  readOnly: false,
  destructive: true,
  offered: (host) => catalogue(host).some(declaresWrites),
  run: async (call, request) => (await import('./run/dispatch.ts')).dispatch(call, { ...request, mayWrite: true }),
});
