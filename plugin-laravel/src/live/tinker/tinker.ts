import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { type Answer, type ExecResult, fail, maskDocument } from 'webscope/plugin';
import { maskSecrets } from '../environment.ts';
import { projectFrames } from '../frames.ts';
import type { LiveContext } from '../options.ts';
import { PHP_REMEDY, phpCommand } from '../php.ts';
import { type Report, TIME_LIMIT_SECONDS, tinkerProgram } from './program.ts';

const LARGEST_FILE = 1_000_000;
const IN_THE_FILE = /^.*eval\(\)'d code(?=:\d+$)/;

export async function tinker(context: LiveContext, args: string[]): Promise<Answer> {
  const [file, surplus] = args.filter((arg) => arg !== '--read-only');
  if (!file || surplus) throw new Error('Usage: tinker FILE.php [--read-only]');
  const mark = randomUUID();
  const input = tinkerProgram({
    code: readCode(context, file),
    readOnly: args.includes('--read-only'),
    allowRemote: context.project.allow_remote,
    mark,
  });
  await maskSecrets(context);
  const result = await context
    .exec(phpCommand(context), { input, timeout: TIME_LIMIT_SECONDS })
    .catch((error: Error) => {
      throw new Error(`${error.message} ${PHP_REMEDY}`);
    });
  if (result.timedOut) return fail(`Stopped after ${TIME_LIMIT_SECONDS} s. Nothing was committed.`);

  const pieces = result.stdout.split(mark);
  const report = pieces.length > 1 ? parseReport(pieces.at(-1) ?? '') : undefined;
  if (!report) return withoutReport({ ...result, stdout: pieces.join('') });
  const hasBooted = pieces.length > 2;
  const isError = Boolean(report.error) || result.exitCode !== 0 || !hasBooted;
  const ending = report.finished && !isError ? 'Ran' : `Exited with code ${result.exitCode} in`;
  const lines = [
    hasBooted
      ? `${report.error ? 'Failed in' : ending} ${file}; its transaction was rolled back.`
      : 'The app did not boot.',
    ...report.notes,
    ...describeError(context, file, report),
    maskDocument(pieces.at(-2)?.trim() ?? ''),
    result.stderr.trim(),
    report.value && `returned ${maskDocument(report.value)}`,
  ];
  return { text: lines.filter(Boolean).join('\n'), isError, more: 'Print less.' };
}

function parseReport(text: string): Report | undefined {
  try {
    return JSON.parse(text.split('\n', 1)[0] ?? '');
  } catch {
    return undefined;
  }
}

function withoutReport({ exitCode, stdout, stderr }: ExecResult): Answer {
  const output = `${stdout}\n${stderr}`.trim().slice(-1000);
  return fail(`PHP ended (exit code ${exitCode ?? 'none'}) without a report. ${PHP_REMEDY}\n${output}`.trim());
}

function describeError(context: LiveContext, file: string, { error, frames = [] }: Report): string[] {
  if (!error) return [];
  const inFile = frames.find((frame) => IN_THE_FILE.test(frame))?.replace(IN_THE_FILE, () => file);
  const places = [...projectFrames(context, frames), ...(inFile ? [inFile] : [])];
  const cause = error.includes('XAER_RMFAIL')
    ? ['Refused: MySQL would commit for this statement, as for all DDL.']
    : [];
  return [...cause, error, ...places.map((place) => `  at ${place}`)];
}

/** The file's code without its opening tag, on the same lines. */
function readCode({ root, dir, storage }: LiveContext, file: string): string {
  if (!existsSync(resolve(root, file))) throw new Error(`${file} does not exist.`);
  const path = realpathSync(resolve(root, file));
  const isIn = (folder: string) => existsSync(folder) && path.startsWith(realpathSync(folder) + sep);
  const isScratch = isIn(storage) || isIn(join(root, dir, 'storage')) || (isIn(tmpdir()) && !isIn(root));
  if (!isScratch || !/\.php$/i.test(path)) throw new Error(`tinker runs a .php file in ${storage} or ${tmpdir()}.`);
  if (statSync(path).size > LARGEST_FILE) throw new Error(`${file} is over 1 MB.`);
  return new TextDecoder().decode(readFileSync(path)).replace(/^(\s*)<\?php/i, '$1');
}
