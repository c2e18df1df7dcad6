import type { Reply } from '../../api/answers.ts';
import { unknownName } from '../../api/nearest.ts';
import type { Call } from '../../host/call.ts';
import type { Host } from '../../host/host.ts';
import { runAdapter } from './adapter.ts';
import { findListed, quote } from './arguments.ts';
import { catalogue, type Runnable } from './catalogue.ts';
import { overview, usageOf } from './help.ts';

interface Request {
  script: string;
  args?: string[];
  /** The call came through `run_write`. */
  mayWrite: boolean;
}

export async function dispatch(call: Call, { script: name, args = [], mayWrite }: Request): Promise<Reply> {
  const { host } = call;
  const [first, topic = args[0]] = name.trim().split(/\s+/);
  if (first === 'help') return topic && topic !== 'help' ? usageOf(lookUp(host, topic)) : overview(host);

  const runnable = lookUp(host, name);
  refuseRejected(runnable, args);
  if (!mayWrite) refuseWriting(runnable, args);
  else if (!host.settings.writesAllowed) {
    throw new Error('Writing is off. Ask the user to start Webscope with WEBSCOPE_WRITE=1.');
  } else host.refuseWhileBusy();
  const script = Object.entries(host.settings.manifest.scripts).find(([key]) => key === name)?.[1];
  if (script) return (await import('./script.ts')).runScript(call, name, script, args);
  const adapter = host.adapters.get(name);
  return adapter && runAdapter(call, adapter, args);
}

function lookUp(host: Host, name: string): Runnable {
  const runnables = catalogue(host);
  const found = runnables.find((runnable) => runnable.name === name);
  if (found) return found;
  if (host.adapters.has(name)) {
    throw new Error(`${name} runs project code or opens a database, so it needs a manifest: webscope --init`);
  }
  const names = runnables.map((runnable) => runnable.name);
  const remedy = /\s/.test(name) ? 'Arguments go in args.' : '"help" lists them all.';
  throw new Error([`${unknownName('script', name, names)} ${remedy}`, ...host.problems].join('\n'));
}

function refuseRejected({ name, rejects = [] }: Runnable, args: string[]): void {
  const found = findListed(args, rejects);
  if (found) throw new Error(`${name} rejects ${spelled(found)}. Leave it out, or ask the user to run it.`);
}

function refuseWriting({ name, writes }: Runnable, args: string[]): void {
  const remedy = 'Call run_write, which needs WEBSCOPE_WRITE=1.';
  if (writes === true) throw new Error(`${name} writes. ${remedy}`);
  const found = findListed(args, writes || []);
  if (found) throw new Error(`${name} writes when given ${spelled(found)}. ${remedy}`);
}

const spelled = ({ argument, rule }: { argument: string; rule: string }): string =>
  argument === rule ? quote(rule) : `${quote(argument)} (taken as ${rule})`;
