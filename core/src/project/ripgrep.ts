import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, sep } from 'node:path';
import type { Readable } from 'node:stream';
import { messageOf } from '../api/errors.ts';
import { ancestors, repositoryRoot } from './folders.ts';
import { MAX_FILE_MEGABYTES } from './text.ts';

export const SIZE_LIMIT_FLAG = `--max-filesize=${MAX_FILE_MEGABYTES}M`;

/** As ripgrep's own limit. */
const MOST_THREADS = 12;
/** Leaves one core to whoever reads the output. A lone thread also writes in blocks, of which a pipe holds more. */
export const sparingCoreFlag = (): string =>
  `--threads=${Math.min(MOST_THREADS, Math.max(1, availableParallelism() - 1))}`;

const UNREADABLE = /^rg: (?:\.[/\\])?(.+?): .*\(os error \d+\)$/;
const VISITED = /: whitelisting (?:\.[/\\])?(.+): Whitelist\(IgnoreMatch\(Types/;
const IGNORE_FILES = ['.gitignore', '.ignore', '.rgignore'];

export interface RipgrepOptions {
  separator?: string;
  /** `latin1` keeps one character for each byte, so that ripgrep's columns hold. */
  encoding?: 'utf8' | 'latin1';
  /** Text to search, for the path `-`. */
  input?: string;
  signal?: AbortSignal;
  /** Told of each file that `SIZE_LIMIT_FLAG` passes over. */
  onTooLarge?(file: string): void;
  /** Told of each file or folder that could not be opened. */
  onUnreadable?(path: string): void;
  /** Told of each path that a `--type` selects and no ignore file hides, so also of links, which are never listed. */
  onVisited?(path: string): void;
}

/** Runs ripgrep in `root` over the files that no ignore file hides, and passes on each record of its output. */
export async function ripgrep(
  root: string,
  args: string[],
  onRecord: (record: string) => void,
  { separator = '\n', encoding = 'utf8', input, signal, onTooLarge, onUnreadable, onVisited }: RipgrepOptions = {},
): Promise<void> {
  const { rgPath } = await import('@vscode/ripgrep').catch(cannotRun);
  const flags = [
    '--no-config',
    '--no-ignore-messages',
    '--hidden',
    '--iglob=!.git',
    '--path-separator=/',
    ...ignoring(root),
  ];
  // Only the debug log names the files that are too large; the other way to learn of them is a second walk.
  if (onTooLarge || onVisited) flags.push('--debug');
  const { spawn } = process.getBuiltinModule('node:child_process');
  const options = { cwd: root, signal, windowsHide: true };
  const child =
    input === undefined
      ? spawn(rgPath, [...flags, ...args], { ...options, stdio: ['ignore', 'pipe', 'pipe'] })
      : spawn(rgPath, [...flags, ...args], options);
  child.stdin?.on('error', () => {}).end(input);
  forEachRecord(child.stdout.setEncoding(encoding), separator, onRecord);

  const complaint: string[] = [];
  let inLog = false;
  forEachRecord(child.stderr.setEncoding('utf8'), '\n', (line) => {
    if (line.startsWith('rg: ')) inLog = line.startsWith('rg: DEBUG|');
    const unreadable = inLog ? undefined : UNREADABLE.exec(line)?.[1];
    if (unreadable) onUnreadable?.(unreadable);
    else if (!inLog) complaint.push(line.replace(/^rg: /, ''));
    const tooLarge = inLog && line.endsWith(' bytes') && /: ignoring (?:\.[/\\])?(.+): \d+ bytes$/.exec(line)?.[1];
    if (tooLarge) onTooLarge?.(tooLarge);
    const visited = inLog && onVisited && VISITED.exec(line)?.[1];
    if (visited) onVisited(visited.replaceAll(sep, '/'));
  });
  const [exitCode, killedBy] = await once(child, 'close').catch((error) => {
    signal?.throwIfAborted();
    return cannotRun(error);
  });
  if (killedBy) throw new Error(`ripgrep was ended by ${killedBy}.`);
  const message = complaint.join('\n').trim();
  if (![0, 1, 2].includes(exitCode)) cannotRun(`it exited with ${exitCode}. ${message}`.trim());
  // An unreadable file also exits 2, and leaves no complaint.
  if (exitCode === 2 && message && !message.includes('No files were searched')) throw new Error(message);
}

function cannotRun(cause: unknown): never {
  throw new Error(
    `Nothing was searched, since ripgrep cannot run: ${messageOf(cause)}\nReinstall Webscope on this machine.`,
  );
}

/** Outside a repository nothing marks where the project ends, so ignore files above the root do not count. */
function ignoring(root: string): string[] {
  if (repositoryRoot(root)) return [];
  const ignoreFilesIn = (folder: string) => IGNORE_FILES.filter((name) => existsSync(join(folder, name)));
  if (ancestors(dirname(root)).flatMap(ignoreFilesIn).length === 0) return ['--no-require-git'];
  // For a search in a subfolder the root is a parent too, so its rules are handed back.
  return ['--no-require-git', '--no-ignore-parent', ...ignoreFilesIn(root).map((name) => `--ignore-file=${name}`)];
}

function forEachRecord(stream: Readable, separator: string, onRecord: (record: string) => void): void {
  let rest = '';
  stream.on('data', (chunk: string) => {
    const records = chunk.split(separator);
    records[0] = rest + records[0];
    rest = records.pop() ?? '';
    for (const record of records) onRecord(record);
  });
}
