import type { Invocation } from '../config/settings.ts';
import { runStandalone } from './standalone.ts';

interface ShellCommand {
  usage: string;
  description?: string;
  run(name: string, words: string[], invocation: Invocation): Promise<unknown>;
}

/** A tool of the host, or a plugin's command. */
export const runInHost: ShellCommand['run'] = async (...call) => (await import('./tool.ts')).runCommand(...call);

/** In the order that the help lists them. Each loads its code when it is run. */
export const COMMANDS: Record<string, ShellCommand> = {
  search: { usage: 'QUERY [--path P] [--regex] [--mode hits|files|defs] [--page N]', run: runInHost },
  read: { usage: '[FILE] [--symbol NAME] [--lines 120-180]', run: runInHost },
  run: { usage: 'SCRIPT [ARGS…]', description: '"run help" lists the adapters and scripts', run: runInHost },
  run_write: { usage: 'SCRIPT [ARGS…]', description: 'needs WEBSCOPE_WRITE=1', run: runInHost },
  test: { usage: 'ACTION [ARGS…]', description: '"test help" lists the actions', run: runInHost },
  replay: {
    usage: '[NAME…] [--junit FILE]',
    description: 'run saved flows; exit 1 unless all pass',
    run: async (_, words, invocation) => (await import('./replay.ts')).replay(words, invocation),
  },
  report: { usage: '[--json]', description: 'write one offline page of screens, endpoints and tables', run: runInHost },
  probe: { usage: '[--remove]', description: 'let "test trace" see inside the running app', run: runInHost },
  chrome: {
    usage: '',
    description: 'open a Chrome that Webscope can drive, to sign in once',
    run: async (_, __, invocation) => (await import('./chrome.ts')).chrome(invocation),
  },
  browse: {
    usage: 'URL [-j] [-i] [-c COLS]',
    description: 'a web page as a text grid, or over HTTP with --serve [PORT]; "browse" may be left out',
    run: runStandalone,
  },
  install: { usage: '', description: 'get a Chrome, if this machine has none', run: runStandalone },
  agent: { usage: '[DIR]', description: 'the same as --agent', run: runStandalone },
  hook: { usage: '', description: "Claude Code's PostToolUse hook", run: runStandalone },
  'new-pack': {
    usage: 'NAME',
    description: 'scaffold a pack, with its tests',
    run: async (_, words, { cwd }) => console.log((await import('./new-pack.ts')).newPack(cwd, words)),
  },
};

export const commandsHelp = (): string =>
  Object.entries(COMMANDS)
    .map(([name, { usage, description = '' }]) => `  ${`${name} ${usage}`.padEnd(31)} ${description}`.trimEnd())
    .join('\n');
