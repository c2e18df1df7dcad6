import type { ExecOptions, ExecResult } from '../api/context.ts';
import { runProgram } from '../processes/run-program.ts';
import { confine } from '../project/sandbox.ts';
import type { Call } from './call.ts';
import { childEnvironment } from './child-environment.ts';

const MOST_MEGABYTES = 32;

/** `context.exec`. A plugin parses the output, so it comes whole or the call fails. */
export async function execForPlugin(call: Call, command: string[], options: ExecOptions): Promise<ExecResult> {
  const output = { stdout: '', stderr: '' };
  call.quotesOutput = true;
  const flooded = new AbortController();
  const { exitCode, timedOut } = await runProgram({
    command,
    cwd: confine(call.host.settings.root, options.cwd ?? '.').absolute,
    env: childEnvironment(call.host, options.env),
    input: options.input,
    seconds: options.timeout ?? 120,
    signal: AbortSignal.any([call.signal, flooded.signal]),
    onOutput(stream, text) {
      if (output.stdout.length + output.stderr.length <= MOST_MEGABYTES * 2 ** 20) output[stream] += text;
      else flooded.abort(new Error(`${command[0]} printed more than ${MOST_MEGABYTES} MB and was stopped.`));
    },
  });
  const withoutLastNewline = (text: string) => text.replace(/\r?\n$/, '');
  return { exitCode, timedOut, stdout: withoutLastNewline(output.stdout), stderr: withoutLastNewline(output.stderr) };
}
