import { copyFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from '../src/api/definition.ts';
import { inputSchemaOf } from '../src/host/arguments.ts';

/** The tool set `grid`, for an API that calls functions, and the prompt that goes with it. It reads the built plugin. */
export async function writeToolDefinitions(): Promise<void> {
  const { tools = {} }: Plugin = (await import(pathToFileURL(resolve('dist/built-in.js')).href)).bundled.browse;
  const definitions = Object.entries(tools)
    .filter(([, { set }]) => set === 'grid')
    .map(([name, { description, input }]) => ({
      type: 'function',
      function: { name, description, parameters: inputSchemaOf(input) },
    }));
  writeFileSync('dist/tool_definitions.json', `${JSON.stringify(definitions, null, 2)}\n`);
  copyFileSync('plugins/browse/clients/system_prompt.md', 'dist/system_prompt.md');
}
