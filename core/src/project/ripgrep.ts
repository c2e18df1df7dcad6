import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { repositoryRoot } from './folders.ts';
import { MAX_FILE_MEGABYTES } from './text.ts';

/** Runs ripgrep in `root` over the files that no ignore file hides, and passes on each record of its output. */
export async function ripgrep(
  root: string,
  args: string[],
  onRecord: (record: string) => void,
  { separator = '\n', signal }: { separator?: string; signal?: AbortSignal } = {},
): Promise<void> {
  const { rgPath } = await import('@vscode/ripgrep');
  // Outside a repository nothing marks where the project ends, so ignore files above the root do not count.
  const ignoring = repositoryRoot(root) ? [] : ['--no-require-git', '--no-ignore-parent'];
  const walking = ['--no-config', '--no-messages', '--hidden', '--iglob=!.git', '--path-separator=/', ...ignoring];
  const child = spawn(rgPath, [...walking, ...args], { cwd: root, stdio: ['ignore', 'pipe', 'pipe'], signal });
  let rest = '';
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    const records = (rest + chunk).split(separator);
    rest = records.pop() ?? '';
    for (const record of records) onRecord(record);
  });
  const [complaint, [exitCode]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  // An unreadable file also exits 2, but says nothing under --no-messages.
  if (exitCode === 2 && complaint && !complaint.includes('No files were searched')) {
    throw new Error(complaint.replace(/^rg: /, '').trim());
  }
}

export const SIZE_LIMIT_FLAG = `--max-filesize=${MAX_FILE_MEGABYTES}M`;
