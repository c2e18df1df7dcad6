import { type Answer, fail } from '../api/answers.ts';
import type { Adapter } from '../api/definition.ts';
import { messageOf } from '../api/errors.ts';
import { toAnswer } from './answer.ts';
import type { Call } from './call.ts';
import type { LoadedPlugin } from './load-plugins.ts';
import { runsInWorker } from './thread/placement.ts';

const definitionOf = ({ plugin }: LoadedPlugin, name: string) => plugin.adapters?.[name] as Adapter;

const archivedAs = ({ host }: Call, owner: LoadedPlugin, name: string, args: string[]): string =>
  `answer ${host.plugins.indexOf(owner)} ${JSON.stringify([name, ...args])}`;

/** One plugin's answer, from the analysis thread where that is safe. */
export async function answerOfAdapter(call: Call, owner: LoadedPlugin, name: string, args: string[]): Promise<Answer> {
  const { archive, analysisThread: thread } = call.host;
  const adapter = definitionOf(owner, name);
  if (!thread || !runsInWorker(owner, adapter)) return run(call, owner, name, args);
  // Starting the thread takes longer than this look.
  const key = archivedAs(call, owner, name, args);
  const found = adapter.pure && !thread.isRunning && (await archive?.find<Answer>(call, key, call.listed()));
  // Masking would have changed nothing in it, or it would not have been kept.
  if (found) return { ...found.value, isMasked: true };
  return (await thread.answer(call, owner, name, args)) ?? run(call, owner, name, args);
}

/** The analysis thread's part. */
export async function answerHere(call: Call, owner: LoadedPlugin, name: string, args: string[]): Promise<Answer> {
  const { archive, memories } = call.host;
  if (!archive || !definitionOf(owner, name).pure) return run(call, owner, name, args);
  const key = archivedAs(call, owner, name, args);
  await call.refreshed();
  const found = await archive.find<Answer>(call, key);
  if (found) return found.value;
  const memory = memories.of(owner);
  const answer = await run(call, owner, name, args);
  if (call.isRepeatable) archive.offer(key, answer, memory);
  return answer;
}

async function run(call: Call, owner: LoadedPlugin, name: string, args: string[]): Promise<Answer> {
  try {
    return toAnswer(await definitionOf(owner, name).run(call.contextFor(owner), args));
  } catch (error) {
    // A plain Error is the adapter's word to the agent; anything else is a fault in the plugin.
    const deliberate = error instanceof Error && error.name === 'Error';
    call.isImpure = true;
    return fail(deliberate ? error.message : `Plugin ${owner.plugin.name} failed: ${messageOf(error)}`);
  }
}
