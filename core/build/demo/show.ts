import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from '../mcp-client.ts';

/** A failure stops the demo, unless it is the one `expected`: a check that finds a planted defect. */
export type Ask = (tool: string, args: Record<string, unknown>, expected?: RegExp) => Promise<string>;

/** Starts a server on this manifest, and lends a function that shows each call with its answer. */
export async function withServer(title: string, manifest: object, scene: (ask: Ask) => Promise<void>): Promise<void> {
  console.log(`\n## ${title}`);
  const cwd = mkdtempSync(join(tmpdir(), 'webscope-demo-'));
  writeFileSync(join(cwd, 'webscope.json'), JSON.stringify({ ...manifest, browser: { launch: true } }));
  const server = await connect({ cwd });
  try {
    await scene(async (tool, args, expected) => {
      const { text, isError } = await server.call(tool, args);
      console.log(`\n> ${tool} ${JSON.stringify(args)}\n${text}`);
      if (expected ? !expected.test(text) : isError) throw new Error(`The demo stops: ${tool} went wrong.`);
      return text;
    });
  } finally {
    await server.close();
    rmSync(cwd, { recursive: true, force: true });
  }
}
