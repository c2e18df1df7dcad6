import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import which from 'which';
import type { Diagnosis } from '../../api/definition.ts';
import { messageOf } from '../../api/errors.ts';
import type { Script } from '../../config/schema.ts';
import type { Settings } from '../../config/settings.ts';
import type { Host } from '../../host/host.ts';
import { commandOf } from './script.ts';

const SCRIPT_FILE = /^[^-][^*?=\n]*\.(php|[cm]?[jt]s|py|rb|sh|bash|ps1|pl)$/i;

/** Whether each manifest script could start. None is run. */
export async function diagnoseScripts({ settings }: Host): Promise<Diagnosis[]> {
  const diagnoses: Diagnosis[] = [];
  for (const [name, script] of Object.entries(settings.manifest.scripts)) {
    const fault = await faultOf(script, settings);
    diagnoses.push(
      fault
        ? { level: 'problem', text: `Script ${name}: ${fault.text}`, fix: fault.fix }
        : { level: 'ok', text: `Script ${name}: ${script.cmd.join(' ')}` },
    );
  }
  return diagnoses;
}

async function faultOf(script: Script, settings: Settings): Promise<{ text: string; fix: string } | undefined> {
  let command: string[];
  try {
    command = commandOf(script, settings);
  } catch (error) {
    return { text: messageOf(error), fix: 'Set adapters_dir to the folder that holds the script.' };
  }
  const [program = '', ...args] = command;
  const missing = (file: string) => ({
    text: `${file} does not exist.`,
    fix: `Create it, or correct cmd. Its paths start at ${settings.root}.`,
  });
  const isPath = /[/\\]/.test(program);
  const located = isPath ? resolve(settings.root, program) : program;
  if (!(await which(located, { nothrow: true, path: settings.env.PATH }))) {
    if (!isPath)
      return { text: `${program} is not on PATH.`, fix: `Install ${program}, or give its full path in cmd.` };
    if (!existsSync(located)) return missing(program);
    return { text: `${program} is not executable.`, fix: `chmod +x ${program}` };
  }
  // Only an interpreter's first operand is surely a local file: later ones may be outputs, or paths in a container.
  const operand = args.findIndex((word) => !word.startsWith('-'));
  const isInlineCode = args.slice(0, operand).some((flag) => /^(-\w?[cemr]|--eval)$/.test(flag));
  const files = args.filter(
    (word, index) =>
      script.cmd[index + 1]?.startsWith('{adapters}') || (index === operand && !isInlineCode && SCRIPT_FILE.test(word)),
  );
  const absent = files.find((file) => !existsSync(resolve(settings.root, file)));
  return absent === undefined ? undefined : missing(absent);
}
