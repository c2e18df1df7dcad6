import { conclude, fail, type Reply } from 'webscope/plugin';
import { pythonCommand } from '../live/interpreter.ts';
import type { PythonContext } from '../options.ts';
import { projectFrames } from './frames.ts';

const TIMEOUT_SECONDS = 600;
const MOST_ERROR_LINES = 6;
const TAIL_LINES = 15;
// `--tb=short` gives one location line for each frame, whatever the project's own options say.
const FORMAT = ['-q', '--tb=short', '--color=no', '--show-capture=no', '--disable-warnings', '-rN'];

export async function runPytest(context: PythonContext, selectors: string[]): Promise<Reply> {
  const { dir } = context;
  const python = await pythonCommand(context);
  // Answers give paths from the root, while pytest runs in the app's folder.
  const chosen = selectors.map((selector) =>
    selector.startsWith(`${dir}/`) ? selector.slice(dir.length + 1) : selector,
  );
  context.progress('Running pytest');
  const {
    stdout: printed,
    stderr,
    exitCode,
    timedOut,
  } = await context.exec([...python, '-m', 'pytest', ...chosen, ...FORMAT], {
    timeout: TIMEOUT_SECONDS,
  });
  const stdout = printed.replaceAll('\r\n', '\n');
  if (timedOut) return conclude('UNSURE', `pytest did not end within ${TIMEOUT_SECONDS} seconds. Select fewer tests.`);
  if (/No module named pytest/.test(stderr))
    return fail(`${python.join(' ')} has no pytest. Install it, or set the Python pack's "python" option.`);

  const summary = [...stdout.matchAll(/^=* ?((?:\d+ \w+(?:, )?)+|no tests ran) in [\d.]+s/gm)].at(-1)?.[1];
  if (exitCode === 0) return conclude('PASS', summary ?? 'pytest');
  const [, ...sections] = stdout.split(/^_+ (.*[^_ ].*?) _+$/m);
  const failures: string[] = [];
  for (let index = 0; index < sections.length; index += 2) {
    failures.push(sections[index] ?? '', ...(await describeFailure(sections[index + 1] ?? '', context)));
  }
  const output = failures.length > 0 ? failures : `${stdout}\n${stderr}`.trim().split('\n').slice(-TAIL_LINES);
  return {
    // Any other code means that the tests did not run.
    ...conclude(
      exitCode === 1 && summary ? 'FAIL' : 'UNSURE',
      [summary ?? `pytest exited with ${exitCode}`, ...output].join('\n'),
    ),
    more: 'Select fewer tests.',
  };
}

async function describeFailure(section: string, context: PythonContext): Promise<string[]> {
  const frames = [...section.matchAll(/^(\S.*?):(\d+): in (\S+)\n(?: {4}(.*))?/gm)].map(
    ([, path = '', line, name, code]) => ({ path, line: Number(line), name, code }),
  );
  const errors = [...section.matchAll(/^E +(\S.*)/gm)].map(([, text = '']) => `  ${text.slice(0, 200)}`);
  return [...(await projectFrames(frames, context)), ...errors.slice(0, MOST_ERROR_LINES)];
}
