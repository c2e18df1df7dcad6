import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from '../mcp-client.ts';

export type Ask = (tool: string, args: Record<string, unknown>) => Promise<string>;

/** Starts a server on this manifest, and lends a function that shows each call with its answer. */
export async function withServer(title: string, manifest: object, scene: (ask: Ask) => Promise<void>): Promise<void> {
  console.log(`\n## ${title}`);
  const cwd = mkdtempSync(join(tmpdir(), 'webscope-demo-'));
  writeFileSync(join(cwd, 'webscope.json'), JSON.stringify({ ...manifest, browser: { launch: true } }));
  const server = await connect({ cwd });
  try {
    await scene(async (tool, args) => {
      const { text, isError } = await server.call(tool, args);
      console.log(`\n> ${tool} ${JSON.stringify(args)}\n${text}`);
      if (isError) throw new Error(`The demo stops: ${tool} failed.`);
      return text;
    });
  } finally {
    await server.close();
    rmSync(cwd, { recursive: true, force: true });
  }
}
