import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Invocation } from '../config/settings.ts';
import { createServer } from '../mcp/server.ts';
import { Session } from '../mcp/session.ts';
import { claimStdout, exitAfter } from './process.ts';

export async function serve(invocation: Invocation): Promise<void> {
  const stdout = claimStdout();
  // A plugin's stray timer or promise must not end the server.
  process.on('uncaughtException', (error) => console.error('webscope:', error));
  process.stderr.on('error', () => {});
  const session = new Session(invocation);
  await session.recover();
  const server = createServer(session);
  const exit = exitAfter(async () => {
    await server.close();
    await session.host?.close();
  });
  process.stdin.once('end', () => exit(0));
  await server.connect(new StdioServerTransport(process.stdin, stdout));
}
