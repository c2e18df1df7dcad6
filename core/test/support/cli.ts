import { execa } from 'execa';
import { CLI, isolatedEnvironment } from '../../build/mcp-client.ts';

export async function cli(args, { cwd, env, script = CLI } = {}) {
  const { stdout, stderr, exitCode } = await execa(process.execPath, [script, ...args], {
    cwd,
    env: isolatedEnvironment(env),
    extendEnv: false,
    stdin: 'ignore',
    reject: false,
  });
  return { stdout, stderr, exitCode };
}
