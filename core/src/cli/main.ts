#!/usr/bin/env node
import { messageOf } from '../api/errors.ts';
import { version } from '../config/package.ts';
import type { Invocation } from '../config/settings.ts';
import { RESERVED } from '../host/reserved.ts';
import { isBrowsing } from './browsing.ts';
import { commandsHelp, runCommand } from './commands.ts';
import { sessionCallOf } from './session/route.ts';

const describeProgram = ({ Command }: typeof import('commander')) =>
  new Command('webscope')
    .description("Short, right answers about a web app's code, database and live screen.")
    .usage('[options] [command]')
    .argument('[command]')
    .argument('[words...]')
    .option('--manifest <file>', 'use this manifest instead of looking for one')
    .option('--tools <sets>', 'tool sets to serve, such as code,test')
    .option('--session <name>', 'share one background server, with its tabs and facts, between shell calls')
    .option('--init', 'detect the stacks here, and write webscope.json or add to it')
    .option('--all', 'with --init: also advertise the extra adapters')
    .option('--adapters <pack>', 'with --init: add a pack by folder or name', (pack, packs: string[] = []) => [
      ...packs,
      pack,
    ])
    .option(
      '--client <name>',
      'add the server to a client: claude, cursor, vscode, codex, zed, gemini, windsurf or claude-desktop',
    )
    .option('--agent [dir]', "export the two testing agents and the skill, for the project's clients")
    .option('--force', 'with --init: replace a broken manifest; with --client or --agent: update what differs')
    .option('--doctor', 'check the set-up and say how to fix it')
    .version(version, '--version')
    .addHelpText(
      'after',
      () => `\nCommands:\n${commandsHelp()}\n\nWith no command, webscope is an MCP server on stdin and stdout.`,
    )
    .passThroughOptions();

async function runInSessionOrAlone(command: string, words: string[], invocation: Invocation, session?: string) {
  const inSession = sessionCallOf(command, words, invocation, session);
  return inSession
    ? (await import('./session/call.ts')).callInSession(inSession)
    : runCommand(command, words, invocation);
}

async function main(): Promise<unknown> {
  const words = process.argv.slice(2);
  const here = { cwd: process.cwd(), env: process.env };
  // Most clients start the server so, and need not wait for the parser of flags.
  if (words.length === 0 && !process.stdin.isTTY) return (await import('./serve.ts')).serve(here);
  if (isBrowsing(words)) return runInSessionOrAlone('browse', words, here);
  const [first = '', ...following] = words;
  // What follows a tool's name is the tool's own.
  if (RESERVED.tools.includes(first)) return runInSessionOrAlone(first, following, here);
  const program = describeProgram(await import('commander'));
  const firstCommand = words.findIndex((word, index) => !word.startsWith('-') && !words[index - 1]?.startsWith('-'));
  const spelled = words.map((word, index) =>
    firstCommand < 0 || index < firstCommand ? word.replace(/^-(manifest|version)(?==|$)/, '--$1') : word,
  );
  const flags = program.parse(spelled, { from: 'user' }).opts();
  const [command, ...rest] = program.args;
  const invocation = { ...here, manifest: flags.manifest, tools: flags.tools };

  if (command === 'help') return program.help();
  if (command === 'stop')
    return runCommand(command, [...(flags.session ? ['--session', flags.session] : []), ...rest], invocation);
  if (command) return runInSessionOrAlone(command, rest, invocation, flags.session);
  if (flags.session !== undefined) throw new Error('--session goes with a command, as in: --session work test tabs');
  if (flags.agent) {
    if (flags.init || flags.client !== undefined) await (await import('./set-up.ts')).setUp(invocation.cwd, flags);
    return runCommand('agent', [
      ...(flags.force ? ['--force'] : []),
      ...(flags.client ? ['--client', (await import('./clients/known.ts')).clientNamed(flags.client).name] : []),
      '--',
      ...(flags.agent === true ? [] : [flags.agent]),
    ]);
  }
  if (flags.init || flags.client !== undefined) return (await import('./set-up.ts')).setUp(invocation.cwd, flags);
  if (flags.doctor) return (await import('./doctor.ts')).doctor(invocation);
  if (flags.all || flags.adapters || flags.force) throw new Error('--all, --adapters and --force go with --init.');
  if (process.stdin.isTTY) return program.help();
  return (await import('./serve.ts')).serve(invocation);
}

main().catch((error) => {
  console.error(messageOf(error));
  process.exit(1);
});
