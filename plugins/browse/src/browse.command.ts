import { writeFile } from 'node:fs/promises';
import { exitAfter, folderForBrowsing, loadSettings, useProjectWords } from '../../../core/src/entries/for-browse.ts';
import { readFlags, SHELL_COLS } from './cli/flags.ts';
import { prompt, runLine } from './cli/prompt.ts';
import { Session } from './session/session.ts';
import { chromeOf, sessionOptionsOf } from './settings.ts';

/** `webscope <url>`, its prompt, and `webscope --serve`. */
export default async function browse(words: string[]): Promise<void> {
  const { url, flags } = readFlags(words);
  const cwd = flags.manifest ? process.cwd() : folderForBrowsing();
  const settings = await loadSettings({ cwd, env: process.env, manifest: flags.manifest });
  useProjectWords({ settings });
  if (flags.serve) return (await import('./cli/serve.ts')).serve(settings, flags);
  const prompts = flags.interactive || flags.record;
  if (flags.port || flags.host) throw new Error('--port and --host go with --serve.');
  if (!url && !prompts) throw new Error('Give a URL, --interactive or --serve.');

  const chrome = chromeOf(settings, true);
  // A person reads the whole page, and may use any file.
  const options = { ...sessionOptionsOf(settings, flags, SHELL_COLS), budget: Infinity, root: undefined };
  const session = new Session(chrome, options);
  const exit = exitAfter(async () => {
    if (flags.record) await saveRecording(session);
    await session.reset();
    await chrome.close();
  });
  process.stdout.on('error', () => exit(0));
  if (flags.record) session.recorder.start();
  const opened =
    url === undefined ||
    (await runLine(session, `navigate ${JSON.stringify({ url, within: flags.within })}`, flags.json === true));
  if (prompts) await prompt(session, flags.json === true);
  // Exiting would cut off what a pipe has not taken yet.
  await new Promise((written) => process.stdout.write('', written));
  await exit(opened || prompts ? 0 : 1);
}

async function saveRecording({ recorder }: Session): Promise<void> {
  const file = `webscope-recording-${Date.now()}.json`;
  await writeFile(file, JSON.stringify(recorder.stop(), null, 2), { flag: 'wx' });
  console.error(`Recorded in ${file}. At the prompt, "replay ${file}" runs it again.`);
}
