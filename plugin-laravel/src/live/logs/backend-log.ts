import { type ActionContext, type Answer, count } from 'webscope/plugin';
import { maskSecrets } from '../environment.ts';
import { describeEntries, type Entry, parseEntries } from './entries.ts';
import { type LogFile, listLogFiles, logFolder, readLog } from './log-files.ts';

const ENTRIES_SHOWN = 8;

/** The log files as the last call left them, by app. */
const lastSeen = new Map<string, LogFile[]>();

export async function backendLog(context: ActionContext, [action, ...args]: unknown[]): Promise<Answer> {
  if (action !== undefined && typeof action !== 'string') throw new Error('Usage: backendLog ["press", "Save"]');
  const app = `${context.root}/${context.dir}`;
  const before = action ? listLogFiles(context) : lastSeen.get(app);
  const outcome = action ? await context.runAction(action, args) : undefined;
  const after = listLogFiles(context);
  lastSeen.set(app, after);
  await maskSecrets(context);

  let entries: Entry[] = [];
  let isCut = false;
  for (const file of before ? after : after.slice(-1)) {
    const size = before?.find((earlier) => earlier.file === file.file)?.size ?? 0;
    // A file that shrank was cleared meanwhile.
    const added = await readLog(context, file, size > file.size ? 0 : size);
    entries = entries.concat(parseEntries(added.text));
    isCut ||= added.isCut;
  }
  const period = action ? 'meanwhile' : before ? 'since the last backendLog' : 'so far';
  const summary =
    after.length === 0
      ? `Laravel has no log file in ${logFolder(context)}.`
      : `Laravel logged ${isCut ? 'over ' : ''}${count(entries.length, 'entry', 'entries')} ${period}.`;
  const lines = [outcome?.text, summary, ...describeEntries(context, entries, ENTRIES_SHOWN)];
  return { ...outcome, text: lines.filter(Boolean).join('\n') };
}
