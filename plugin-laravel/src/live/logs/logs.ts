import { parseArgs } from 'node:util';
import { type Context, count, unknownName } from 'webscope/plugin';
import { maskSecrets } from '../environment.ts';
import { describeEntries, type Entry, LEVELS, parseEntries } from './entries.ts';
import { BYTES_READ, listLogFiles, logFolder, readLog } from './log-files.ts';

const FILES_READ = 3;

export async function logs(context: Context, args: string[]): Promise<string> {
  const { filter, level, most } = readArguments(args);
  const files = listLogFiles(context).slice(-FILES_READ);
  if (files.length === 0)
    return `No log file in ${logFolder(context)}: nothing was logged, or LOG_CHANNEL points elsewhere.`;
  await maskSecrets(context);

  let entries: Entry[] = [];
  const sources: string[] = [];
  for (const file of files) {
    const { text, isCut } = await readLog(context, file);
    const parsed = parseEntries(text);
    entries = entries.concat(parsed);
    const remark = parsed.length === 0 && text.trim() ? " (not in Laravel's line format)" : '';
    sources.push(`${isCut ? `the last ${BYTES_READ / 1e6} MB of ` : ''}${file.file}${remark}`);
  }
  const wanted = entries
    .filter((entry) => LEVELS.indexOf(entry.level) >= level)
    .filter(({ message, level }) => `${level} ${message}`.toLowerCase().includes(filter))
    .sort((a, b) => a.time.localeCompare(b.time));
  const summary = `${count(wanted.length, 'entry', 'entries')} in ${sources.join(', ')}`;
  return [summary, ...describeEntries(context, wanted, most)].join('\n');
}

function readArguments(args: string[]): { filter: string; level: number; most: number } {
  const options = { level: { type: 'string', default: 'debug' }, last: { type: 'string', default: '10' } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true, strict: false });
  const unknown = Object.keys(values).find((name) => !(name in options));
  if (unknown) throw new Error('Usage: logs [--level LEVEL] [--last N] [--] [text]');
  const [levelName, last] = [String(values.level), String(values.last)];
  const level = LEVELS.indexOf(levelName.toLowerCase());
  if (level === -1) throw new Error(unknownName('level', levelName, LEVELS));
  if (!/^[1-9]\d*$/.test(last)) throw new Error('--last takes a number of entries.');
  return { filter: positionals.join(' ').toLowerCase(), level, most: Number(last) };
}
