import type { Context } from 'webscope/plugin';

/** Lines of the file as it is now, from 1. A deletion is the two lines around it. */
export interface Hunk {
  first: number;
  last: number;
  deletion: boolean;
}

/** The changed files with their hunks. A file that is new to git, deleted or binary has none: all of it changed. */
export async function readDiff(context: Context, ref: string): Promise<Map<string, Hunk[]>> {
  const git = async (...args: string[]) => {
    const { exitCode, stdout, stderr } = await context.exec(['git', '-c', 'core.quotePath=false', ...args], {
      cwd: '.',
    });
    if (exitCode !== 0) throw new Error(`git cannot compare with ${JSON.stringify(ref)}: ${stderr.split('\n')[0]}`);
    return stdout;
  };
  const untracked = await git('ls-files', '-z', '--others', '--exclude-standard');
  const diff = (...flags: string[]) =>
    git(
      'diff',
      '--relative',
      '--no-renames',
      '--no-ext-diff',
      '--no-textconv',
      '--no-color',
      ...flags,
      '--end-of-options',
      ref,
      '--',
    );
  // The indicator keeps an added line from passing for a header.
  const [names, patch] = await Promise.all([
    diff('--name-only', '-z'),
    diff('-U0', '--inter-hunk-context=0', '--no-prefix', '--output-indicator-new=>'),
  ]);

  const changes = new Map<string, Hunk[]>(
    `${names}\0${untracked}`
      .split('\0')
      .filter(Boolean)
      .map((file) => [file, []]),
  );
  let hunks: Hunk[] | undefined;
  for (const line of patch.split('\n')) {
    if (line.startsWith('+++ ')) hunks = changes.get(line.slice(4).replace(/\t$/, ''));
    const [, start, size = '1'] = /^@@ -\S+ \+(\d+)(?:,(\d+))? @@/.exec(line) ?? [];
    if (start === undefined) continue;
    const first = Number(start);
    hunks?.push(
      size === '0'
        ? { first, last: first + 1, deletion: true }
        : { first, last: first + Number(size) - 1, deletion: false },
    );
  }
  return changes;
}
