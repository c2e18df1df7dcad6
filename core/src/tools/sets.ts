import { unknownName } from '../api/nearest.ts';
import type { Host } from '../host/host.ts';
import type { HostTool } from '../host/tool.ts';
import { readTool } from './read.ts';
import { runTool, runWriteTool } from './run.ts';
import { searchTool } from './search.ts';
import { inSpanish } from './spanish.ts';
import { testTool } from './test.ts';

const code = [searchTool, readTool, runTool, runWriteTool];

/** The host's own tools, by set. */
export const TOOL_SETS: Record<string, HostTool[]> = {
  code,
  es: code.map(inSpanish),
  test: [testTool],
};

/** The tools that this host serves: those of its chosen sets, and the plugins' tools that belong to no set. */
export function toolsOf(host: Host): HostTool[] {
  const chosen = host.settings.toolSets;
  const fromPlugins = [...host.tools].map(([name, { definition, owners }]) => ({
    set: definition.set,
    tool: {
      name,
      description: definition.description,
      input: definition.input,
      readOnly: definition.readOnly ?? false,
      destructive: definition.destructive,
      run: async (call, input) => definition.run(call.contextFor(owners[0]), input),
    } satisfies HostTool,
  }));
  const known = [...Object.keys(TOOL_SETS), ...fromPlugins.flatMap(({ set }) => set ?? [])];
  const unknown = chosen.find((set) => !known.includes(set));
  if (unknown) throw new Error(unknownName('tool set', unknown, known));
  const own = [...new Set(chosen)].flatMap((set) => TOOL_SETS[set] ?? []);
  return [
    ...own
      .filter((tool) => tool.offered?.(host) ?? true)
      .map((tool) => ({ ...tool, readOnly: tool.readOnlyIn?.(host) ?? tool.readOnly })),
    ...fromPlugins.filter(({ set }) => set === undefined || chosen.includes(set)).map(({ tool }) => tool),
  ];
}
