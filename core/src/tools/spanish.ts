import { z } from 'zod';
import type { HostTool } from '../host/tool.ts';

/** The `es` tool set is `code` under these names. */
export const SPANISH_TOOLS: Record<string, string> = {
  search: 'buscar',
  read: 'leer',
  run: 'correr',
  run_write: 'correr_escritura',
};

const ARGUMENTS: Record<string, string> = { file: 'archivo', symbol: 'simbolo', lines: 'lineas' };

const spanish = (argument: string) => ARGUMENTS[argument] ?? argument;

export function inSpanish(tool: HostTool): HostTool {
  const english = Object.entries(tool.input.shape);
  return {
    ...tool,
    name: SPANISH_TOOLS[tool.name] ?? tool.name,
    // Answers point to the next call by its English name.
    description: `(${tool.name}) ${tool.description}`,
    input: z.object(Object.fromEntries(english.map(([name, schema]) => [spanish(name), schema]))),
    positional: tool.positional?.map(spanish),
    run: (call, input) => tool.run(call, Object.fromEntries(english.map(([name]) => [name, input[spanish(name)]]))),
  };
}
