import { onTestFinished } from 'vitest';
import { connect } from '../../build/mcp-client.ts';
import { tempProject } from './temp-project.ts';

/** A server on a new project with these files, closed when the test ends. */
export async function serveProject(files, launch = {}) {
  const root = tempProject(files);
  const server = await connect({ cwd: root, ...launch });
  onTestFinished(() => server.close());
  return { ...server, root, run: (script, ...args) => server.call('run', { script, args }) };
}
