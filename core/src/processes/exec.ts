import { execa } from 'execa';
import type { ExecOptions, ExecResult } from '../api/context.ts';
import type { Call } from '../host/call.ts';
import { confine } from '../project/sandbox.ts';

const BASICS = ['HOME', 'LANG', 'LC_ALL', 'PATH', 'TMPDIR'];

export async function execForPlugin(call: Call, command: string[], options: ExecOptions): Promise<ExecResult> {
  const { root, manifest, manifestPath, env } = call.host.settings;
  const [program = '', ...args] = command;
  const passed = Object.fromEntries([...BASICS, ...manifest.allowed_env].map((name) => [name, env[name]]));
  const result = await execa(program, args, {
    cwd: confine(root, options.cwd ?? '.').absolute,
    env: { ...passed, WEBSCOPE_ROOT: root, WEBSCOPE_MANIFEST: manifestPath, ...options.env },
    extendEnv: false,
    input: options.input ?? '',
    timeout: (options.timeout ?? 120) * 1000,
    cancelSignal: call.signal,
    reject: false,
  });
  if (result.code === 'ENOENT') throw new Error(`${program} was not found on PATH.`);
  return { exitCode: result.exitCode, stdout: result.stdout, stderr: result.stderr, timedOut: result.timedOut };
}
